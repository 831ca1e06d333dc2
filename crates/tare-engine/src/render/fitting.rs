//! The wording of the notes that fitting writes.

use std::fmt::Write;

use super::NOTE_START;

/// Stands where a line is cut short, and where it goes on.
pub(crate) const ELLIPSIS: &str = "…";

/// A stretch of a view that is left out.
#[derive(Clone, Copy, Default)]
pub(crate) struct Gap {
    pub lines: u64,
    pub bytes: u64,
}

/// How many distinct errors a view does not show.
#[derive(Clone, Copy, Default)]
pub(crate) struct ErrorsLeftOut {
    pub count: usize,
    /// There were too many to tell apart, so the count is a lower bound.
    pub is_at_least: bool,
}

impl Gap {
    /// Only the first gap of a view gives the handle and counts the errors.
    pub fn note(self, handle: Option<&str>, left_out: ErrorsLeftOut) -> String {
        let mut note = match (self.lines, self.bytes) {
            (0 | 1, bytes @ 1000..) => format!("{NOTE_START}cut {} KB", bytes.div_ceil(1000)),
            (0, bytes) => format!("{NOTE_START}cut {bytes} bytes"),
            (1, _) => format!("{NOTE_START}cut 1 line"),
            (lines, _) => format!("{NOTE_START}cut {lines} lines"),
        };
        let least = if left_out.is_at_least { "at least " } else { "" };
        let _ = match left_out.count {
            0 => Ok(()),
            1 => write!(note, "; 1 distinct error is left out of this view"),
            count => write!(note, "; {least}{count} distinct errors are left out of this view"),
        };
        if let Some(handle) = handle {
            let _ = write!(note, "; tare recall {handle} --grep PATTERN or --lines A-B");
        }
        note + "]\n"
    }
}

/// Follows an error, of which `count` copies or near copies are in the gaps.
pub(crate) fn alike_note(count: u64) -> String {
    format!("{NOTE_START}and {count} more like it, cut]\n")
}

/// A test's path and line, if its report gives them, and its name.
pub(crate) type FoldedTest = (Option<(String, String)>, String);

/// Failed tests whose reports are cut, because another report shows their cause.
#[derive(Default)]
pub(crate) struct FoldedFailures {
    pub count: usize,
    /// The first of them, as many as are remembered.
    pub tests: Vec<FoldedTest>,
    /// Their error, if the report that shows it is not directly above the note.
    pub earlier_error: Option<String>,
    pub handle: Option<String>,
}

impl FoldedFailures {
    /// The note, with as many names as fit in `name_bytes`. A group without members has none.
    pub fn note(&self, name_bytes: usize) -> String {
        let count = self.count;
        let failures = if count == 1 { "failure" } else { "failures" };
        let mut note = match &self.earlier_error {
            _ if count == 0 => return String::new(),
            Some(error) => format!("{NOTE_START}cut {count} {failures} with the earlier {error}"),
            None => format!("{NOTE_START}cut {count} more {failures} with this error and origin"),
        };
        let (start, mut named) = (note.len(), 0);
        let mut previous = &None;
        for (place, name) in &self.tests {
            let before = note.len();
            let _ = match (std::mem::replace(&mut previous, place), place) {
                (_, None) if named == 0 => write!(note, ": {name}"),
                (same, _) if same == place => write!(note, ", {name}"),
                (_, None) => write!(note, "; {name}"),
                (Some((same, _)), Some((path, line))) if same == path => {
                    write!(note, ", :{line} {name}")
                }
                (_, Some((path, line))) => {
                    write!(note, "{} {path}:{line} {name}", if named == 0 { ':' } else { ';' })
                }
            };
            if note.len() - start > name_bytes {
                note.truncate(before);
                break;
            }
            named += 1;
        }
        if (1..count).contains(&named) {
            let _ = write!(note, " and {} more", count - named);
        }
        if let Some(handle) = &self.handle {
            let _ = write!(note, "; tare recall {handle}");
        }
        note + "]\n"
    }
}
