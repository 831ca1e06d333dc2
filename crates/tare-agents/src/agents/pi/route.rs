//! Where Pi sends the requests for the model that it starts with.
//!
//! Pi's extension redirects only models whose base URL is the upstream's. So a wrong guess here
//! costs the saving, and never sends a key astray.

use crate::install::read_settings;
use crate::launch::{ANTHROPIC, Destination, Launch, Route};

const BUILT_IN: [(&str, &str); 3] = [
    ("openai", "https://api.openai.com/v1"),
    ("openai-codex", "https://chatgpt.com/backend-api"),
    ("openrouter", "https://openrouter.ai/api/v1"),
];

pub(super) fn find(launch: &Launch) -> Route {
    let (settings, file) =
        (read_settings(&launch.folder.join("settings.json")), launch.folder.join("models.json"));
    let in_model = launch.value(&["--model"]).and_then(|it| Some(it.split_once('/')?.0));
    let provider = launch.value(&["--provider"]).or(in_model);
    let provider = provider.or(settings["defaultProvider"].as_str()).unwrap_or("anthropic");
    if let Some(url) = read_settings(&file)["providers"][provider]["baseUrl"].as_str() {
        let source = format!("the provider `{provider}` in {}", file.display());
        return Route::to(Destination::Usual(url.to_owned(), source));
    }
    let reason = format!("Pi's provider is `{provider}`");
    if let Some((_, url)) = BUILT_IN.iter().find(|(name, _)| *name == provider) {
        return Route::to(Destination::Usual((*url).to_owned(), reason));
    }
    let mut route = Route::to(launch.usual(&ANTHROPIC, "Pi's usual provider"));
    if provider != "anthropic" {
        let advice = "its requests go through the gateway only if --upstream is its base URL";
        route.warnings.push(format!("{reason}, and {advice}"));
    }
    route
}
