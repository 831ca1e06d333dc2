//! Reads drafts into an outline: splits them into rows, and gives each row its owner.

use std::hash::Hasher;
use std::ops::Range;

use memchr::memchr_iter;
use rustc_hash::FxHasher;

use super::headings;
use super::outline::{Finding, FoldNote, Kind, Outline, Segment};
use crate::block::{Draft, Level, Mark};
use crate::render::NOTE_START;
use crate::signal::{self, Severity};

/// A longer line is split into rows of about half this length, so that it can be shown in part.
pub(super) const LONGEST_ROW: usize = 480;
const LONGEST_LABEL: usize = 60;
/// This many lines that start alike make the odd line above them their label.
const LABELLED_RUN: usize = 4;
/// How a line starts, where its first bytes differ from line to line.
const NUMBER: u32 = 1;
const HASH: u32 = 2;
/// Deeper rows share an owner, which bounds the rows that showing one row brings along.
const DEEPEST: usize = 64;

/// How much an open row owns: the lesser, the more.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Depth {
    Heading(Level),
    Indent(usize),
    /// The first row of a line owns the rest of it.
    Line,
}

/// What lasts from row to row.
#[derive(Default)]
pub(super) struct Reader {
    /// The rows that own the next one, outermost first.
    open: Vec<(Depth, u32)>,
    /// The identity of the open section's heading.
    section: u64,
    is_mid_line: bool,
    is_in_hunk: bool,
    is_in_failure: bool,
    follows_break: bool,
    /// How the latest lines start, how many start so, and how many the run before them had.
    run: (u32, usize, usize),
}

impl Reader {
    pub fn read(&mut self, draft: &Draft, outline: &mut Outline) {
        let base = outline.text.len();
        outline.text.extend(&draft.text);
        let mut marks = draft.marks.as_slice();
        let mut start = 0;
        let unfinished = draft.text.last().is_some_and(|&byte| byte != b'\n');
        let ends = memchr_iter(b'\n', &draft.text).map(|at| at + 1);
        for line_end in ends.chain(unfinished.then_some(draft.text.len())) {
            while start < line_end {
                let here;
                (here, marks) = marks.split_at(marks.iter().take_while(|it| it.0 <= start).count());
                let limit = marks.first().map_or(line_end, |next| next.0.min(line_end));
                let end = start + row_length(&draft.text[start..limit]);
                self.push(base + start..base + end, base + line_end, here, outline);
                start = end;
            }
        }
        marks.iter().for_each(|&(_, mark)| self.close(mark, outline));
        // The rest of a report that the piece's end has split was not read for its cause.
        self.is_in_failure = false;
    }

    /// The rows that later ones may stand under.
    pub fn open_rows(&self) -> impl Iterator<Item = usize> {
        self.open.iter().map(|&(_, row)| row as usize)
    }

    pub fn renumber(&mut self, moved: &[u32]) {
        self.open.iter_mut().for_each(|(_, row)| *row = moved[*row as usize]);
        self.run.2 = 0;
    }

    /// Call when the outline has been sent. Its last row's owners went with it.
    pub fn restart(&mut self) {
        self.open.clear();
        self.run.2 = 0;
    }

    fn push(
        &mut self,
        span: Range<usize>,
        line_end: usize,
        marks: &[(usize, Mark)],
        outline: &mut Outline,
    ) {
        let index = outline.rows.len();
        let (mut level, mut kind) = (None, None);
        for &(_, mark) in marks {
            match mark {
                Mark::Heading(marked) => level = level.or(Some(marked)),
                Mark::Failure { cause, family } => {
                    (level, kind) = (Some(Level::Item), Some(Kind::Essential));
                    let severity = Severity::Report;
                    outline.findings.push(Finding {
                        row: index,
                        severity,
                        identity: cause,
                        family,
                        is_block: true,
                    });
                }
                Mark::Diagnostic => {
                    (level, kind) = (Some(Level::Diagnostic), Some(Kind::Essential))
                }
                Mark::Essential => kind = Some(Kind::Essential),
                Mark::Quoted => kind = Some(Kind::Quoted),
                _ => self.close(mark, outline),
            }
        }
        let line = &outline.text[span.start..line_end];
        let depth = match level {
            Some(level) => Some(Depth::Heading(self.marked_level(level, line))),
            None if self.is_mid_line => None,
            None => self.infer(line, &outline.text[line_end..], kind == Some(Kind::Quoted)),
        };
        match depth {
            Some(Depth::Heading(Level::Bracket)) => self.end(Depth::Indent(0)),
            Some(depth) => self.end(depth),
            None if self.is_mid_line => {}
            None => self.end(Depth::Line),
        }
        if depth == Some(Depth::Heading(Level::Item)) {
            (self.is_in_failure, self.is_in_hunk) = (level.is_some(), level.is_none());
        }
        let owner = self.open.last().map(|&(_, row)| row);
        let kind = kind.unwrap_or(match depth {
            Some(Depth::Heading(Level::Step)) => Kind::Step,
            Some(Depth::Heading(level)) if (Level::Section..=Level::File).contains(&level) => {
                Kind::Landmark
            }
            _ if self.is_in_hunk => Kind::Quoted,
            _ if self.is_in_failure || self.is_within(Level::Diagnostic) => Kind::Detail,
            None if self.is_mid_line
                && outline.rows.last().is_some_and(|row| row.kind == Kind::Quoted) =>
            {
                Kind::Quoted
            }
            _ => Kind::Plain,
        });
        let is_split = outline.text[span.end - 1] != b'\n';
        let depth = depth.or((is_split && !self.is_mid_line).then_some(Depth::Line));
        if let Some(depth) = depth.filter(|_| self.open.len() < DEEPEST) {
            self.open.push((depth, index as u32));
        }
        outline.rows.push(Segment { start: span.start as u32, end: span.end as u32, owner, kind });
        if level == Some(Level::Diagnostic) {
            outline.findings.push(diagnostic(index, line_end, outline));
        }
        if !self.is_mid_line {
            self.find_label(
                depth == Some(Depth::Indent(0)) && !is_split && kind == Kind::Plain,
                outline,
            );
        }
        self.is_mid_line = is_split;
    }

    fn marked_level(&mut self, level: Level, line: &[u8]) -> Level {
        self.is_in_hunk = false;
        self.follows_break = false;
        match level {
            Level::Section => {
                let mut hash = FxHasher::default();
                signal::hash_error(line, &mut hash);
                // Each piece names its section anew, which must not end the step that is under way.
                let is_same = std::mem::replace(&mut self.section, hash.finish()) == self.section;
                if is_same && self.is_within(Level::Step) { Level::Shared } else { level }
            }
            Level::Shared if self.is_in_failure => Level::Part,
            _ => level,
        }
    }

    /// The depth of a line that no filter has marked. Blank lines, rules and notes own nothing.
    fn infer(&mut self, line: &[u8], after: &[u8], is_quoted: bool) -> Option<Depth> {
        let line = line.trim_ascii_end();
        let starts_file = || line.starts_with(b"--- ") && after.starts_with(b"+++ ");
        if line.starts_with(NOTE_START.as_bytes()) || is_quoted {
            return None;
        }
        if self.is_in_hunk {
            if matches!(line.first(), None | Some(b' ' | b'+' | b'-' | b'\\')) && !starts_file() {
                return None;
            }
            self.end(Depth::Heading(Level::Item));
        }
        if line.is_empty() || headings::is_rule(line) {
            self.follows_break = true;
            return None;
        }
        let follows_break = std::mem::take(&mut self.follows_break);
        let text = headings::past_indent(line);
        // In YAML, a list's items are no deeper than its key.
        let indent = 2 * line[..line.len() - text.len()]
            .iter()
            .filter(|byte| !matches!(byte, 0x80..=0xbf))
            .count()
            + usize::from(text.starts_with(b"- "));
        if self.is_within(Level::Diagnostic) || self.is_within(Level::Bracket) {
            return Some(Depth::Indent(indent));
        }
        Some(match (indent == 0).then(|| headings::level(line, after)).flatten() {
            Some(level) if self.is_in_failure && level < Level::Title => {
                Depth::Heading(Level::Part)
            }
            _ if self.is_in_failure => Depth::Indent(indent),
            Some(Level::Commit) if matches!(self.run, (HASH, LABELLED_RUN.., _)) => {
                Depth::Indent(0)
            }
            Some(level) => Depth::Heading(level),
            None if follows_break && indent == 0 => Depth::Heading(Level::Paragraph),
            None => Depth::Indent(indent),
        })
    }

    /// Makes a short, odd line the owner of the like lines below it, once enough of them have come.
    fn find_label(&mut self, is_plain: bool, outline: &mut Outline) {
        let last = outline.rows.len() - 1;
        let start = match outline.bytes(last) {
            _ if !is_plain => return self.run = (0, 0, 0),
            text if headings::starts_with_hash(text) => HASH,
            [b'0'..=b'9', ..] => NUMBER,
            text => {
                text.iter().take(3).fold(1, |start, &byte| start << 8 | u32::from(byte.max(b'9')))
            }
        };
        let (same, length, before) = self.run;
        self.run = if start == same { (same, length + 1, before) } else { (start, 1, length) };
        if self.run != (start, LABELLED_RUN, 1) {
            return;
        }
        let Some(label) = last.checked_sub(LABELLED_RUN) else { return };
        let text = outline.bytes(label);
        if text.len() <= LONGEST_LABEL && signal::alarms(text).next().is_none() {
            self.end(Depth::Heading(Level::Label));
            outline.rows[label].owner = self.open.last().map(|&(_, row)| row);
            outline.rows[label + 1..].iter_mut().for_each(|row| row.owner = Some(label as u32));
            self.open.push((Depth::Heading(Level::Label), label as u32));
            self.open.push((Depth::Indent(0), last as u32));
        }
    }

    fn close(&mut self, mark: Mark, outline: &mut Outline) {
        match mark {
            Mark::End(level) => self.end(Depth::Heading(level)),
            Mark::CloseBracket => {
                let bracket =
                    self.open.iter().rposition(|it| it.0 == Depth::Heading(Level::Bracket));
                self.open.truncate(bracket.unwrap_or(self.open.len()));
            }
            Mark::Folded(group) => {
                let outer = self.open.iter().rfind(|it| it.0 <= Depth::Heading(Level::Item));
                let owner = outer.map(|&(_, row)| row);
                outline.notes.push(FoldNote { before_row: outline.rows.len(), owner, group });
            }
            _ => {}
        }
    }

    /// Ends the open blocks that are as deep as `depth` or deeper.
    fn end(&mut self, depth: Depth) {
        while self.open.pop_if(|(open, _)| *open >= depth).is_some() {}
        if depth <= Depth::Heading(Level::Item) {
            (self.is_in_failure, self.is_in_hunk) = (false, false);
        }
    }

    fn is_within(&self, level: Level) -> bool {
        let wanted = Depth::Heading(level);
        self.open.iter().rev().find(|it| it.0 <= wanted).is_some_and(|it| it.0 == wanted)
    }
}

/// A diagnostic's identity includes its heading, which is often its file.
fn diagnostic(row: usize, line_end: usize, outline: &Outline) -> Finding {
    let Segment { start, owner, .. } = outline.rows[row];
    let line = &outline.text[start as usize..line_end];
    let (mut identity, mut family) = (FxHasher::default(), FxHasher::default());
    identity.write(owner.map_or(&[], |owner| outline.bytes(owner as usize)));
    identity.write(line);
    signal::hash_family(line, &mut family);
    let text = String::from_utf8_lossy(line);
    let is_warning =
        text.contains(": note: ") || signal::severity(&text) == Some(Severity::Warning);
    let severity = if is_warning { Severity::Warning } else { Severity::Report };
    Finding { row, severity, identity: identity.finish(), family: family.finish(), is_block: true }
}

/// How much of `text` the next row takes. It ends after a comma or a space if one is near.
fn row_length(text: &[u8]) -> usize {
    if text.len() <= LONGEST_ROW {
        return text.len();
    }
    let (least, most) = (LONGEST_ROW / 4, LONGEST_ROW / 2);
    let last = |wanted: fn(u8) -> bool| (least..most).rfind(|&at| wanted(text[at]));
    let after_mark =
        last(|byte| byte == b',').or_else(|| last(|byte| byte == b' ')).map(|at| at + 1);
    after_mark.or_else(|| last(|byte| !matches!(byte, 0x80..=0xbf))).unwrap_or(most)
}
