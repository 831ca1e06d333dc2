//! One hunk of a unified diff.

use std::fmt;
use std::ops::Range;

use crate::line::{Line, Reason};

static FAR_CONTEXT: Reason = Reason::gathered("unchanged line", "unchanged lines");

/// Splitting a hunk costs a new `@@` line, which about this much text pays for.
const LEAST_GAP_BYTES: usize = 80;

const DEFINITIONS: &[&str] = &["async ", "class ", "def ", "fn ", "func ", "function ", "pub fn "];

/// Where a line is: its number in each file, and the definition that it falls under.
#[derive(Clone, Copy)]
struct Place<'a> {
    old: u64,
    new: u64,
    definition: &'a str,
}

pub(super) struct Hunk<'l, 'a> {
    header: Line<'a>,
    start: Place<'a>,
    pub body: &'l [Line<'a>],
    /// It has all the lines that its header counts, so that numbers can be worked out.
    is_whole: bool,
}

impl<'l, 'a> Hunk<'l, 'a> {
    /// The hunk that starts `lines`. Its counts say where it ends, whatever follows it.
    pub fn parse(lines: &'l [Line<'a>]) -> Option<Self> {
        let (&header, rest) = lines.split_first()?;
        let (ranges, definition) = header.text().strip_prefix("@@ -")?.split_once(" @@")?;
        let (old, new) = ranges.split_once(" +")?;
        let ((old, mut old_left), (new, mut new_left)) = (range(old)?, range(new)?);
        let mut length = 0;
        for line in rest {
            let Some((old, new)) =
                sides(line.text()).filter(|&(old, new)| old <= old_left && new <= new_left)
            else {
                break;
            };
            (old_left, new_left, length) = (old_left - old, new_left - new, length + 1);
        }
        let start = Place { old, new, definition: definition.trim() };
        Some(Self { header, start, body: &rest[..length], is_whole: old_left + new_left == 0 })
    }

    pub fn line_count(&self) -> usize {
        1 + self.body.len()
    }

    /// Keeps its lines. Its counts stay only where they show that something is missing, or give
    /// the length of a file that is new or gone.
    pub fn keep(&self) {
        self.body.iter().for_each(|line| line.keep());
        let needs_counts = !self.is_whole || self.start.old == 0 || self.start.new == 0;
        if needs_counts { self.header.keep() } else { self.header.reshape(self.start) }
    }

    /// A new `@@` line is what is left of a cut line, so the numbers hold if the cut is undone.
    pub fn cut(&self, gaps: &[Range<usize>]) {
        let (mut place, mut done) = (self.start, 0);
        for gap in gaps {
            self.body[done..gap.end].iter().for_each(|line| place.pass(line.text()));
            done = gap.end;
            self.body[gap.clone()].iter().for_each(|line| line.cut(&FAR_CONTEXT));
            if gap.start == 0 {
                self.header.cut_items(&FAR_CONTEXT, 0);
            }
            if gap.end < self.body.len() {
                self.body[gap.end - 1].shorten(place, &FAR_CONTEXT, 1);
            }
        }
    }

    /// The stretches of context that are next to no change.
    pub fn far_context(&self) -> Vec<Range<usize>> {
        if !self.is_whole {
            return Vec::new();
        }
        let is_context = |line: &Line| sides(line.text()) == Some((1, 1));
        let mut gaps = Vec::new();
        let mut end = 0;
        for run in self.body.chunk_by(|a, b| is_context(a) == is_context(b)) {
            let start = end;
            end += run.len();
            let (is_first, is_last) = (start == 0, end == self.body.len());
            // The mark of a missing last newline speaks of the line above it.
            let is_marked = self.body.get(end).is_some_and(|line| line.text().starts_with('\\'));
            if !is_context(&run[0]) || (is_first && is_last) || is_marked {
                continue;
            }
            let after_change = if is_first { 0 } else { 1 };
            let before_change = if is_last { 0 } else { anchor_length(run) };
            let gap = start + after_change..end - before_change;
            let lines = self.body.get(gap.clone()).unwrap_or_default();

            if !lines.is_empty() && (is_first || is_last || text_bytes(lines) >= LEAST_GAP_BYTES) {
                gaps.push(gap);
            }
        }
        gaps
    }
}

pub(super) fn text_bytes(lines: &[Line]) -> usize {
    lines.iter().map(|line| line.text().trim_ascii().len()).sum()
}

/// How many of the lines before a change it takes to reach a word: a lone brace places nothing.
fn anchor_length(context: &[Line]) -> usize {
    let has_word = |line: &Line| line.text().contains(char::is_alphanumeric);
    context.iter().rev().position(has_word).map_or(1, |distance| distance + 1)
}

/// The start and the count in `12,7`, or in `12` for one line.
fn range(text: &str) -> Option<(u64, u64)> {
    let (start, count) = text.split_once(',').unwrap_or((text, "1"));
    Some((start.parse::<u32>().ok()?.into(), count.parse::<u32>().ok()?.into()))
}

/// How many lines of the old and of the new file this line of a hunk stands for.
fn sides(text: &str) -> Option<(u64, u64)> {
    match text.as_bytes().first() {
        None | Some(b' ') => Some((1, 1)),
        Some(b'-') => Some((1, 0)),
        Some(b'+') => Some((0, 1)),
        Some(b'\\') => Some((0, 0)),
        Some(_) => None,
    }
}

impl<'a> Place<'a> {
    /// Moves past a line. One that starts a definition renames the place, as it would for git.
    fn pass(&mut self, text: &'a str) {
        let (old, new) = sides(text).unwrap_or_default();
        self.old += old;
        self.new += new;
        let code = text.get(1..).unwrap_or_default();
        let is_definition = code.starts_with(|c: char| c.is_ascii_alphabetic() || c == '_')
            || DEFINITIONS.iter().any(|word| code.trim_ascii_start().starts_with(word));
        if new > 0 && is_definition {
            self.definition = code.trim();
        }
    }
}

impl fmt::Display for Place<'_> {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let space = if self.definition.is_empty() { "" } else { " " };
        // A bare number would mean a hunk of one line. Git shows no more of a definition than this.
        write!(f, "@@ -{}.. +{}.. @@{space}{:.80}", self.old, self.new, self.definition)
    }
}

#[cfg(test)]
mod tests {
    use tare_shell::CommandLine;

    use crate::{Settings, view};

    /// Each line ends with the numbers that it has in the old and the new file.
    fn diff(marks: &str) -> String {
        let (mut old, mut new, mut body) = (10, 50, String::new());
        for mark in marks.chars() {
            body += &format!("{mark}    total = total + price(basket, country) # {old} {new}\n");
            old += usize::from(mark != '+');
            new += usize::from(mark != '-');
        }
        let header =
            "diff --git a/a.py b/a.py\nindex 1a2b3c4..5d6e7f8 100644\n--- a/a.py\n+++ b/a.py";
        format!("{header}\n@@ -10,{} +50,{} @@\n{body}", old - 10, new - 50)
    }

    fn assert_true_numbers(view: &str) {
        let (mut old, mut new) = (0, 0);
        for line in view.lines().filter(|line| !line.starts_with(['[', 'd'])) {
            if let Some(header) = line.strip_prefix("@@ -") {
                let (left, right) = header.trim_end_matches(".. @@").split_once(".. +").unwrap();
                (old, new) = (left.parse().unwrap(), right.parse().unwrap());
            } else {
                assert!(line.ends_with(&format!("# {old} {new}")), "{view}");
                old += usize::from(!line.starts_with('+'));
                new += usize::from(!line.starts_with('-'));
            }
        }
    }

    #[test]
    fn changes_stay_and_numbers_hold_whether_or_not_context_is_cut() {
        let command = CommandLine::parse("git diff");
        for marks in ["   -+   ", "   ++      --     -+   ", "-      +", "  +    -  -     "] {
            for lossless in [false, true] {
                let settings = Settings { lossless, ..Settings::default() };
                let text =
                    view(&command, diff(marks).repeat(4).as_bytes(), Some(0), "3f9a1c", &settings)
                        .text;
                let text = String::from_utf8(text).unwrap();
                assert_true_numbers(&text);
                let count = |mark: char| text.lines().filter(|line| line.starts_with(mark)).count();
                assert_eq!(count('+'), 4 * marks.matches('+').count());
                assert_eq!(count('-'), 4 * marks.matches('-').count());
                assert_eq!(count(' ') == 4 * marks.matches(' ').count(), lossless, "{text}");
            }
        }
    }
}
