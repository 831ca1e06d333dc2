//! The words that Codex puts around a command's output.

use serde::Deserialize;
use serde_json::value::RawValue;

use crate::frame::{Framing, Quoted, starts_with_any};

pub(super) const FRAMING: Framing = Framing { head_length, find_quoted, ..Framing::NONE };

/// The lines that may stand before the `Output:` line.
const HEADER: &[&str] = &[
    "Chunk ID: ",
    "Exit code: ",
    "Original token count: ",
    "Process ",
    "Script ",
    "Total output lines: ",
    "Wall time",
];

/// How a command is reported to a script, and how early releases reported it to the model.
#[derive(Deserialize)]
struct Report<'a> {
    #[serde(borrow)]
    output: &'a RawValue,
    chunk_id: Option<String>,
    exit_code: Option<i32>,
    metadata: Option<Metadata>,
}

#[derive(Deserialize)]
struct Metadata {
    exit_code: i32,
}

fn head_length(text: &str) -> usize {
    let mut lines = text.split_inclusive('\n').peekable();
    let is_header = |line: &&str| starts_with_any(line, HEADER);
    let header: usize = std::iter::from_fn(|| lines.next_if(is_header)).map(str::len).sum();
    let header = match lines.next_if(|line| header > 0 && line.trim_end() == "Output:") {
        Some(end) => header + end.len(),
        None if header > 0 => return 0,
        None => 0,
    };
    let warning = lines.next_if(|line| line.starts_with("Warning: truncated output"));
    header + warning.map_or(0, |line| line.len() + lines.next_if(is_header).map_or(0, str::len))
}

fn find_quoted(text: &str) -> Option<Quoted> {
    let report: Report = serde_json::from_str(text.starts_with('{').then_some(text)?).ok()?;
    let literal = report.output.get();
    let start = literal.as_ptr().addr() - text.as_ptr().addr();
    (report.chunk_id.is_some() || report.metadata.is_some()).then(|| {
        (start..start + literal.len(), report.exit_code.or(report.metadata.map(|it| it.exit_code)))
    })
}
