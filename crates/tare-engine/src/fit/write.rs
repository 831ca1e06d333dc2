//! Writes the selected rows in their order, with a note in each gap.

use rustc_hash::FxHashMap;

use super::errors::Errors;
use super::outline::{Finding, Kind, Outline};
use super::selection::Selection;
use crate::render::{ELLIPSIS, ErrorsLeftOut, FoldedFailures, alike_note};

pub(super) struct Writer<'w> {
    pub outline: &'w Outline,
    pub errors: &'w Errors,
    pub groups: &'w [FoldedFailures],
    /// For the first gap's note, unless an earlier gap gave it.
    pub handle: Option<&'w str>,
    /// The rows that have gone out already.
    pub sent: usize,
    /// What went out before ended inside a line.
    pub starts_mid_line: bool,
}

impl Writer<'_> {
    pub fn write(&self, selection: &Selection) -> Vec<u8> {
        let (outline, is_taken) = (self.outline, &selection.is_taken);
        let mut first_gap =
            Some((self.handle, self.errors.left_out(shown_findings(outline, is_taken))));
        let copies = self.hidden_copies(selection);
        let mut notes = outline.notes.iter().zip(&selection.name_bytes).peekable();
        let mut out = Vec::new();
        let mut gap_start = None;
        let mut owed_copies = None;
        for row in self.sent..=outline.rows.len() {
            while let Some((note, name_bytes)) = notes.next_if(|(note, _)| note.before_row <= row) {
                let text = name_bytes.map(|bytes| self.groups[note.group].note(bytes));
                self.write_note(&text.unwrap_or_default(), gap_start.is_some(), &mut out);
            }
            if is_taken.get(row) == Some(&false) {
                gap_start.get_or_insert(row);
                continue;
            }
            if let Some(start) = gap_start.take() {
                let (handle, left_out) =
                    first_gap.take().unwrap_or((None, ErrorsLeftOut::default()));
                self.write_note(&outline.gap(start..row).note(handle, left_out), true, &mut out);
                if row < outline.rows.len()
                    && !outline.bytes(row - 1).is_empty()
                    && !outline.ends_line(row - 1)
                {
                    out.extend(ELLIPSIS.bytes());
                }
            }
            if row < outline.rows.len() {
                out.extend(outline.bytes(row));
                owed_copies = copies.get(&row).or(owed_copies);
                if let Some(count) = owed_copies.take_if(|_| outline.ends_line(row)) {
                    out.extend(alike_note(*count).bytes());
                }
            }
        }
        out
    }

    fn write_note(&self, note: &str, is_in_gap: bool, out: &mut Vec<u8>) {
        if note.is_empty() {
            return;
        }
        if out.last().map_or(self.starts_mid_line, |&byte| byte != b'\n') {
            out.extend(if is_in_gap { ELLIPSIS } else { "" }.bytes());
            out.push(b'\n');
        }
        out.extend(note.bytes());
    }

    /// For each row whose copies are counted, how many of its family are not shown.
    fn hidden_copies(&self, selection: &Selection) -> FxHashMap<usize, u64> {
        let mut shown = FxHashMap::<u64, u64>::default();
        for finding in shown_findings(self.outline, &selection.is_taken) {
            *shown.entry(finding.family).or_default() += 1;
        }
        let counted = shown_findings(self.outline, &selection.is_taken)
            .filter(|it| selection.counted.contains(&it.row));
        let hidden = counted
            .map(|it| (it.row, self.errors.family_size(it).saturating_sub(shown[&it.family])));
        hidden.filter(|(_, count)| *count > 0).collect()
    }
}

/// A failure counts as shown only with its error, and not by its title alone.
pub(super) fn shown_findings<'o>(
    outline: &'o Outline,
    is_taken: &'o [bool],
) -> impl Iterator<Item = &'o Finding> {
    let is_missing = move |row: usize| !is_taken[row] && outline.rows[row].kind == Kind::Essential;
    outline.findings.iter().filter(move |it| {
        is_taken[it.row] && !(it.is_block && outline.block(it.row).any(is_missing))
    })
}
