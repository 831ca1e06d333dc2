//! coverage.py's table, alone or under pytest.

use crate::filter::Context;
use crate::line::Line;
use crate::shapes::paths::{self, PathLine};
use crate::shapes::table::unpadded;
use crate::tools::Tool;

pub(super) static TOOL: Tool = Tool {
    name: "coverage",
    summary: "The table's rules, padding and repeated folders",
    commands: &["coverage"],
    signatures: &["Stmts   Miss"],
    runs_others: true,
    filter,
    ..Tool::USUAL
};

fn filter(lines: &[Line], _: &Context) {
    for (at, header) in lines.iter().enumerate() {
        if !header.text().starts_with("Name ") || !header.text().contains(" Stmts ") {
            continue;
        }
        header.reshape(unpadded(header.text()));
        let is_rule = |line: &&Line| line.text().starts_with("-----");
        let rest = &lines[at + 1..];
        let is_part = |line: &&Line| is_rule(line) || row(line.text()).is_some();
        let table = &rest[..rest.iter().take_while(is_part).count()];
        paths::shrink_rows(table, row);
        table.iter().filter(is_rule).for_each(|line| line.noise());
    }
}

fn row(text: &str) -> Option<PathLine<'_>> {
    let (path, figures) = text.split_once("  ")?;
    let is_row = figures.trim_ascii_start().starts_with(|c: char| c.is_ascii_digit())
        && figures.contains('%');
    is_row.then(|| PathLine::new("", path, format!(" {}", unpadded(figures))))
}
