//! Composer installing packages.

use rustc_hash::FxHashSet;

use crate::filter::Context;
use crate::line::{Line, for_open_runs};
use crate::shapes::install::{self, Step};
use crate::tools::Tool;

pub(super) static TOOL: Tool = Tool {
    name: "composer",
    summary: "Downloads, progress, appeals for funding, and long lists of packages",
    commands: &["composer install", "composer update", "composer require", "composer remove"],
    signatures: &["Loading composer repositories", "Installing dependencies from lock file"],
    filter,
    ..Tool::USUAL
};

const CHATTER: [&str; 6] = [
    "Loading composer repositories with package information",
    "Updating dependencies",
    "Verifying lock file contents can be installed",
    "Installing dependencies from lock file",
    "Use the `composer fund` command",
    "  - Downloading ",
];

fn filter(lines: &[Line], context: &Context) {
    // A package is named when it is locked, and again when it is installed.
    let installed: FxHashSet<_> =
        lines.iter().filter_map(|line| package(line.text(), "  - Installing ")).collect();
    for line in lines {
        if package(line.text(), "  - Locking ").is_some_and(|locked| installed.contains(locked)) {
            line.merged();
        } else if let Some(rest) = line.text().strip_suffix("): Extracting archive") {
            line.edit(format_args!("{rest})"));
        }
    }
    for_open_runs(lines, |lines| install::shrink(lines, context, step));
}

/// The name and the version that follow `verb`.
fn package<'a>(text: &'a str, verb: &str) -> Option<&'a str> {
    text.strip_prefix(verb)?.split_inclusive(')').next()
}

fn step(text: &str) -> Option<Step<'_>> {
    if let Some(added) = package(text, "  - Installing ").or_else(|| package(text, "  - Locking "))
    {
        return added.split(' ').next().map(Step::Added);
    }
    let is_meter = text.contains(" [") && text.bytes().all(|b| b" 0123456789/[]=>-%".contains(&b));
    let is_chatter = (is_meter && text.contains(['>', '=']))
        || CHATTER.iter().any(|start| text.starts_with(start))
        || text.ends_with(" looking for funding.")
        || text.ends_with("use `composer suggest` to see details.");
    is_chatter.then_some(Step::Chatter)
}
