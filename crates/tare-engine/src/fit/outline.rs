//! Held text as rows, each of which knows the heading that it stands under.

use std::ops::Range;

use crate::render::Gap;
use crate::signal::Severity;

/// A line, or a part of one that is long or holds several blocks.
#[derive(Clone, Copy)]
pub(super) struct Segment {
    pub start: u32,
    pub end: u32,
    /// The nearest row that must be shown for this one to be read right.
    pub owner: Option<u32>,
    pub kind: Kind,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Kind {
    Plain,
    /// A heading that says what the output covers, such as a file in a diff.
    Landmark,
    /// The heading of a step in a CI job.
    Step,
    /// Part of a failure or a diagnostic, which speaks for it.
    Detail,
    /// A detail without which its failure or diagnostic says nothing.
    Essential,
    /// A file's text.
    Quoted,
    /// It stands for rows that are gone. Its `start` is an index into the gaps.
    Gone,
}

/// A row that says something about a failure.
#[derive(Clone, Copy)]
pub(super) struct Finding {
    pub row: usize,
    pub severity: Severity,
    /// Equal for two reports of one error.
    pub identity: u64,
    /// Equal for errors that differ only in their particulars.
    pub family: u64,
    /// The rows that it owns are its details.
    pub is_block: bool,
}

/// Where the note of a group of folded failures goes.
#[derive(Clone, Copy)]
pub(super) struct FoldNote {
    pub before_row: usize,
    pub owner: Option<u32>,
    pub group: usize,
}

#[derive(Default)]
pub(super) struct Outline {
    pub text: Vec<u8>,
    pub rows: Vec<Segment>,
    pub findings: Vec<Finding>,
    pub notes: Vec<FoldNote>,
    gaps: Vec<Gap>,
}

impl Outline {
    pub fn bytes(&self, row: usize) -> &[u8] {
        match self.rows[row] {
            Segment { kind: Kind::Gone, .. } => &[],
            Segment { start, end, .. } => &self.text[start as usize..end as usize],
        }
    }

    pub fn ends_line(&self, row: usize) -> bool {
        self.bytes(row).ends_with(b"\n")
    }

    /// The rows that `row` stands under, nearest first.
    pub fn owners(&self, row: usize) -> impl Iterator<Item = usize> {
        let owner = |row: &usize| self.rows[*row].owner.map(|owner| owner as usize);
        std::iter::successors(owner(&row), owner)
    }

    pub fn has_gaps(&self) -> bool {
        !self.gaps.is_empty()
    }

    /// The rows that `row` owns, directly or not.
    pub fn block(&self, row: usize) -> Range<usize> {
        let is_inside = |inner: &&Segment| inner.owner.is_some_and(|owner| owner as usize >= row);
        row + 1..row + 1 + self.rows[row + 1..].iter().take_while(is_inside).count()
    }

    /// What is lost if `rows` are left out.
    pub fn gap(&self, rows: Range<usize>) -> Gap {
        let mut gap = Gap::default();
        for (at, row) in rows.clone().zip(&self.rows[rows]) {
            let part = match row.kind {
                Kind::Gone => self.gaps[row.start as usize],
                _ => Gap { lines: self.ends_line(at).into(), bytes: (row.end - row.start).into() },
            };
            gap.lines += part.lines;
            gap.bytes += part.bytes;
        }
        gap
    }

    /// Drops the rows that are not kept, and returns the new index of each old row. The owners of
    /// a row that is kept must be kept too.
    pub fn retain(&mut self, is_kept: &[bool]) -> Vec<u32> {
        let mut new = Self::default();
        let mut moved: Vec<u32> = Vec::with_capacity(self.rows.len() + 1);
        for run in is_kept.chunk_by(|a, b| a == b) {
            let rows = moved.len()..moved.len() + run.len();
            if !run[0] {
                let next_owner = self.rows.get(rows.end).and_then(|next| next.owner);
                let owner = next_owner.map(|owner| moved[owner as usize]);
                moved.resize(rows.end, new.rows.len() as u32);
                let start = new.gaps.len() as u32;
                new.rows.push(Segment { start, end: start, owner, kind: Kind::Gone });
                new.gaps.push(self.gap(rows));
                continue;
            }
            for at in rows {
                let (row, start) = (self.rows[at], new.text.len() as u32);
                new.text.extend(self.bytes(at));
                moved.push(new.rows.len() as u32);
                let owner = row.owner.map(|owner| moved[owner as usize]);
                new.rows.push(Segment { start, end: new.text.len() as u32, owner, ..row });
            }
        }
        moved.push(new.rows.len() as u32);
        self.findings.retain(|finding| is_kept[finding.row]);
        self.findings.iter_mut().for_each(|finding| finding.row = moved[finding.row] as usize);
        self.notes.retain(|note| note.owner.is_none_or(|owner| is_kept[owner as usize]));
        for note in &mut self.notes {
            note.before_row = moved[note.before_row] as usize;
            note.owner = note.owner.map(|owner| moved[owner as usize]);
        }
        // The old buffers are kept, since they will fill again.
        self.text.clear();
        self.text.extend(new.text);
        self.rows.clear();
        self.rows.extend(new.rows);
        self.gaps = new.gaps;
        moved
    }
}
