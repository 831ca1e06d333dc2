//! Holds a view within the agent's output cap: its start, its errors and its end.
//!
//! The agent would cut it anyway, but blindly and with no way back.

use memchr::{memchr, memchr_iter, memrchr};

use crate::budget::Budget;
use crate::render::{END_OF_FLOOD, Renderer, start_line};
use crate::signal;
use crate::tokens::{estimate_tokens, sample_tokens};

/// Shares of the cap, in percent. The ending gets whatever is left, and at least `ENDING`.
const START: usize = 47;
const ERRORS: usize = 10;
const ENDING: usize = 25;
/// A pause always shows this much of what came before it.
const PAUSE_BYTES: usize = 1000;
/// A command that is still printing waits for no answer, so a line or two show where it is.
const PROGRESS_BYTES: usize = 160;
/// Room for the notes themselves.
const NOTE_BYTES: usize = 200;
/// A smaller cut is not worth its note.
const LEAST_CUT_TOKENS: usize = 100;
const LONGEST_ERROR: usize = 500;
const LONGEST_HEADING: usize = 200;
const MOST_HEADINGS: usize = 12;

pub(crate) struct Flood {
    pub budget: Budget,
    is_mid_line: bool,
    /// The newest text past the start's share. Its front is shed as it grows.
    withheld: Vec<u8>,
    errors: Vec<u8>,
    /// The shed lines that the withheld text stands under, such as a file's name above its matches.
    headings: Vec<u8>,
    cut_lines: u64,
    cut_bytes: u64,
}

impl Flood {
    pub fn new(cap: usize) -> Self {
        let (withheld, errors, headings) = (Vec::new(), Vec::new(), Vec::new());
        Self {
            budget: Budget::new(cap),
            is_mid_line: false,
            withheld,
            errors,
            headings,
            cut_lines: 0,
            cut_bytes: 0,
        }
    }

    pub fn is_holding(&self) -> bool {
        !self.withheld.is_empty()
    }

    pub fn withheld_bytes(&self) -> usize {
        self.withheld.len()
    }

    /// Lowers the cap so that `view` costs fewer tokens than the ends of `raw` that the agent would
    /// have kept. A view is denser than raw text, so the same number of bytes could cost more.
    pub fn stay_below(&mut self, raw: &[u8], view: &[u8]) {
        if raw.len() > self.budget.cap() && !view.is_empty() {
            let half = self.budget.cap() / 2;
            let ends = estimate_tokens(&raw[..half]) + estimate_tokens(&raw[raw.len() - half..]);
            self.budget.lower_cap(view.len() * (ends * 9 / 10) / estimate_tokens(view).max(1));
        }
    }

    /// Passes on what fits in the start's share, and withholds the rest.
    pub fn pass(&mut self, text: &[u8], out: &mut Vec<u8>) {
        let room = if self.is_holding() {
            0
        } else {
            self.budget.share(START).saturating_sub(self.budget.shown())
        };
        let (start, rest) = text.split_at(boundary_before(text, room));
        self.show(start, out);
        self.withheld.extend(rest);
        if self.withheld.len() / 2 > self.budget.cap() {
            self.shed(self.budget.cap());
        }
    }

    /// Shows the latest text while the command runs on, leaving room for its ending.
    pub fn pause(&mut self, renderer: &mut Renderer, out: &mut Vec<u8>) {
        self.shed(PAUSE_BYTES.max(self.spare() / 2));
        self.flush(renderer, out);
    }

    /// Like [`pause`](Self::pause), but spends next to nothing on text that does not fit whole.
    pub fn progress(&mut self, renderer: &mut Renderer, out: &mut Vec<u8>) {
        if self.withheld.len() > self.spare() / 2 {
            self.shed(PROGRESS_BYTES);
        }
        self.flush(renderer, out);
    }

    pub fn finish(&mut self, renderer: &mut Renderer, out: &mut Vec<u8>) {
        let room = |flood: &Self| {
            let spent =
                flood.budget.shown() + flood.errors.len() + flood.headings.len() + NOTE_BYTES;
            flood.budget.own_cap().saturating_sub(spent).max(flood.budget.share(ENDING))
        };
        // Shedding can find errors, which take room in their turn.
        while self.shed(room(self)) {}
        self.flush(renderer, out);
    }

    /// Shows all that is withheld, and owns up to what has been shed.
    pub fn flush(&mut self, renderer: &mut Renderer, out: &mut Vec<u8>) {
        let mut text = Vec::new();
        let mut spared =
            [std::mem::take(&mut self.errors), std::mem::take(&mut self.headings)].concat();
        if self.cut_bytes > 0 {
            text.extend(self.is_mid_line.then_some(b'\n'));
            text.extend(
                renderer.flood_note(self.cut_lines, self.cut_bytes, !spared.is_empty()).bytes(),
            );
            if !spared.is_empty() {
                text.append(&mut spared);
                text.extend(END_OF_FLOOD.bytes());
            }
            (self.cut_lines, self.cut_bytes) = (0, 0);
        }
        text.append(&mut self.withheld);
        self.show(&text, out);
    }

    /// What can still be shown without touching the ending's share.
    fn spare(&self) -> usize {
        self.budget.share(100 - ENDING).saturating_sub(self.budget.shown())
    }

    fn show(&mut self, text: &[u8], out: &mut Vec<u8>) {
        self.budget.spend(text.len());
        self.is_mid_line = text.last().map_or(self.is_mid_line, |&byte| byte != b'\n');
        out.extend(text);
    }

    /// Cuts the withheld text down to its last `keep` bytes, and says whether any went.
    fn shed(&mut self, keep: usize) -> bool {
        let excess = boundary_after(&self.withheld, self.withheld.len().saturating_sub(keep));
        let front = &self.withheld[..excess];
        let error_room = self.budget.share(ERRORS).min(self.spare().max(PAUSE_BYTES));
        let errors = error_lines(front, error_room.saturating_sub(self.errors.len()));
        let headings = headings_above(&self.withheld[excess..], [&self.headings, front]);
        let spared = || estimate_tokens(&errors) + estimate_tokens(&headings);
        let is_slight = || sample_tokens(front) < spared() + LEAST_CUT_TOKENS;
        if excess == 0 || (self.cut_bytes == 0 && is_slight()) {
            return false;
        }
        let count = |text: &[u8]| memchr_iter(b'\n', text).count();
        self.cut_lines += count(front).saturating_sub(count(&errors)) as u64;
        self.cut_bytes += excess.saturating_sub(errors.len()) as u64;
        self.errors.extend(errors);
        self.headings = headings;
        self.withheld.drain(..excess);
        true
    }
}

/// The lines of `text` that hold errors, each with its headings, as many as fit in `room`.
fn error_lines(text: &[u8], room: usize) -> Vec<u8> {
    let mut lines = Vec::new();
    let mut done = 0;
    for mark in signal::error_marks(text) {
        if mark.start < done {
            continue;
        }
        let earliest = mark.start.saturating_sub(LONGEST_ERROR / 2).max(done);
        let start = memrchr(b'\n', &text[earliest..mark.start])
            .map_or_else(|| character_start(text, earliest), |at| earliest + at + 1);
        let window = &text[start..character_start(text, text.len().min(start + LONGEST_ERROR))];
        let line = &window[..memchr(b'\n', window).unwrap_or(window.len())];
        let headings = headings_above(line, [&[], &text[done..start]]);
        if lines.len() + headings.len() + line.len() >= room {
            break;
        }
        lines.extend(headings);
        lines.extend(line);
        start_line(&mut lines);
        done = start + line.len();
    }
    lines
}

/// The lines in `earlier` that the first line of `text` stands under, outermost first.
fn headings_above(text: &[u8], earlier: [&[u8]; 2]) -> Vec<u8> {
    let mut inner = depth(text);
    let lines = earlier.iter().rev().flat_map(|text| text.rsplit(|&byte| byte == b'\n'));
    let mut lines = lines.filter(|line| !line.trim_ascii().is_empty());
    let mut headings = Vec::new();
    while inner > 0 && headings.len() < MOST_HEADINGS {
        let Some(line) = lines.find(|line| depth(line) < inner) else { break };
        inner = depth(line);
        let end = character_start(line, line.len().min(LONGEST_HEADING));
        headings
            .push([&line[..end], if end < line.len() { "…\n" } else { "\n" }.as_bytes()].concat());
    }
    headings.into_iter().rev().flatten().collect()
}

/// A line's indent. One that starts with a line number or a diff's mark stands under a file's name.
fn depth(line: &[u8]) -> usize {
    let indent = line.iter().take_while(|&&byte| byte == b' ').count();
    indent.max(usize::from(matches!(line.first(), Some(b'0'..=b'9' | b'+' | b'-' | b'@' | b'\t'))))
}

/// How far a cut moves to fall between lines. A longer line is cut between characters.
const LINE_SLACK: usize = 2000;

fn boundary_before(text: &[u8], limit: usize) -> usize {
    if text.len() <= limit {
        return text.len();
    }
    let from = limit.saturating_sub(LINE_SLACK);
    match memrchr(b'\n', &text[from..limit]) {
        Some(at) => from + at + 1,
        None if from == 0 => 0,
        None => character_start(text, limit),
    }
}

/// Never the very end, so that the last line is always left.
fn boundary_after(text: &[u8], least: usize) -> usize {
    if least == 0 || least >= text.len() {
        return 0;
    }
    let window = &text[least - 1..(least + LINE_SLACK).min(text.len() - 1)];
    memchr(b'\n', window).map_or_else(|| character_start(text, least), |at| least + at)
}

fn character_start(text: &[u8], at: usize) -> usize {
    let is_start = |&at: &usize| !matches!(text.get(at), Some(0x80..=0xbf));
    (at.saturating_sub(3)..=at).rev().find(is_start).unwrap_or(at)
}
