//! Jujutsu: diffs in git's format, and lists of files.

use crate::filter::Context;
use crate::line::{Line, for_open_runs};
use crate::shapes::diff;
use crate::shapes::paths::{self, PathLine};
use crate::tools::Tool;

pub(super) static TOOL: Tool = Tool {
    name: "jj",
    summary: "Repeated file names, far context; folders, said once",
    commands: &["jj diff", "jj show", "jj log", "jj status", "jj st", "jj file"],
    prints_file_text: |jj| jj.is("jj file") && !jj.is("jj file list"),
    filter,
    ..Tool::USUAL
};

fn filter(lines: &[Line], context: &Context) {
    diff::shrink(lines, context);
    if context.ran("jj file list") {
        for_open_runs(lines, |lines| paths::shrink(lines, context));
    } else {
        for_open_runs(lines, |lines| paths::shrink_rows(lines, change));
    }
}

/// `M src/a.rs`
fn change(text: &str) -> Option<PathLine<'_>> {
    let (status, path) = text.split_at_checked(2)?;
    (matches!(status, "A " | "D " | "M ") && !path.contains(' '))
        .then(|| PathLine::new(status, path, ""))
}
