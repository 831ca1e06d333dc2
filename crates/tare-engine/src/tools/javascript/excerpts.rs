//! The numbered source that JavaScript tools print around a failure.
//!
//! The line at fault stays, with any that declares a name it uses. The others are cut: they are in
//! the file, which the agent must read before it edits.

use rustc_hash::FxHashSet;

use crate::line::{Line, Reason};

pub(super) static CONTEXT: Reason =
    Reason::gathered("line of source context", "lines of source context");

/// A longer line is minified or generated, and its location says more than its text.
pub(super) const LONGEST_SOURCE: usize = 400;

#[derive(Clone, Copy, PartialEq)]
enum ExcerptLine {
    /// `12 | text`, or `> 12 | text` when it is marked.
    Source { is_marked: bool },
    /// Carets under the line above, with no label.
    Underline,
}

fn row(text: &str) -> Option<ExcerptLine> {
    let text = text.trim_ascii();
    let numbered = text.strip_prefix('>').map_or(text, str::trim_ascii_start);
    let rest = numbered.trim_start_matches(|c: char| c.is_ascii_digit());
    if rest.len() < numbered.len() {
        let is_marked = numbered.len() < text.len();
        return rest
            .trim_ascii_start()
            .starts_with(['|', '│'])
            .then_some(ExcerptLine::Source { is_marked });
    }
    let marks = text.strip_prefix(['|', '│', ':', '·']).unwrap_or(text).trim_ascii_start();
    let is_underline =
        marks.starts_with(['^', '─', '┬']) && marks.chars().all(|c| "^|─┬ ".contains(c));
    // A bare rule of `─` underlines nothing.
    (is_underline && !text.starts_with('─')).then_some(ExcerptLine::Underline)
}

/// Whether `text` is a numbered line of source, or the carets under one.
pub(super) fn is_row(text: &str) -> bool {
    row(text).is_some()
}

/// Cuts each excerpt down to the lines that it points at. Numbered lines that point at nothing
/// could be anyone's, and stay.
pub(super) fn cut_context(lines: &[Line]) {
    for excerpt in lines.split(|line| !line.is_open() || !is_row(line.text())) {
        let rows: Vec<ExcerptLine> = excerpt.iter().filter_map(|line| row(line.text())).collect();
        let is_at_fault = |index: usize| match rows[index] {
            ExcerptLine::Source { is_marked } => {
                is_marked || rows.get(index + 1) == Some(&ExcerptLine::Underline)
            }
            ExcerptLine::Underline => false,
        };
        let Some(fault) = (0..rows.len()).find(|&index| is_at_fault(index)) else { continue };
        let used: FxHashSet<&str> = names(excerpt[fault].text()).collect();
        for (index, line) in excerpt.iter().enumerate() {
            let explains =
                index < fault && declared(line.text()).is_some_and(|name| used.contains(name));
            if !(is_at_fault(index) || explains) || line.text().len() > LONGEST_SOURCE {
                line.cut_items(&CONTEXT, usize::from(rows[index] != ExcerptLine::Underline));
            }
        }
    }
}

fn names(code: &str) -> impl Iterator<Item = &str> {
    code.split(|c: char| !c.is_alphanumeric() && !"_$".contains(c)).filter(|name| !name.is_empty())
}

/// `result`, from `12 | const result = run()`.
fn declared(row: &str) -> Option<&str> {
    let mut names = names(row).skip(1);
    matches!(names.next()?, "const" | "let" | "var").then(|| names.next())?
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn rows_are_told_from_text_that_resembles_them() {
        for text in ["  12| a", "> 7 | a", "  5 │ a", "13 |", "   |  ^", "     ^", "  :  ^^|^^"] {
            assert!(is_row(text), "{text}");
        }
        for text in ["", "12 pass", "> tsc", "| a | b |", "─────", "  | ^^ expected u8", "^a$"]
        {
            assert!(!is_row(text), "{text}");
        }
    }
}
