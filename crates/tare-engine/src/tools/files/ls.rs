//! ls: names in rows, and recursive listings as a tree.

pub(super) mod long;

use rustc_hash::FxHashSet;
use tare_shell::Invocation;

use crate::filter::Context;
use crate::line::{Line, for_open_runs};
use crate::shapes::paths;
use crate::tools::{Tool, Turn};

pub(super) static TOOL: Tool = Tool {
    name: "ls",
    summary: "Names in rows; a mode, an owner or a date said once",
    commands: &["ls", "ll", "gls", "busybox ls"],
    turn: Turn::Last,
    filter,
    ..Tool::USUAL
};

/// With any of these, a line is more than one name.
const COLUMN_FLAGS: &[&str] = &[
    "-l",
    "-g",
    "-o",
    "-n",
    "-i",
    "-s",
    "-m",
    "-x",
    "-C",
    "-Z",
    "--format",
    "--full-time",
    "--inode",
    "--size",
    "--help",
    "--version",
];

fn filter(lines: &[Line], context: &Context) {
    long::shrink(lines);
    if context.has_flag(COLUMN_FLAGS) || context.ran("ll") {
        return;
    }
    for_open_runs(lines, |lines| {
        if paths::is_all_listing(context) && context.invocations.iter().any(lists_several) {
            shrink_folders(lines, context);
        } else {
            paths::shrink(lines, context);
        }
    });
}

/// Only then does ls give each folder a heading.
fn lists_several(ls: &Invocation) -> bool {
    ls.has_flag(&["-R", "--recursive"])
        || ls.operands().count() > 1
        || ls.operands().any(|operand| operand.contains(['*', '?', '{', '[', '$']))
}

#[derive(Clone, Copy, PartialEq)]
enum Part<'a> {
    Heading(&'a str),
    Entry(&'a str),
    /// The empty line before a heading.
    Gap,
    Other,
}

fn parts<'a>(lines: &[Line<'a>], context: &Context) -> Vec<Part<'a>> {
    let is_name = paths::recogniser(context);
    let is_alone = context.is_alone() && !context.is_fragment;
    let part = |at: usize| {
        let text = lines[at].text();
        let has_folder = text.trim_end_matches('/').contains('/');
        // A file's name may end in a colon too, but has no folder and no empty line before it.
        let may_head = at == 0 || lines[at - 1].text().is_empty() || has_folder || !is_alone;
        let is_odd_name = is_alone && !text.is_empty() && !text.contains("ls: ");
        match text.strip_suffix(':') {
            Some(folder) if may_head && !folder.is_empty() && is_name(folder) => {
                Part::Heading(folder)
            }
            _ if !has_folder && (is_name(text) || is_odd_name) => Part::Entry(text),
            _ => Part::Other,
        }
    };
    let mut parts: Vec<Part> = (0..lines.len()).map(part).collect();
    for at in 1..lines.len() {
        if matches!(parts[at], Part::Heading(_)) && lines[at - 1].text().is_empty() {
            parts[at - 1] = Part::Gap;
        }
    }
    parts
}

/// Listings under `folder:` headings, parted by empty lines.
fn shrink_folders(lines: &[Line], context: &Context) {
    let parts = parts(lines, context);
    let mut at = 0;
    while at < lines.len() {
        let loose = parts[at..].iter().take_while(|part| !matches!(part, Part::Heading(_)));
        let start = at + loose.count();
        paths::shrink(&lines[at..start], context);
        at = start + parts[start..].iter().take_while(|part| **part != Part::Other).count();
        let listed = listed_paths(&parts[start..at]);
        paths::replace(&lines[start..at], &paths::tree(listed.iter().map(String::as_str)));
    }
}

/// Each entry's path, but for the folders that have a listing of their own.
fn listed_paths(parts: &[Part]) -> Vec<String> {
    let folder_of = |part: &Part| match part {
        Part::Heading(folder) => Some(folder.trim_end_matches('/').to_owned()),
        _ => None,
    };
    let opened: FxHashSet<String> = parts.iter().filter_map(folder_of).collect();
    let mut paths = Vec::new();
    for listing in parts.chunk_by(|_, next| !matches!(next, Part::Heading(_))) {
        let folder = folder_of(&listing[0]).unwrap_or_default();
        let entries = listing.iter().filter_map(|part| match part {
            Part::Entry(name) => Some(format!("{folder}/{name}")),
            _ => None,
        });
        if entries.clone().next().is_none() {
            paths.push(format!("{folder}/"));
        }
        paths.extend(entries.filter(|path| !opened.contains(path.trim_end_matches('/'))));
    }
    paths
}
