//! Kilo, from its documentation. It is a fork of OpenCode, and takes the same plugin.

use crate::hook::plugin;
use crate::{Agent, Home, OffSwitch};

pub(super) static AGENT: Agent = Agent {
    name: "kilo",
    aliases: &["kilocode"],
    title: "Kilo",
    program: "kilo",
    home: Home { usual: ".config/kilo", moved_by: Some(("XDG_CONFIG_HOME", "kilo")) },
    cap: 50 * 1024,
    dialect: Some(plugin::answer),
    off_switch: |around| OffSwitch::variable(around, "KILO_PURE", &["1", "true"]),
    tools: super::opencode::TOOLS,
    wiring: |site, folder| plugin::typescript(site, &folder, "kilo", super::opencode::PLUGIN),
    ..Agent::DEFAULT
};
