//! OpenClaw, from its source. A plugin replaces results as tool-result middleware.

use std::path::PathBuf;

use serde_json::Value;

use crate::hook::{Host, plugin};
use crate::install::{Edit, Enabling, Wiring, read_settings};
use crate::permissions::Surroundings;
use crate::switch::{Layers, OffSwitch};
use crate::values::{list, strings};
use crate::{Agent, Home, Site};

pub(super) static AGENT: Agent = Agent {
    name: "openclaw",
    title: "OpenClaw",
    program: "openclaw",
    home: Home { usual: ".openclaw", moved_by: Some(("OPENCLAW_STATE_DIR", "")) },
    cap: CAPS[0].1,
    dialect: Some(answer),
    off_switch,
    wiring,
    ..Agent::DEFAULT
};

/// How many characters of a result it shows a model whose window has at least so many tokens.
const CAPS: [(u64, usize); 3] = [(200_000, 64_000), (100_000, 32_000), (0, 16_000)];
/// The line with the exit status counts against the cap too.
const STATUS_BYTES: usize = 40;
const SETTINGS: &str = "openclaw.json";
const PLUGIN: &str = include_str!("../../assets/plugins/openclaw.ts");
const MANIFEST: &str = include_str!("../../assets/openclaw/openclaw.plugin.json");
const PACKAGE: &str = include_str!("../../assets/openclaw/package.json");

fn wiring(site: &Site, folder: PathBuf) -> Wiring {
    let package = folder.join("extensions/tare");
    let mut wiring = plugin::typescript(site, &package, "openclaw", PLUGIN);
    wiring.edits.push(Edit::file(package.join("package.json"), PACKAGE));
    wiring.edits.push(Edit::file(package.join("openclaw.plugin.json"), MANIFEST));
    let settings = read_settings(&folder.join(SETTINGS));
    let is_done = settings["plugins"]["entries"]["tare"]["enabled"] == true;
    wiring.enabling = Some(Enabling { command: "openclaw plugins enable tare", is_done });
    wiring
}

fn answer(event: &Value, host: &dyn Host) -> Option<Value> {
    plugin::answer_within(event, host, Some(cap(event["context_tokens"].as_u64()) - STATUS_BYTES))
}

/// For a window that is not known, the least of the usual caps.
fn cap(window: Option<u64>) -> usize {
    let usual = CAPS.iter().find(|(least, _)| window.unwrap_or(0) >= *least).map_or(0, |it| it.1);
    // Its guard against overflow counts two tokens for a character.
    let guard = window.and_then(|tokens| usize::try_from(tokens.max(1024) / 2).ok());
    guard.map_or(usual, |guard| guard.min(usual))
}

fn off_switch(around: &Surroundings) -> Option<OffSwitch> {
    let layers = Layers::read([around.folder.join(SETTINGS)], read_settings);
    let has_tare = |names: &Value| strings(names).any(|name| name == "tare");
    let lacks_tare = |names: &Value| !list(names).is_empty() && !has_tare(names);
    (layers.switch("plugins.enabled", |it| it == false, "take it out"))
        .or_else(|| layers.switch("plugins.deny", has_tare, "take tare out of it"))
        .or_else(|| layers.switch("plugins.allow", lacks_tare, "add tare to it"))
}
