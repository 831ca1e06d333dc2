//! Finds the stretches of a view that repeat earlier text, and are worth a note.

use std::collections::BTreeMap;
use std::ops::{Range, RangeInclusive};

use super::index::Index;
use super::listing::Listing;
use super::naming::{self, CallName};
use crate::render::{self, Place, Reference};
use crate::signal;
use crate::tokens::estimate_tokens;

/// How many earlier copies of a line are tried. It bounds the time that repetitive text takes.
const MOST_PLACES: usize = 32;
/// What a note must save, since it also sends the reader elsewhere.
const LEAST_GAIN_TOKENS: usize = 20;
/// What it must save to point anywhere but to the text that most of the view repeats.
const LEAST_OTHER_GAIN_TOKENS: usize = 100;
/// Fewer lines that stand at other numbers may be a like passage, and not the same one moved.
const LEAST_MOVED_LINES: usize = 8;
/// A file that shares so many lines in a row with another is a copy or a version of it.
const LEAST_COPIED_LINES: usize = 25;
/// No note is shorter than this.
const LEAST_BYTES: usize = 64;
/// A stretch of more rows is judged only once, for the same reason as `MOST_PLACES`.
const RETRIED_ROWS: usize = 32;
/// A last line up to this long stays: it is the verdict, or shows where the text ends.
const LAST_WORDS_BYTES: usize = 200;

pub(super) struct Repeat<'a> {
    pub lines: Range<usize>,
    pub reference: Reference<'a>,
    /// The earlier text that they repeat.
    pub text: usize,
    /// The tokens that the note saves.
    gain: usize,
}

/// Rows of the view that equal as many rows of an earlier text.
#[derive(Clone, Copy)]
struct Stretch {
    start: usize,
    length: usize,
    text: usize,
    text_start: usize,
}

struct Search<'s, 'a> {
    view: &'s Listing<'s>,
    call: usize,
    /// The row that says why the command failed.
    reason: Option<usize>,
    /// The earlier text that is preferred, once one is.
    main_text: Option<usize>,
    index: &'s Index<'a>,
    calls: &'s [CallName<'a>],
}

/// The repeats in `view`, the result of call number `call`, in order.
pub(super) fn find<'a>(
    view: &Listing,
    call: usize,
    has_failed: bool,
    index: &Index<'a>,
    calls: &[CallName<'a>],
) -> Vec<Repeat<'a>> {
    let is_error = |&row: &usize| signal::error_marks(view.line(row)).next().is_some();
    let reason = (0..view.rows.len()).filter(|_| has_failed).find(is_error);
    let search = Search { view, call, reason, main_text: None, index, calls };
    let repeats = search.repeats();
    let mut gains = BTreeMap::<usize, usize>::new();
    repeats.iter().for_each(|repeat| *gains.entry(repeat.text).or_default() += repeat.gain);
    if gains.len() <= 1 {
        return repeats;
    }
    // Notes are easiest to follow where they all lead to one place.
    let main_text = gains.into_iter().max_by_key(|(_, gain)| *gain).map(|(text, _)| text);
    Search { main_text, ..search }.repeats()
}

impl<'a> Search<'_, 'a> {
    fn repeats(&self) -> Vec<Repeat<'a>> {
        let (mut repeats, mut row, mut floor) = (Vec::new(), 0, 0);
        while row < self.view.rows.len() {
            let places = self.index.places(self.view.rows[row]).take(MOST_PLACES);
            let stretches: Vec<_> = places.filter_map(|at| self.stretch(row, floor, at)).collect();
            let judged = stretches.iter().filter_map(|&stretch| self.judge(stretch));
            // Of equals the first wins, which is the newest and so the nearest.
            let best = judged.reduce(|best, next| if next.0 > best.0 { next } else { best });
            let longest = stretches.iter().max_by_key(|stretch| stretch.length);
            if let Some((_, repeat)) = best {
                floor = repeat.lines.end + usize::from(repeat.reference.place == Place::Between);
                repeats.push(repeat);
            } else if let Some(longest) = longest.filter(|stretch| stretch.length > RETRIED_ROWS) {
                floor = longest.start + longest.length;
            }
            row = floor.max(row + 1);
        }
        repeats
    }

    /// The stretch through `row` and an earlier text's row. It starts no earlier than `floor`.
    fn stretch(&self, row: usize, floor: usize, (text, at): (usize, usize)) -> Option<Stretch> {
        let earlier = &self.index.texts[text];
        // Of its own call, only the input comes before a result.
        if earlier.call > self.call || (earlier.call == self.call && earlier.field.is_none()) {
            return None;
        }
        let backwards = (floor..=row).rev().zip((0..=at).rev());
        let before = self.equal_rows(&earlier.listing, backwards).checked_sub(1)?;
        let (start, text_start) = (row - before, at - before);
        let forwards = (start..self.view.rows.len()).zip(text_start..earlier.listing.rows.len());
        let length = self.equal_rows(&earlier.listing, forwards);
        Some(Stretch { start, length, text, text_start })
    }

    /// How many of the pairs of rows are equal. Their numbers may differ only where both count on
    /// without a gap, so that a note's first and last number give all the others.
    fn equal_rows(&self, earlier: &Listing, pairs: impl Iterator<Item = (usize, usize)>) -> usize {
        let view = self.view;
        let (mut is_verbatim, mut counts_on) = (true, true);
        let mut first = None;
        let is_equal = |&(here, there): &(usize, usize)| {
            let (first_here, first_there) = *first.get_or_insert((here, there));
            is_verbatim &= view.line(here) == earlier.line(there);
            counts_on &=
                is_in_step(view, first_here, here) && is_in_step(earlier, first_there, there);
            (is_verbatim || counts_on)
                && view.body(here) == earlier.body(there)
                && (!view.rows[here].is_match || is_verbatim)
                && !view.is_note(here)
                && self.reason != Some(here)
        };
        pairs.take_while(is_equal).count()
    }

    /// The note for `stretch`, if it is worth having, and by how many tokens.
    fn judge(&self, stretch: Stretch) -> Option<(usize, Repeat<'a>)> {
        if self.view.span(stretch.start..stretch.start + stretch.length).len() < LEAST_BYTES {
            return None;
        }
        let earlier = &self.index.texts[stretch.text];
        let (lines, place) = self.locate(stretch)?;
        let is_copy = matches!(place, Place::Numbered(_)) && lines.len() >= LEAST_COPIED_LINES;
        if !is_copy && !self.calls[self.call].is_akin_to(&self.calls[earlier.call], earlier.field) {
            return None;
        }
        let reference = Reference {
            count: lines.len(),
            numbers: numbers(self.view, lines.clone()),
            place,
            source: naming::source(self.calls, self.call, earlier.call, earlier.field),
        };
        let note = estimate_tokens(render::reference_note(&reference, None).as_bytes());
        let gain = estimate_tokens(self.view.span(lines.clone()).as_bytes()).checked_sub(note)?;
        let is_other = self.main_text.is_some_and(|text| text != stretch.text);
        let margin =
            gain.checked_sub(if is_other { LEAST_OTHER_GAIN_TOKENS } else { LEAST_GAIN_TOKENS })?;
        Some((margin, Repeat { lines, reference, text: stretch.text, gain }))
    }

    /// The rows that can go, and how a reader finds them in the earlier text.
    fn locate(&self, stretch: Stretch) -> Option<(Range<usize>, Place)> {
        let Stretch { start, length, text, text_start } = stretch;
        let earlier = &self.index.texts[text];
        let last = self.view.rows.len() - 1;
        let keeps_last = self.view.line(last).len() <= LAST_WORDS_BYTES;
        let hidden = length - usize::from(keeps_last && start + length > last);
        if earlier.field.is_none()
            && self.calls[earlier.call].shows_one_file()
            && (start..start + hidden).all(|row| is_in_step(self.view, start, row))
            && let Some(numbers) = numbers(&earlier.listing, text_start..text_start + hidden)
        {
            let has_moved = self.view.rows[start].number.is_some_and(|it| it != *numbers.start());
            return (!has_moved || hidden >= LEAST_MOVED_LINES)
                .then_some((start..start + hidden, Place::Numbered(numbers)));
        }
        let is_only_text =
            |text: &&super::Text| text.call == earlier.call && text.field == earlier.field;
        if hidden == earlier.listing.rows.len()
            && self.index.texts.iter().filter(is_only_text).count() == 1
        {
            return Some((start..start + hidden, Place::Whole));
        }
        // A model cannot count lines, so two that bound the stretch and occur only once stay.
        let is_landmark = |&at: &usize| self.index.is_landmark(text, text_start + at, MOST_PLACES);
        let first = (0..length).find(is_landmark)?;
        let end = (first + 2..length).rfind(is_landmark)?;
        Some((start + first + 1..start + end, Place::Between))
    }
}

/// Whether the two rows' numbers are as far apart as the rows, or neither has one.
fn is_in_step(listing: &Listing, first: usize, row: usize) -> bool {
    let offset = |row: usize| listing.rows[row].number.map(|it| i64::from(it) - row as i64);
    offset(first) == offset(row)
}

/// The line numbers of `rows`, if they run on without a gap.
fn numbers(listing: &Listing, rows: Range<usize>) -> Option<RangeInclusive<u32>> {
    let (first, last) = (rows.start, rows.clone().next_back()?);
    let numbers = listing.rows[first].number?..=listing.rows[last].number?;
    rows.into_iter().all(|row| is_in_step(listing, first, row)).then_some(numbers)
}
