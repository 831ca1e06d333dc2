//! systemd's status pages and lists of units.

use crate::line::{Line, for_open_runs};
use crate::pattern::Pattern;
use crate::shapes::{logs, table};
use crate::tools::Tool;

pub(super) static TOOL: Tool = Tool {
    name: "systemctl",
    summary: "Padding and the legend of lists; the date on every line of a unit's log",
    commands: &["systemctl"],
    prints_file_text: |systemctl| systemctl.is("systemctl cat"),
    filter: |lines, _| {
        let is_legend = |text: &str| LEGEND.iter().any(|part| text.contains(part));
        lines.iter().filter(|line| is_legend(line.text())).for_each(|line| line.noise());
        lines.iter().for_each(|&line| unpad(line));
        for_open_runs(lines, logs::shrink);
    },
    ..Tool::USUAL
};

/// A list of units is as wide as its longest name, which for a device is most of a line.
fn unpad(line: Line) {
    static ROW: Pattern = Pattern::new(concat!(
        r"^((?:(?:●|○|×|\*) |  )?(?:UNIT +LOAD +ACTIVE +SUB|\S+\.[a-z]+ +(?:loaded|not-found|masked|error",
        r"|bad-setting) +[a-z]+ +[a-z-]+)|UNIT FILE +STATE|\S+\.[a-z]+ +(?:alias|disabled|enabled|generated",
        r"|indirect|linked|masked|static|transient)\S*) +(\S.*?) *$",
    ));
    if let Some([words, description]) = ROW.groups(line.text()) {
        line.reshape(format_args!("{} {description}", table::unpadded(words)));
    }
}

const LEGEND: [&str; 4] = [
    " Reflects whether the unit definition was properly loaded.",
    " The high-level unit activation state, i.e. generalization of SUB.",
    " The low-level unit activation state, values depend on unit type.",
    "To show all installed unit files use 'systemctl list-unit-files'.",
];
