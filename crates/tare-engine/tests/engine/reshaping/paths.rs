//! Trees of paths.

use std::collections::{BTreeMap, BTreeSet};

use proptest::prelude::*;

use super::{for_all, name, reshaped, take_word};

/// Files in a few folders, sorted. No file has a folder's name.
pub fn files() -> impl Strategy<Value = BTreeSet<String>> {
    let folder = prop::collection::vec(name(), 0..3);
    let listed = prop::collection::vec((folder, prop::collection::vec(name(), 2..7)), 1..5);
    listed.prop_map(|listed| {
        let mut files = BTreeSet::new();
        for (folder, names) in listed {
            let folder: String = folder.iter().map(|part| format!("{part}d/")).collect();
            files.extend(names.iter().map(|name| format!("{folder}{name}")));
        }
        files
    })
}

/// The folders that a line at some indent stands in.
#[derive(Default)]
pub struct Folders(Vec<(usize, String)>);

impl Folders {
    /// The folder of `line`, and the line without its indent.
    pub fn of<'a>(&mut self, line: &'a str) -> (String, &'a str) {
        let indent = line.len() - line.trim_start_matches(' ').len();
        self.0.retain(|(outer, _)| *outer < indent);
        let depth = self.0.last().map_or(0, |(outer, _)| outer + 2);
        (
            self.0.last().map(|it| it.1.clone()).unwrap_or_default(),
            line.split_at(depth.min(indent)).1,
        )
    }

    pub fn enter(&mut self, path: String) {
        self.0.push((2 * self.0.len(), path));
    }
}

/// The paths in a tree. A line that `is_as_printed` is one whole path.
fn expand(view: &str, is_as_printed: impl Fn(&str) -> bool) -> BTreeSet<String> {
    let (mut paths, mut folders) = (BTreeSet::new(), Folders::default());
    for line in view.lines() {
        if is_as_printed(line) {
            paths.insert(line.to_owned());
            continue;
        }
        let (mut folder, mut rest) = folders.of(line);
        while !rest.is_empty() {
            let is_quoted = rest.starts_with('"');
            let word = take_word(&mut rest, " ");
            let opened = match rest.strip_prefix(':') {
                Some(after) => Some((word.as_str(), after)),
                None if !is_quoted && word.ends_with("/:") => {
                    Some((word.trim_end_matches(':'), rest))
                }
                None => None,
            };
            if let Some((inner, after)) = opened {
                (folder, rest) = (folder + inner, after);
                folders.enter(folder.clone());
            } else {
                paths.insert(format!("{folder}{word}"));
            }
            rest = rest.strip_prefix(' ').unwrap_or(rest);
        }
    }
    paths
}

fn listed(paths: &BTreeSet<String>, row: impl Fn(usize, &str) -> String) -> String {
    paths.iter().enumerate().map(|(at, path)| row(at, path) + "\n").collect()
}

/// A line with a message's colon is left as it was.
fn has_a_colon(line: &str) -> bool {
    let is_folder = |at: usize| ["/", "/\""].iter().any(|end| line.split_at(at).0.ends_with(end));
    let mut colons = line.match_indices(':').map(|(at, _)| at);
    let first = colons.find(|&at| matches!(line.as_bytes().get(at + 1), None | Some(b' ')));
    first.is_some_and(|at| !is_folder(at))
}

/// A name that starts with a colon and a space reads as a folder's row in the tool's own list too.
fn is_readable(files: &BTreeSet<String>) -> bool {
    !files.iter().any(|it| it.contains("/: ") || it.ends_with("/:") || it.contains("/\":"))
}

#[test]
fn a_tree_gives_each_path_that_was_found() {
    let found = files().prop_map(|files| files.iter().map(|it| format!("./app/{it}")).collect());
    for_all(found.prop_filter("readable", is_readable), |files| {
        let view = reshaped("find .", &listed(&files, |_, path| path.to_owned()));
        view.inspect(|view| assert_eq!(expand(view, has_a_colon), files, "\n{view}")).is_some()
    });
}

#[test]
fn rows_of_names_give_each_name() {
    for_all(prop::collection::btree_set(name(), 2..8), |names| {
        let plain = "able back call date east face game hand idea jump".split(' ');
        let plain =
            plain.flat_map(|word| ["", "s", "ed", "er", "ing"].map(|end| [word, end].concat()));
        let names: BTreeSet<String> = names.into_iter().chain(plain).collect();
        let view = reshaped("ls", &listed(&names, |_, name| name.to_owned()));
        view.inspect(|view| assert_eq!(expand(view, has_a_colon), names, "\n{view}")).is_some()
    });
}

#[test]
fn a_recursive_listing_gives_each_path() {
    for_all(files().prop_filter("readable", is_readable), |files| {
        let files: BTreeSet<String> = files.iter().map(|it| format!("app/pages/{it}")).collect();
        let mut folders = BTreeMap::<&str, String>::new();
        for (folder, name) in files.iter().filter_map(|path| path.rsplit_once('/')) {
            folders.entry(folder).or_default().extend([name, "\n"]);
        }
        let listings = folders.iter().map(|(folder, names)| format!("{folder}:\n{names}"));
        let raw = listings.collect::<Vec<_>>().join("\n");
        let Some(view) = reshaped("ls -R app", &raw) else { return false };
        // A listing that is too short to gain by a tree keeps its heading.
        let is_tree = !view.lines().any(|line| folders.contains_key(line.trim_end_matches(':')));
        assert!(!is_tree || expand(&view, |_| false) == files, "\n{raw}\n{view}");
        is_tree
    });
}

#[test]
fn each_size_stays_with_its_path() {
    for_all(files().prop_filter("readable", is_readable), |files| {
        let files = files.iter().map(|it| format!("./app/assets/{it}")).collect();
        let raw = listed(&files, |size, path| format!("{size}\t{path}"));
        let Some(view) = reshaped("du -a", &raw) else { return false };
        let (mut rows, mut folders) = (String::new(), Folders::default());
        for line in view.lines() {
            let (folder, row) = folders.of(line);
            match row.split_once([' ', '\t']) {
                Some((size, path)) if size.parse::<u32>().is_ok() && !path.ends_with("d/:") => {
                    rows += &format!("{size}\t{folder}{path}\n");
                }
                _ => folders.enter(folder + row.trim_end_matches(':')),
            }
        }
        assert_eq!(rows, raw, "\n{view}");
        true
    });
}

#[test]
fn each_changed_file_stays_under_its_change() {
    // Git pads a label with spaces, so it cannot show those that a path starts with.
    let changed = || files().prop_map(|files| files.iter().map(|it| format!("app/{it}")).collect());
    let changed = || changed().prop_filter("readable", is_readable);
    for_all((changed(), changed()), |(modified, deleted)| {
        let plain = |files: BTreeSet<String>| -> BTreeSet<String> {
            files
                .into_iter()
                .filter(|it| !it.contains(['"', '\\']) && !it.contains(" -> "))
                .collect()
        };
        let (modified, deleted) = (plain(modified), plain(deleted));
        let raw = format!(
            "Changes to be committed:\n{}{}\n",
            listed(&modified, |_, path| format!("\tmodified:   {path}")),
            listed(&deleted, |_, path| format!("\tdeleted:    {path}")),
        );
        let Some(view) = reshaped("git status", &raw) else { return false };
        for (label, files) in [(" modified:", modified), (" deleted:", deleted)] {
            let mut lines = view.lines().skip_while(|line| !line.starts_with(label));
            let beside = lines.next().and_then(|line| line.get(label.len() + 1..));
            let below = lines.map_while(|line| line.strip_prefix("   "));
            let tree: Vec<&str> = beside.into_iter().chain(below).collect();
            assert_eq!(expand(&tree.join("\n"), |_| false), files, "\n{view}");
        }
        true
    });
}
