//! OpenClaw, from its documentation. A plugin replaces results as tool-result middleware.

use std::path::PathBuf;

use crate::hook::plugin;
use crate::install::{Edit, Enabling, Wiring, read_settings};
use crate::{Agent, Home, Site};

pub(super) static AGENT: Agent = Agent {
    name: "openclaw",
    title: "OpenClaw",
    program: "openclaw",
    home: Home { usual: ".openclaw", moved_by: Some(("OPENCLAW_STATE_DIR", "")) },
    dialect: Some(plugin::answer),
    wiring,
    ..Agent::DEFAULT
};

const PLUGIN: &str = include_str!("../../assets/plugins/openclaw.ts");
const MANIFEST: &str = include_str!("../../assets/openclaw/openclaw.plugin.json");
const PACKAGE: &str = include_str!("../../assets/openclaw/package.json");

fn wiring(site: &Site, folder: PathBuf) -> Wiring {
    let package = folder.join("extensions/tare");
    let mut wiring = plugin::typescript(site, &package, "openclaw", PLUGIN);
    wiring.edits.push(Edit::file(package.join("package.json"), PACKAGE));
    wiring.edits.push(Edit::file(package.join("openclaw.plugin.json"), MANIFEST));
    let settings = read_settings(&folder.join("openclaw.json"));
    let is_done = settings["plugins"]["entries"]["tare"]["enabled"] == true;
    wiring.enabling = Some(Enabling { command: "openclaw plugins enable tare", is_done });
    wiring
}
