//! The files that a commit or a merge created and deleted. Hooks print other tools' formats.

use crate::filter::Context;
use crate::line::Line;
use crate::shapes::paths::{self, PathLine};
use crate::tools::Tool;

pub(super) static TOOL: Tool = Tool {
    name: "git-commit",
    summary: "`create mode` and folders, said once",
    commands: &[
        "git commit",
        "git merge",
        "git pull",
        "git cherry-pick",
        "git revert",
        "git rebase",
    ],
    runs_others: true,
    filter,
    ..Tool::USUAL
};

fn filter(lines: &[Line], _: &Context) {
    let is_summary = |line: &Line| {
        [" create mode ", " delete mode ", " rename ", " mode change "]
            .iter()
            .any(|start| line.text().starts_with(start))
    };
    for run in lines.split(|line| !is_summary(line)).filter(|run| run.len() > 1) {
        let (mut created, mut deleted, mut renamed) = (Vec::new(), Vec::new(), Vec::new());
        let mut text = Vec::new();
        for line in run {
            match line.text().split_once(" mode 100644 ").filter(|(_, path)| !path.contains('"')) {
                Some((" create", path)) => created.push(path),
                Some((" delete", path)) => deleted.push(path),
                _ => match line.text().strip_prefix(" rename ") {
                    Some(change) => renamed.push(PathLine::new("", change, "")),
                    None => text.push(line.text().to_owned()),
                },
            }
        }
        let lists = [paths::tree(created), paths::tree(deleted), paths::table(renamed)];
        for (verb, list) in ["create", "delete", "rename"].into_iter().zip(lists) {
            if !list.is_empty() {
                text.push(paths::labelled(&format!(" {verb}:"), &list));
            }
        }
        paths::replace(run, &text.join("\n"));
    }
}
