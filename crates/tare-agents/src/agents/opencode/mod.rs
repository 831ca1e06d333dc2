//! OpenCode. A plugin replaces results in `tool.execute.after`.

mod transcript;

use std::path::PathBuf;

use crate::agent::{FILE, PROSE, Tool};
use crate::frame::{Framing, starts_with_any};
use crate::hook::plugin;
use crate::install::{Edit, Wiring};
use crate::launch::{Destination, NODE_CERTIFICATES, Proxying, Route};
use crate::{Agent, Home, Marks, OffSwitch, Site};

pub(super) static AGENT: Agent = Agent {
    name: "opencode",
    title: "OpenCode",
    program: "opencode",
    home: Home { usual: ".config/opencode", moved_by: Some(("XDG_CONFIG_HOME", "opencode")) },
    marks: Some(Marks { present: "OPENCODE", session: None }),
    cap: 50 * 1024,
    dialect: Some(plugin::answer),
    proxying: Some(Proxying {
        user_agent: "opencode/",
        provider: None,
        certificates_in: NODE_CERTIFICATES,
        route: |_| Route::to(Destination::Unclear("tare does not read OpenCode's settings".into())),
        redirect: |proxy| Ok(proxy.redirect_any(None)),
    }),
    off_switch: |around| OffSwitch::variable(around, "OPENCODE_PURE", &["1", "true"]),
    tools: TOOLS,
    framing: FRAMING,
    sees_conversation: true,
    transcripts: Some(&transcript::FORMAT),
    wiring,
    ..Agent::DEFAULT
};

/// What follows a file's text.
pub(super) const FRAMING: Framing = Framing {
    is_trailer: |line| {
        starts_with_any(
            line,
            &["</content>", "(End of file - ", "(Output capped at ", "(Showing lines "],
        )
    },
    ..Framing::NONE
};
pub(super) const TOOLS: &[(&str, Tool)] =
    &[("read", Tool::NumberedFile), ("multiedit", FILE), ("todoread", PROSE), ("todowrite", PROSE)];
pub(super) const PLUGIN: &str = include_str!("../../../assets/plugins/opencode.ts");

fn wiring(site: &Site, folder: PathBuf) -> Wiring {
    let rtk = vec![Edit::remove_rtk_file(folder.join("plugins/rtk.ts"))];
    Wiring { rtk, ..plugin::typescript(site, &folder, "opencode", PLUGIN) }
}
