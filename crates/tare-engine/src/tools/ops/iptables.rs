//! Lists of firewall rules.

use crate::pattern::Pattern;
use crate::shapes::table;
use crate::tools::Tool;

pub(super) static TOOL: Tool = Tool {
    name: "iptables",
    summary: "Padding",
    commands: &["ip6tables", "iptables"],
    filter: |lines, _| table::unpad_matching(lines, &ROW),
    ..Tool::USUAL
};

/// A rule with no target keeps its padding, which alone shows the gap.
static ROW: Pattern = Pattern::new(
    r"^(?:(?:num)? +pkts +bytes |num +)?target +prot +opt |^[ \dKMG]*[A-Za-z]\S* +!?\w+ +-- ",
);
