//! kubectl's lists, objects and logs.

use crate::line::{Line, Reason, cut_as_one, for_open_runs};
use crate::shapes::json::{self, Boilerplate, Field};
use crate::shapes::{logs, routine, table};
use crate::tools::Tool;

pub(super) static TOOL: Tool = Tool {
    name: "kubectl",
    summary: "Padding and shared values in lists; the last-applied copy of an object; dates in logs",
    commands: &["kubectl", "oc"],
    runs_others: true,
    prints_file_text: super::runs_a_reader,
    filter: |lines, context| {
        if context.invocations.iter().any(super::runs_a_program) {
            return;
        }
        let args = || context.invocations.iter().flat_map(|kubectl| &kubectl.args);
        // In YAML and in descriptions, JSON is the text of a config map's file.
        if args().any(|arg| arg.ends_with("json") || arg == "logs") {
            json::compact_without(lines, &BOILERPLATE);
        }
        for_open_runs(lines, cut_last_applied);
        for_open_runs(lines, table::shrink_aligned);
        for_open_runs(lines, |lines| routine::cut(lines, context));
        for_open_runs(lines, logs::shrink);
    },
    ..Tool::USUAL
};

/// `kubectl apply` keeps a second copy of the whole object under this annotation.
const LAST_APPLIED: &str = "kubectl.kubernetes.io/last-applied-configuration";

static BOILERPLATE: Boilerplate = Boilerplate {
    reason: Reason::gathered("last-applied annotation", "last-applied annotations"),
    prune,
};

fn prune(fields: &mut Vec<Field>) -> usize {
    let copies = fields.iter_mut().filter(|(key, _)| *key == LAST_APPLIED);
    copies.map(|(_, copy)| usize::from(copy.change_text(|_| Some("…".to_owned())))).sum()
}

fn cut_last_applied(lines: &[Line]) {
    for pair in lines.windows(2) {
        let is_key = pair[0].text().trim_ascii_start().strip_prefix(LAST_APPLIED) == Some(": |");
        if is_key && pair[1].text().trim_ascii_start().starts_with('{') {
            cut_as_one(pair, &BOILERPLATE.reason);
        }
    }
}
