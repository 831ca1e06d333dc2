//! ESLint's default report, `stylish`: a table of problems under each file's name.

use crate::filter::Context;
use crate::line::{Line, for_open_runs};
use crate::pattern::Pattern;
use crate::shapes::diagnostics::{self, Head};
use crate::tools::Tool;

pub(super) static TOOL: Tool = Tool {
    name: "eslint",
    summary: "Repeated folders and messages; padding",
    commands: &["eslint", "eslint_d"],
    signatures: &["  error  ", "  warning  "],
    filter,
    ..Tool::USUAL
};

static PROBLEM: Pattern = Pattern::new(r"^ +(\d+:\d+) +(error|warning)  +(.*)$");

/// A heading for the files' folder pays from this many files.
const LEAST_FILES: usize = 3;

/// One file's part of the report.
struct Table<'l, 'a> {
    path: Line<'a>,
    rows: &'l [Line<'a>],
    gap: Option<Line<'a>>,
}

fn filter(lines: &[Line], _: &Context) {
    let tables: Vec<_> = lines.split_inclusive(|line| line.is_blank()).map(Table::read).collect();
    for report in tables.split(Option::is_none) {
        let report: Vec<&Table> = report.iter().flatten().collect();
        let folder = shared_folder(&report);
        if !folder.is_empty() {
            report[0].path.explain_with(format_args!("[{folder}]"));
        }
        report.iter().for_each(|table| table.spell_as_diagnostics(folder));
    }
    if tables.iter().any(Option::is_some) {
        let is_problem = |head: &Head| {
            head.has_column() && ["error ", "warning "].iter().any(|s| head.message.starts_with(s))
        };
        for_open_runs(lines, |run| diagnostics::shrink(run, is_problem));
    }
}

/// ESLint prints absolute paths, so this is usually long.
fn shared_folder<'a>(report: &[&Table<'_, 'a>]) -> &'a str {
    if report.len() < LEAST_FILES {
        return "";
    }
    let first = report[0].path.text();
    let folders = first.rmatch_indices(['/', '\\']).filter_map(|(at, _)| first.get(..=at));
    let mut folders = folders.filter(|folder| folder.len() > 1);
    let is_shared = |folder: &&str| report.iter().all(|file| file.path.text().starts_with(folder));
    folders.find(is_shared).unwrap_or_default()
}

impl<'l, 'a> Table<'l, 'a> {
    fn read(block: &'l [Line<'a>]) -> Option<Self> {
        let gap = block.last().copied().filter(|line| line.is_blank());
        let (&path, rows) = block[..block.len() - usize::from(gap.is_some())].split_first()?;
        let is_path = path.text().contains('.') && !path.text().contains(' ');
        (is_path && PROBLEM.matches(rows.first()?.text())).then_some(Self { path, rows, gap })
    }

    fn spell_as_diagnostics(&self, folder: &str) {
        let path = self.path.text().strip_prefix(folder).unwrap_or(self.path.text());
        for row in self.rows {
            match PROBLEM.groups(row.text()) {
                Some([place, severity, rest]) => {
                    let (message, rule) = rest.rsplit_once("  ").unwrap_or((rest, ""));
                    let words = format!("{}  {rule}", message.trim_ascii_end());
                    row.edit(format_args!("{path}:{place}: {severity} {}", words.trim_ascii_end()));
                }
                // The rest of a message that has several lines.
                None if self.gap.is_some() => row.edit(format_args!(" {}", row.text())),
                None => {}
            }
        }
        self.path.merged();
        self.gap.inspect(|gap| gap.noise());
    }
}
