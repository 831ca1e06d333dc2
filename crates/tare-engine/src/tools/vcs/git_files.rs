//! The files in git's index or in a tree.

use super::short_hash;
use crate::filter::Context;
use crate::line::{Line, for_open_runs};
use crate::shapes::paths::{self, PathLine};
use crate::tools::{Tool, Turn};

pub(super) static TOOL: Tool = Tool {
    name: "git-files",
    summary: "Folders, said once; short hashes",
    commands: &["git ls-files", "git ls-tree"],
    turn: Turn::Last,
    filter,
    ..Tool::USUAL
};

fn filter(lines: &[Line], context: &Context) {
    if context.has_flag(&["--format"]) {
        return;
    }
    paths::shrink_rows(lines, tree_entry);
    let is_tagged = context.ran("git ls-files") && context.has_flag(&["-t", "-v", "-f"]);
    if !is_tagged {
        for_open_runs(lines, |lines| paths::shrink(lines, context));
    }
}

/// `100644 blob HASH<tab>path`. The mode of a plain file or a folder goes without saying.
fn tree_entry(text: &str) -> Option<PathLine<'_>> {
    let (columns, path) = text.split_once('\t')?;
    let (kind, hash) = columns.rsplit_once(' ')?;
    let hash = short_hash(hash)?;
    Some(match kind {
        "100644 blob" => PathLine::new(format!("{hash} "), path, ""),
        "040000 tree" => PathLine::new(format!("{hash} "), path, "/"),
        _ => PathLine::new(format!("{kind} {hash} "), path, ""),
    })
}
