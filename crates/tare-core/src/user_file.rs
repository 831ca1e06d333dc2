//! Reads and writes the text files that users edit. Every error names the file.

use std::fmt::Display;
use std::io::ErrorKind;
use std::path::Path;

use anyhow::Context as _;
use tare_agents::install::{read_file, write_file};

/// The file's text without any byte-order mark, or `None` if there is no such file.
pub fn read(path: &Path) -> anyhow::Result<Option<String>> {
    let text = match read_file(path) {
        Err(error) if error.kind() == ErrorKind::NotADirectory => None,
        read => read.with_context(|| path.display().to_string())?,
    };
    Ok(text.map(|text| text.strip_prefix('\u{feff}').map(str::to_owned).unwrap_or(text)))
}

/// Replaces the file in one step, or makes it and its folder.
pub fn write(path: &Path, text: &str) -> anyhow::Result<()> {
    write_file(path, text, 0o666).with_context(|| path.display().to_string())
}

/// The line of a byte offset, counted from 1.
pub fn line_at(text: &str, offset: usize) -> usize {
    1 + text.bytes().take(offset).filter(|&byte| byte == b'\n').count()
}

/// The message for a mistake on a line of the file's `text`.
pub fn mistake(path: &Path, text: &str, line: usize, cause: impl Display) -> String {
    // Text from a web page or a word processor has these, and looks right.
    let is_lookalike =
        |c: &char| !c.is_ascii() && (c.is_whitespace() || "\u{200b}‘’“”".contains(*c));
    let found =
        text.lines().nth(line.saturating_sub(1)).and_then(|it| it.chars().find(is_lookalike));
    let hint =
        found.map(|it| format!(" (the line has U+{:04X}, not a plain space or quote)", it as u32));
    format!("{}:{line}: {cause}{}", path.display(), hint.unwrap_or_default())
}
