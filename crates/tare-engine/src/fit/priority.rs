//! Decides what is shown when not everything fits, most useful first.
//!
//! Shares are in percent of the room.

use std::ops::Range;

use super::errors::Errors;
use super::outline::{Finding, Kind, Outline};
use super::ranking::{Ranked, Ranking, one_of_each};
use super::selection::Selection;
use crate::signal::{self, Severity};

const FIRST_LINES: usize = 3;
const LAST_LINES: usize = 5;
const OUTCOMES: usize = 12;
/// When the errors cannot all fit, one of each family may take this much before the lead-up.
const FAMILIES: usize = 50;
/// The lines just before a failed step's end, which explain it when no error does.
const LEAD_UP: usize = 22;
const ONE_BLOCK: usize = 20;
const HINTS_IN_FAILURE: usize = 15;
const HINTS_IN_SUCCESS: usize = 6;
const LANDMARKS: usize = 25;
/// So few of a family are not worth a note of their own.
const FEW_COPIES: u64 = 3;
/// A gap this short spares little more than its note costs.
const SHORT_GAP_BYTES: u64 = 120;
/// The lead-up is shared among at most this many failed steps.
const MOST_EXITS: usize = 4;
/// How far around an error its place and its context are looked for, in rows.
const ROWS_BEFORE: usize = 3;
const ROWS_AFTER: usize = 8;

pub(super) struct Room {
    pub bytes: usize,
    /// Of those, the most for what is neither an error nor its details.
    pub filler: usize,
    pub has_failed: bool,
    /// No text follows. Otherwise the last row is needed whatever it costs, for its open headings.
    pub is_final: bool,
    /// Errors have gone out at a pause, so the first rows may be the rest of one.
    pub follows_errors: bool,
}

struct Chooser<'s, 'o> {
    selection: &'s mut Selection<'o>,
    outline: &'o Outline,
    errors: &'o Errors,
    room: usize,
    /// The rows where failed steps end, in order.
    exits: Vec<usize>,
    has_failed: bool,
}

pub(super) fn choose<'o>(
    selection: &mut Selection<'o>,
    outline: &'o Outline,
    errors: &'o Errors,
    room: &Room,
) {
    let Ranking { exits, outcomes, errors: reasons, logged, failed_tests, hints } =
        Ranking::new(outline, errors, room.is_final);
    let has_failed = room.has_failed || !exits.is_empty();
    let mut chooser = Chooser { selection, outline, errors, room: room.bytes, exits, has_failed };

    chooser.take_frame(&outcomes, room);
    chooser.take_errors(&reasons, &failed_tests);
    if !has_failed {
        chooser.take_each(&logged, room.bytes);
    }
    chooser.take_names(0, room.bytes);
    chooser.take_details(one_of_each(&reasons), chooser.half_the_rest());
    chooser.take_each(
        one_of_each(&logged),
        chooser.share(HINTS_IN_FAILURE).min(chooser.half_the_rest()),
    );

    chooser.room = room.bytes.min(chooser.selection.used().saturating_add(room.filler));
    chooser.share_out_names(chooser.half_the_rest());
    chooser.take_each(&failed_tests, chooser.half_the_rest());
    chooser.take_details(&reasons, chooser.half_the_rest());
    chooser.take_each(&logged, chooser.half_the_rest());
    chooser.take_details(one_of_each(&logged), chooser.share(HINTS_IN_SUCCESS));
    chooser.share_out_names(chooser.half_the_rest());
    chooser.take_hints(hints);
    chooser.fill();
}

impl Chooser<'_, '_> {
    /// The limit for a step that may take `percent` of the room.
    fn share(&self, percent: usize) -> usize {
        self.share_within(percent, usize::MAX)
    }

    fn share_within(&self, percent: usize, most: usize) -> usize {
        self.room.min(self.selection.used() + most.min(self.room / 100 * percent))
    }

    fn half_the_rest(&self) -> usize {
        self.room.min(self.selection.used().midpoint(self.room))
    }

    /// Takes the first and last lines, and the lines that give an outcome.
    fn take_frame(&mut self, outcomes: &[Ranked], room: &Room) {
        let (end, filler) = (self.outline.rows.len(), room.filler);
        self.selection.take(end.checked_sub(1), if room.is_final { self.room } else { usize::MAX });
        if room.follows_errors {
            self.selection.take_while(0..end.min(ROWS_BEFORE), self.room);
        }
        let is_telling = |(nth, it): &&Ranked| *nth < 2 || it.severity != Severity::PassingTotals;
        let outcomes: Vec<_> = outcomes.iter().filter(is_telling).copied().collect();
        self.take_each(&outcomes, self.share(OUTCOMES));
        self.selection.take_while((0..end).rev(), self.share_within(LAST_LINES, filler));
        self.selection.take_while(0..end, self.share_within(FIRST_LINES, filler / 4));
    }

    /// Takes every distinct error. If they cannot all fit, a share is kept for what explains them.
    fn take_errors(&mut self, errors: &[Ranked], failed_tests: &[Ranked]) {
        if !self.exits.is_empty() {
            self.take_lead_up(self.share(LEAD_UP));
        }
        let before = self.selection.clone();
        if !self.take_each(errors, self.room) {
            *self.selection = before;
            self.take_each(one_of_each(errors), self.share(FAMILIES));
            self.take_details(one_of_each(errors), self.share(ONE_BLOCK / 2));
            self.take_each(failed_tests, self.share(LAST_LINES));
            self.take_each(errors, self.room);
        } else if self.has_failed {
            self.take_lead_up(self.share(LEAD_UP / 2).min(self.half_the_rest()));
        }
    }

    /// Takes warnings, and after a failure other words of trouble. A success gets its headings.
    fn take_hints(&mut self, mut hints: Vec<Ranked>) {
        hints.retain(|(nth, it)| {
            it.is_block || *nth == 0 && (self.has_failed || it.severity == Severity::Warning)
        });
        self.take_each(
            &hints,
            self.share(if self.has_failed { HINTS_IN_FAILURE } else { HINTS_IN_SUCCESS }),
        );
        if !self.has_failed {
            let rows = &self.outline.rows;
            let landmarks = (0..rows.len())
                .filter(|&row| matches!(rows[row].kind, Kind::Landmark | Kind::Step));
            self.selection.take(landmarks, self.share(LANDMARKS));
        }
    }

    /// Takes each finding with its place, and says whether all of them fitted.
    fn take_each(&mut self, findings: &[Ranked], limit: usize) -> bool {
        /// After so many that do not fit, the room is taken to be full.
        const MOST_MISSES: usize = 16;
        let mut misses = 0;
        for &(nth, finding) in findings {
            if !self.selection.take(self.essentials(finding), limit) {
                misses += 1;
                if misses == MOST_MISSES {
                    break;
                }
                continue;
            }
            let notes = &self.outline.notes;
            let next = notes.partition_point(|note| note.before_row <= finding.row);
            if finding.is_block
                && notes.get(next).is_some_and(|it| it.owner == Some(finding.row as u32))
            {
                self.selection.take_note(next, 0, self.room);
            } else if nth == 0
                && finding.severity >= Severity::Report
                && finding.severity != Severity::FailedTest
                && self.errors.family_size(finding) > FEW_COPIES
            {
                self.selection.count_copies(finding.row, limit);
            }
        }
        misses == 0
    }

    /// The rows that give a finding's message and its place.
    fn essentials(&self, finding: &Finding) -> Vec<usize> {
        let (outline, row) = (self.outline, finding.row);
        let mut rows = vec![row];
        let line_end = (row..outline.rows.len())
            .find(|&at| outline.ends_line(at) || !finding.is_block && at > row);
        rows.extend(line_end);
        if finding.is_block {
            rows.extend(outline.block(row).filter(|&at| outline.rows[at].kind == Kind::Essential));
            return rows;
        }
        let text = |at: usize| String::from_utf8_lossy(outline.bytes(at));
        let has_place = |&at: &usize| signal::places(&text(at)).next().is_some();
        let Range { start, end } = self.context(finding);
        if text(row).trim_ascii_end().ends_with(':') {
            rows.extend((row + 1..end).take(1));
        }
        if finding.severity == Severity::Error && !has_place(&row) {
            let above = || (start..row).rev().find(has_place);
            let is_below_trace =
                row > 0 && outline.bytes(row - 1).starts_with(b"  ") && !text(row).starts_with(' ');
            let below = || (row + 1..end).find(has_place);
            rows.extend(if is_below_trace {
                above().or_else(below)
            } else {
                below().or_else(above)
            });
        }
        rows
    }

    /// The rows around a finding that explain it.
    fn context(&self, finding: &Finding) -> Range<usize> {
        let row = finding.row;
        match finding.severity {
            _ if finding.is_block => self.outline.block(row),
            Severity::Logged => row..self.outline.block(row).end.min(row + ROWS_AFTER),
            _ => row.saturating_sub(ROWS_BEFORE)..self.outline.rows.len().min(row + 1 + ROWS_AFTER),
        }
    }

    fn take_details(&mut self, findings: &[Ranked], limit: usize) {
        for (_, finding) in findings {
            if !self.selection.is_taken[finding.row] {
                continue;
            }
            let (rows, limit) = (self.context(finding), limit.min(self.share(ONE_BLOCK)));
            if finding.is_block {
                // Scraps of a report cost more in notes than they tell.
                if !self.selection.take(rows.clone(), limit) && limit == self.share(ONE_BLOCK) {
                    self.selection.take_ends(rows, limit);
                }
            } else {
                self.selection.take_while(finding.row..rows.end, limit);
                self.selection.take_while((rows.start..finding.row).rev(), limit);
            }
        }
    }

    /// Takes the notes whose failure is shown, each with up to `bytes` of names.
    fn take_names(&mut self, bytes: usize, limit: usize) -> bool {
        let mut fits = true;
        for (at, note) in self.outline.notes.iter().enumerate() {
            let owner = note.owner.map(|owner| owner as usize);
            let is_orphan = owner.is_some_and(|row| {
                !self.selection.is_taken[row] && self.outline.rows[row].kind == Kind::Essential
            });
            fits &= is_orphan || self.selection.take_note(at, bytes, limit);
        }
        fits
    }

    /// Gives every note the same room for names, as much as fits.
    fn share_out_names(&mut self, limit: usize) {
        let mut bytes = 64;
        while self.take_names(bytes, limit) && bytes < limit {
            bytes += bytes / 2;
        }
    }

    /// Takes the lines above each failed step's end, or else above the output's.
    fn take_lead_up(&mut self, limit: usize) {
        let mut ends: Vec<usize> = self.exits.iter().rev().take(MOST_EXITS).copied().collect();
        if ends.is_empty() {
            ends.push(self.outline.rows.len());
        }
        for (done, &end) in ends.iter().enumerate() {
            let used = self.selection.used();
            let share = limit.saturating_sub(used) / (ends.len() - done);
            self.selection.take_while((0..end).rev(), used + share);
        }
    }

    /// Spends what is left on the start and the end. After a failure the end tells more.
    fn fill(&mut self) {
        self.selection.close_gaps(SHORT_GAP_BYTES, self.half_the_rest());
        let (used, end) = (self.selection.used(), self.outline.rows.len());
        let start_share = self.room.saturating_sub(used) / if self.has_failed { 6 } else { 2 };
        self.selection.take_while(0..end, used + start_share);
        if self.has_failed {
            self.take_lead_up(self.room);
        }
        self.selection.take_while((0..end).rev(), self.room);
        self.selection.take_while(0..end, self.room);
        self.selection.close_gaps(SHORT_GAP_BYTES, self.selection.used());
    }
}
