//! A set of rows and what it costs. A row is never taken without its owners.

use std::ops::Range;

use super::outline::{Kind, Outline};
use crate::render::FoldedFailures;

/// The most that a gap's note takes, and that the first one adds.
const GAP_BYTES: usize = 26;
const FIRST_GAP_BYTES: usize = 130;
/// What the marks around a gap inside a line add.
const ELLIPSIS_BYTES: usize = 7;
/// What the note that counts an error's copies takes.
const ALIKE_NOTE_BYTES: usize = 40;

#[derive(Clone)]
pub(super) struct Selection<'o> {
    outline: &'o Outline,
    groups: &'o [FoldedFailures],
    pub is_taken: Vec<bool>,
    /// For each fold note that is taken, the bytes that its names may have.
    pub name_bytes: Vec<Option<usize>>,
    /// The rows after which their copies are counted.
    pub counted: Vec<usize>,
    used: usize,
}

impl<'o> Selection<'o> {
    /// Starts with the first `sent` rows, which have gone out already and cost nothing.
    pub fn new(outline: &'o Outline, groups: &'o [FoldedFailures], sent: usize) -> Self {
        let mut is_taken = vec![false; outline.rows.len()];
        is_taken[..sent].fill(true);
        let name_bytes = vec![None; outline.notes.len()];
        let used = GAP_BYTES + FIRST_GAP_BYTES;
        Self { outline, groups, is_taken, name_bytes, counted: Vec::new(), used }
    }

    pub fn take_everything(&mut self) {
        let rows = self.is_taken.iter_mut().zip(&self.outline.rows);
        rows.for_each(|(is_taken, row)| *is_taken = row.kind != Kind::Gone);
        self.name_bytes.fill(Some(usize::MAX));
    }

    pub fn used(&self) -> usize {
        self.used
    }

    /// Takes all of `rows` if the total then stays within `limit`, and otherwise none.
    pub fn take(&mut self, rows: impl IntoIterator<Item = usize>, limit: usize) -> bool {
        let before = self.used;
        let mut added = Vec::new();
        for row in rows.into_iter().filter(|&row| self.outline.rows[row].kind != Kind::Gone) {
            let mut next = Some(row);
            while let Some(row) = next.filter(|&row| !self.is_taken[row]) {
                self.add(row);
                added.push(row);
                next = self.outline.rows[row].owner.map(|owner| owner as usize);
            }
        }
        let fits = self.used <= limit.max(before);
        if !fits {
            added.into_iter().for_each(|row| self.is_taken[row] = false);
            self.used = before;
        }
        fits
    }

    /// Takes rows in order, up to the first that does not fit or is gone.
    pub fn take_while(&mut self, rows: impl Iterator<Item = usize>, limit: usize) {
        for row in rows {
            if self.outline.rows[row].kind == Kind::Gone || !self.take([row], limit) {
                break;
            }
        }
    }

    /// Takes a block from both ends, so that what is left out is its middle.
    pub fn take_ends(&mut self, rows: Range<usize>, limit: usize) {
        self.take_while(rows.clone(), self.used.midpoint(limit));
        self.take_while(rows.clone().rev(), limit);
        self.take_while(rows, limit);
    }

    /// Takes a fold note with up to `name_bytes` of names, or gives one that is taken more names.
    pub fn take_note(&mut self, note: usize, name_bytes: usize, limit: usize) -> bool {
        let group = &self.groups[self.outline.notes[note].group];
        let cost = |bytes| group.note(bytes).len();
        let more = cost(name_bytes).saturating_sub(self.name_bytes[note].map_or(0, cost));
        let owner = self.outline.notes[note].owner.map(|owner| owner as usize);
        let fits = more == 0 || self.used + more <= limit && self.take(owner, limit - more);
        if fits {
            self.used += more;
            self.name_bytes[note] = self.name_bytes[note].max(Some(name_bytes));
        }
        fits
    }

    /// Reserves the note that counts the copies of the error in `row`.
    pub fn count_copies(&mut self, row: usize, limit: usize) {
        if self.used + ALIKE_NOTE_BYTES <= limit {
            self.used += ALIKE_NOTE_BYTES;
            self.counted.push(row);
        }
    }

    /// Takes each gap of at most `bytes` that fits.
    pub fn close_gaps(&mut self, bytes: u64, limit: usize) {
        let mut start = 0;
        while let Some(&is_taken) = self.is_taken.get(start) {
            let length = self.is_taken[start..].iter().take_while(|&&it| it == is_taken).count();
            let gap = start..start + length;
            if !is_taken && length as u64 <= bytes && self.outline.gap(gap.clone()).bytes <= bytes {
                self.take(gap, limit);
            }
            start += length;
        }
    }

    fn add(&mut self, row: usize) {
        let is_after_gap = row > 0 && !self.is_taken[row - 1];
        let is_before_gap = self.is_taken.get(row + 1) == Some(&false);
        self.is_taken[row] = true;
        self.used += self.outline.bytes(row).len();
        match (is_after_gap, is_before_gap) {
            (true, true) => self.used += GAP_BYTES,
            (false, false) => self.used = self.used.saturating_sub(GAP_BYTES),
            _ => {}
        }
        let starts_mid_line = is_after_gap && !self.outline.ends_line(row - 1);
        if starts_mid_line || is_before_gap && !self.outline.ends_line(row) {
            self.used += ELLIPSIS_BYTES;
        }
    }
}
