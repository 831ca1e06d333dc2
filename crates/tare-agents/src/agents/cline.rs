//! Cline, from its documentation and published types. Only its CLI loads plugins.

use std::path::PathBuf;

use crate::hook::plugin;
use crate::install::Wiring;
use crate::{Agent, Home, Site};

pub(super) static AGENT: Agent = Agent {
    name: "cline",
    title: "Cline",
    program: "cline",
    home: Home { usual: ".cline", moved_by: Some(("CLINE_DIR", "")) },
    cap: 48_000,
    dialect: Some(plugin::answer),
    wiring,
    ..Agent::DEFAULT
};

const PLUGIN: &str = include_str!("../../assets/plugins/cline.ts");

fn wiring(site: &Site, folder: PathBuf) -> Wiring {
    let mut wiring = plugin::typescript(site, &folder, "cline", PLUGIN);
    let rules = site.project.join(".clinerules");
    if site.is_global {
        wiring.notes.push("For Cline in an editor, run `tare init --agent cline` in each project.");
        wiring
    } else if rules.is_file() {
        wiring.with_rules(site, rules)
    } else {
        wiring.with_rules_file(site, rules.join("tare.md"), "")
    }
}
