//! tree's drawings, whose lines cost more than the names on them.

use crate::filter::Context;
use crate::line::Line;
use crate::shapes::paths;
use crate::tools::Tool;

pub(super) static TOOL: Tool =
    Tool { name: "tree", summary: "Box drawing", commands: &["tree"], filter, ..Tool::USUAL };

const BRANCHES: &[&str] = &["├── ", "└── ", "|-- ", "`-- "];
const TRUNKS: &[&str] = &["│\u{a0}\u{a0} ", "│   ", "|   ", "    "];

fn filter(lines: &[Line], _: &Context) {
    for run in lines.split(|line| entry(line.text()).is_none()) {
        let entries: Vec<(usize, &str)> =
            run.iter().filter_map(|line| entry(line.text())).collect();
        match leaves(&entries) {
            Some(leaves) => {
                let tree = paths::tree(leaves.iter().map(String::as_str));
                paths::replace(run, &format!("  {}", tree.replace('\n', "\n  ")));
            }
            None => {
                for (line, (depth, text)) in run.iter().zip(entries) {
                    line.reshape(format_args!("{}{text}", "  ".repeat(depth + 1)));
                }
            }
        }
    }
}

/// An entry's depth and text.
fn entry(mut text: &str) -> Option<(usize, &str)> {
    let mut depth = 0;
    while let Some(rest) = TRUNKS.iter().find_map(|trunk| text.strip_prefix(trunk)) {
        (text, depth) = (rest, depth + 1);
    }
    BRANCHES.iter().find_map(|branch| text.strip_prefix(branch)).map(|text| (depth, text))
}

/// The path of each entry with nothing under it, if all are bare names and no level is missing.
fn leaves(entries: &[(usize, &str)]) -> Option<Vec<String>> {
    let mut path = Vec::new();
    let mut leaves = Vec::new();
    for (index, &(depth, text)) in entries.iter().enumerate() {
        let name = text.strip_suffix('/').unwrap_or(text);
        let is_link = name.contains(" -> ");
        let has_columns = name.contains("]  ") || name.contains("  [");
        if depth > path.len()
            || has_columns
            || name.contains('"')
            || (name.contains('/') && !is_link)
        {
            return None;
        }
        let is_leaf = entries.get(index + 1).is_none_or(|&(next, _)| next <= depth);
        path.truncate(depth);
        path.push(if is_leaf { text } else { name });
        leaves.extend(is_leaf.then(|| path.join("/")));
    }
    Some(leaves)
}
