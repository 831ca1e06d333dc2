//! `git status`, which several other commands print too. Its short format is left as it is.

use crate::filter::Context;
use crate::line::Line;
use crate::shapes::paths;
use crate::tools::Tool;

pub(super) static TOOL: Tool = Tool {
    name: "git-status",
    summary: "Hints; each kind of change and each folder said once",
    commands: &[
        "git status",
        "git commit",
        "git stash",
        "git cherry-pick",
        "git revert",
        "git rebase",
    ],
    filter,
    ..Tool::USUAL
};

const CHANGE_HEADINGS: &[&str] =
    &["Changes to be committed:", "Changes not staged for commit:", "Unmerged paths:"];
const PATH_HEADINGS: &[&str] = &["Untracked files:", "Ignored files:"];

/// Everyday hints, by the commands in them, which no language translates. Those on how to go on
/// with a merge or a rebase stay.
const HINTS: &[&str] = &[
    "git add",
    "git restore ",
    "git rm ",
    "git checkout -- ",
    "git reset HEAD ",
    "git push",
    "git pull",
    "git rebase --edit-todo",
    "commit or discard the untracked",
];
/// These stand only over lists of changes.
const CHANGE_HINTS: &[&str] = &["git restore ", "git rm ", "git checkout -- ", "git reset HEAD "];

const OPENING: [char; 2] = ['(', '（'];
const CLOSING: [char; 2] = [')', '）'];
const COLONS: [char; 2] = [':', '：'];

fn filter(lines: &[Line], _: &Context) {
    for (index, line) in lines.iter().enumerate() {
        let text = line.text();
        if is_hint(line) {
            line.noise();
            continue;
        } else if let Some((entries, has_labels, after)) = section(&lines[index..]) {
            line.keep();
            group(entries, has_labels);
            after.filter(|line| line.is_blank()).inspect(|line| line.noise());
        } else if let Some(verdict) = verdict(line) {
            line.reshape(verdict);
        } else if !text.starts_with("nothing to commit") {
            continue;
        }
        lines[..index].last().filter(|line| line.is_blank()).inspect(|line| line.noise());
    }
}

fn is_hint(line: &Line) -> bool {
    let hint = line.text().strip_prefix("  ").and_then(|text| text.strip_prefix(OPENING));
    hint.is_some_and(|hint| hint.ends_with(CLOSING) && HINTS.iter().any(|it| hint.contains(it)))
}

/// The closing line, without its advice to use `git add`.
fn verdict<'a>(line: &Line<'a>) -> Option<&'a str> {
    let (verdict, hint) = line.text().strip_suffix(CLOSING)?.split_once(OPENING)?;
    let is_quoted = ["\"git add\"", "« git add »", "«git add»"].iter().any(|it| hint.contains(it));
    (is_quoted && line.is_open() && line.indent() == 0).then(|| verdict.trim_ascii_end())
}

/// The entries under the heading that `lines` start with, whether they have labels, and the line
/// after them. In another language than English, only its hints give a heading away.
fn section<'l, 'a>(lines: &'l [Line<'a>]) -> Option<(&'l [Line<'a>], bool, Option<&'l Line<'a>>)> {
    let (heading, below) = lines.split_first().filter(|(it, _)| it.text().ends_with(COLONS))?;
    let (hints, below) = below.split_at(below.iter().take_while(|line| is_hint(line)).count());
    let (entries, after) =
        below.split_at(below.iter().take_while(|line| line.text().starts_with('\t')).count());
    let have_colons = |expected| entries.iter().all(|it| it.text().contains(COLONS) == expected);
    let hints_at_changes =
        || hints.iter().any(|hint| CHANGE_HINTS.iter().any(|it| hint.text().contains(it)));
    let has_labels = match heading.text() {
        text if CHANGE_HEADINGS.contains(&text) => true,
        text if PATH_HEADINGS.contains(&text) => false,
        _ if hints_at_changes() && have_colons(true) => true,
        _ if !hints.is_empty() && have_colons(false) => false,
        _ => return None,
    };
    Some((entries, has_labels, after.first()))
}

/// Gathers a section's paths under their labels, such as `modified:`.
fn group(entries: &[Line], has_labels: bool) {
    let mut groups: Vec<(&str, Vec<&str>)> = Vec::new();
    let mut others = Vec::new();
    for line in entries {
        let text = line.text().trim_start_matches('\t');
        let label = text.split_inclusive(COLONS).next().filter(|_| has_labels).unwrap_or_default();
        let path = text.strip_prefix(label).unwrap_or(text);
        let path = if has_labels { path.trim_ascii_start() } else { path };
        // A rename, a submodule's state and a name that git has quoted are more than a path.
        if path.contains(" -> ") || path.ends_with(')') || path.contains('"') {
            others.push(format!("{label} {path}"));
        } else if let Some((_, paths)) = groups.iter_mut().find(|(known, _)| *known == label) {
            paths.push(path);
        } else {
            groups.push((label, vec![path]));
        }
    }
    let groups = groups.into_iter().map(|(label, paths)| match label {
        "" => paths::tree(paths),
        _ => paths::labelled(label, &paths::tree(paths)),
    });
    // Indented, so that a label cannot be taken for the next section's heading.
    let text = groups.chain(others).collect::<Vec<_>>().join("\n");
    paths::show_instead(entries, &format!(" {}", text.replace('\n', "\n ")));
}
