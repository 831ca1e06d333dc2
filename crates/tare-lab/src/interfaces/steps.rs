//! The calls of a conversation that is built around a case's output.

use crate::cases::Frame;
use crate::process::Output;

const FILE_LINES: usize = 200;
const FIRST_READ: usize = 2;

/// One call of a tool.
#[derive(Clone, Debug)]
pub struct Step {
    pub is_file: bool,
    /// What the agent puts between a line's number and its text, if it numbers them.
    pub numbering: Option<String>,
    pub output: String,
    /// The output in the agent's frame.
    pub result: String,
    /// The earlier calls that the model has in front of it.
    pub calls: Vec<usize>,
    /// Whether it still has their results.
    pub has_results: bool,
}

/// The command runs, and runs again with a new error. Its output is then read as a file, before
/// and after an edit.
pub fn plan(frame: &Frame, numbering: Option<&str>, raw: &Output) -> Vec<Step> {
    let text = raw.text();
    let run = |output: String, calls| Step {
        is_file: false,
        numbering: None,
        result: frame.around(&output, raw.status.code()),
        output,
        calls,
        has_results: true,
    };
    let again = format!("lab/late.c:977:3: error: a second fault came up\n{text}");
    vec![
        run(text.clone(), Vec::new()),
        run(again, vec![0]),
        read(&text, numbering, &[], FIRST_READ),
        read(&text, numbering, &[2], FIRST_READ + 1),
    ]
}

/// Reads that only a plugin is asked about: a repeat straight after a note, one after a rewind to
/// the first read, and one after the agent has cleared all results.
pub fn detours(numbering: Option<&str>, raw: &Output) -> [Step; 3] {
    let text = raw.text();
    [
        read(&text, numbering, &[2], FIRST_READ + 2),
        read(&text, numbering, &[2, 4], FIRST_READ + 1),
        Step { has_results: false, ..read(&text, numbering, &[], FIRST_READ + 1) },
    ]
}

/// Follows the first `calls` steps. Each of `edits` adds a line: 2 halfway down, 4 a quarter down.
fn read(text: &str, numbering: Option<&str>, edits: &[usize], calls: usize) -> Step {
    let mut lines: Vec<&str> = text.lines().take(FILE_LINES).collect();
    edits.iter().for_each(|part| lines.insert(lines.len() / part, "\t  let late = \"an edit\";  "));
    let shown = lines.iter().zip(1..).map(|(line, number)| match numbering {
        Some(separator) => format!("{number}{separator}{line}\n"),
        None => format!("{line}\n"),
    });
    let output: String = shown.collect();
    Step {
        is_file: true,
        numbering: numbering.map(str::to_owned),
        result: output.clone(),
        output,
        calls: (0..calls).collect(),
        has_results: true,
    }
}
