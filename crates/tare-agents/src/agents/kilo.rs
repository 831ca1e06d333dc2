//! Kilo, from its documentation. It is a fork of OpenCode, and takes the same plugin.

use std::path::PathBuf;

use crate::hook::plugin;
use crate::install::Wiring;
use crate::{Agent, Home, Site};

pub(super) static AGENT: Agent = Agent {
    name: "kilo",
    aliases: &["kilocode"],
    title: "Kilo",
    program: "kilo",
    home: Home { usual: ".config/kilo", moved_by: Some(("XDG_CONFIG_HOME", "kilo")) },
    cap: 50 * 1024,
    dialect: Some(plugin::answer),
    tools: super::opencode::TOOLS,
    wiring,
    ..Agent::DEFAULT
};

fn wiring(site: &Site, folder: PathBuf) -> Wiring {
    Wiring {
        edits: plugin::typescript(site, &folder, "kilo", super::opencode::PLUGIN),
        probes: vec![plugin::probe(site, "kilo")],
        ..Wiring::default()
    }
}
