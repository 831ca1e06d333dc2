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
        if paths::is_all_listing(context) && has_headings(lines, context) {
            shrink_folders(lines, context);
        } else {
            paths::shrink(lines, context);
        }
    });
}

fn heading(text: &str) -> Option<&str> {
    text.strip_suffix(':').filter(|folder| !folder.is_empty() && !folder.contains(": "))
}

/// A file's name may end in a colon too, but no blank line comes before it.
fn has_headings(lines: &[Line], context: &Context) -> bool {
    let lists_several = |ls: &Invocation| {
        ls.has_flag(&["-R", "--recursive"])
            || ls.operands().count() > 1
            || ls.operands().any(|operand| operand.contains(['*', '?', '{', '[', '$']))
    };
    let is_heading = |line: &Line| heading(line.text()).is_some();
    let unparted = lines.windows(2).filter(|pair| !pair[0].text().is_empty() && is_heading(&pair[1]));
    context.invocations.iter().any(lists_several)
        && lines.iter().any(is_heading)
        && unparted.count() < context.command.pipelines.len()
}

/// Listings under `folder:` headings, parted by blank lines.
fn shrink_folders(lines: &[Line], context: &Context) {
    let is_name = paths::recogniser(context);
    let folder_of = |line: &Line<'_>| heading(line.text()).is_some_and(&is_name);
    let mut rest = lines;
    while !rest.is_empty() {
        let (loose, listed) = rest.split_at(rest.iter().position(folder_of).unwrap_or(rest.len()));
        paths::shrink(loose, context);
        let belongs = |index: usize| {
            let line = &listed[index];
            let is_entry = is_name(line.text()) && !line.text().trim_end_matches('/').contains('/');
            is_entry
                || folder_of(line)
                || (line.text().is_empty() && listed.get(index + 1).is_some_and(folder_of))
        };
        let run;
        (run, rest) =
            listed.split_at((0..listed.len()).take_while(|&index| belongs(index)).count());
        paths::replace(run, &paths::tree(listed_paths(run).iter().map(String::as_str)));
    }
}

/// Each entry's path, but for the folders that have a listing of their own.
fn listed_paths(lines: &[Line]) -> Vec<String> {
    let folders = lines.iter().filter_map(|line| heading(line.text()));
    let opened: FxHashSet<&str> = folders.map(|folder| folder.trim_end_matches('/')).collect();
    let mut paths = Vec::new();
    for listing in lines.chunk_by(|_, next| heading(next.text()).is_none()) {
        let folder = heading(listing[0].text()).unwrap_or_default().trim_end_matches('/');
        let names = || listing[1..].iter().filter(|line| !line.text().is_empty());
        let entries = names().map(|name| format!("{folder}/{}", name.text()));
        paths.extend(entries.filter(|path| !opened.contains(path.trim_end_matches('/'))));
        if names().next().is_none() {
            paths.push(format!("{folder}/"));
        }
    }
    paths
}
