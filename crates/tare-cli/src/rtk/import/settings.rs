//! rtk's `config.toml`. Its list of excluded commands joins tare's.

use anyhow::Context as _;
use tare_core::{Config, Context, user_file};
use toml_edit::{Array, DocumentMut, value};

use crate::rtk::settings::RtkConfig;

pub fn import(context: &Context) -> anyhow::Result<String> {
    let theirs = RtkConfig::load(&RtkConfig::path()?)?;
    let path = context.config_dir()?.join("config.toml");
    let own = Config::load(&path)?;
    let mut known = own.exclude.clone();
    let before = known.len();
    for command in theirs.excluded_commands() {
        if !known.contains(command) {
            known.push(command.clone());
        }
    }
    let new = &known[before..];
    let mut outcome = "nothing new.".to_owned();
    if !new.is_empty() {
        let mut document: DocumentMut =
            own.text().parse().with_context(|| path.display().to_string())?;
        let list = document.entry("exclude").or_insert(value(Array::new()));
        list.as_array_mut().context("`exclude` is not a list")?.extend(new);
        user_file::write(&path, &document.to_string())?;
        outcome = format!("added {} to `exclude` in {}.", new.join(", "), path.display());
    }
    let switches = [("tee", theirs.saves_output()), ("tracking", theirs.keeps_history())];
    let off =
        switches.into_iter().filter(|(_, is_on)| !is_on).map(|(name, _)| format!("{name} off"));
    let left: Vec<_> = theirs.excluded_patterns().cloned().chain(off).collect();
    if !left.is_empty() {
        outcome += &format!(" These count only under the name rtk: {}.", left.join(", "));
    }
    Ok(outcome)
}
