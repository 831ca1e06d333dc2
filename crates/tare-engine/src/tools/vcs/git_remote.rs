//! Talk with a remote: transfer statistics, and refs whose name is given twice.

use crate::filter::Context;
use crate::line::{Line, Reason};
use crate::pattern::Pattern;
use crate::tools::Tool;

pub(super) static TOOL: Tool = Tool {
    name: "git-remote",
    summary: "Transfer progress; a ref's name, said once",
    commands: &["git push", "git pull", "git fetch", "git clone", "git remote", "git submodule"],
    signatures: &["remote: Enumerating objects: "],
    runs_others: true,
    filter,
    ..Tool::USUAL
};

/// Each is followed by a figure.
const PROGRESS: &[&str] = &[
    "Checking connectivity:",
    "Compressing objects:",
    "Counting objects:",
    "Delta compression using up to",
    "Enumerating objects:",
    "Filtering content:",
    "Receiving objects:",
    "Resolving deltas:",
    "Unpacking objects:",
    "Updating files:",
    "Writing objects:",
];

/// A finished meter in another language. A hook could print the like, so it leaves a note.
static TRANSLATED: Pattern = Pattern::new(r"^[^\d]+100% \(\d+/\d+\)(?:,|，)");
static METERS: Reason = Reason::gathered("finished meter", "finished meters");

const POINTLESS_HINTS: &[&str] = &["hint: See the 'Note about fast-forwards'"];

fn filter(lines: &[Line], _: &Context) {
    for line in lines {
        let text = line.text().trim_ascii_end();
        if text == "remote:"
            || is_progress(text)
            || POINTLESS_HINTS.iter().any(|hint| text.starts_with(hint))
        {
            line.noise();
        } else if TRANSLATED.matches(text) {
            line.cut(&METERS);
        } else if text.starts_with("remote: ") && text != line.text() {
            line.edit(text);
        } else if let Some(update) = ref_update(text) {
            line.reshape(update);
        }
    }
}

fn is_progress(text: &str) -> bool {
    let text = text.strip_prefix("remote: ").unwrap_or(text);
    let is_figure = |rest: &str| rest.trim_ascii_start().starts_with(|c: char| c.is_ascii_digit());
    // An error can be printed onto the end of a meter's line.
    let is_meter = PROGRESS.iter().filter_map(|start| text.strip_prefix(start)).any(is_figure);
    (is_meter && !text.contains("fatal: ") && !text.contains("error: "))
        || (text.starts_with("Total ") && text.contains(" (delta "))
}

/// ` * [new branch]  fix -> origin/fix` without the name that its target repeats.
fn ref_update(text: &str) -> Option<String> {
    let (left, target) = text.strip_prefix(' ')?.split_once(" -> ")?;
    let (summary, source) = left.trim_ascii_end().rsplit_once(' ')?;
    let summary = summary.trim_ascii();
    let is_range = summary.contains("..")
        && summary.bytes().all(|b| b.is_ascii_hexdigit() || b"+. ".contains(&b));
    let name = target.split(' ').next()?;
    let is_repeated = name == source
        || name.split_once('/').is_some_and(|(remote, name)| remote == "origin" && name == source);
    ((is_range || summary.starts_with("* [")) && is_repeated)
        .then(|| format!(" {summary} {target}"))
}
