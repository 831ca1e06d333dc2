//! Cline, from its documentation and published types. Only its CLI loads plugins.

use std::path::{Path, PathBuf};

use serde_json::Value;

use crate::hook::plugin;
use crate::install::{Wiring, read_settings};
use crate::permissions::Surroundings;
use crate::switch::{Layers, OffSwitch};
use crate::values::strings;
use crate::{Agent, Home, Site};

pub(super) static AGENT: Agent = Agent {
    name: "cline",
    title: "Cline",
    program: "cline",
    home: Home { usual: ".cline", moved_by: Some(("CLINE_DIR", "")) },
    cap: 48_000,
    dialect: Some(plugin::answer),
    off_switch,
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

fn off_switch(around: &Surroundings) -> Option<OffSwitch> {
    let path_in = |name| (around.var)(name).map(PathBuf::from);
    let data = path_in("CLINE_DATA_DIR").unwrap_or_else(|| around.folder.join("data"));
    let usual = data.join("settings/global-settings.json");
    let layers =
        Layers::read([path_in("CLINE_GLOBAL_SETTINGS_PATH").unwrap_or(usual)], read_settings);
    let plugin = around.folder.join("plugins/tare.ts");
    let has_tare = |paths: &Value| strings(paths).any(|path| Path::new(path) == plugin);
    layers.switch("disabledPlugins", has_tare, "take tare out of it")
}
