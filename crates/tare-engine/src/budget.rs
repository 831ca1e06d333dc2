//! The agent's cap on a command's output, and how one stream spends it.
//!
//! Shares are in percent of the cap.

use crate::tokens::estimate_tokens;

/// What a stream may reserve for text that it has not shown yet.
const RESERVE: usize = 33;
/// What pauses leave for the end of the output.
const ENDING: usize = 25;
/// The ending's share once pauses have passed the cap. Agents that cut keep about the last half.
const LATE_ENDING: usize = 45;
/// A view may cost this share of the tokens that the agent would have shown without tare.
const TOKENS: usize = 90;
/// Keeps offsets into held text within 32 bits.
const LARGEST_CAP: usize = 128 << 20;

pub(crate) struct Budget {
    cap: usize,
    failure_cap: usize,
    /// What the command's other stream has reserved. Agents cap stdout and stderr together.
    other_stream: usize,
    shown: usize,
    /// Counted since the last pause.
    raw_bytes: usize,
    /// The tokens and the bytes of both ends of the piece that passed the cap.
    raw_sample: Option<(usize, usize)>,
}

impl Budget {
    pub fn new(cap: usize) -> Self {
        let cap = cap.min(LARGEST_CAP);
        Self { cap, failure_cap: cap, other_stream: 0, shown: 0, raw_bytes: 0, raw_sample: None }
    }

    pub fn cap(&self) -> usize {
        self.cap
    }

    pub fn shown(&self) -> usize {
        self.shown
    }

    pub fn spend(&mut self, bytes: usize) {
        self.shown += bytes;
    }

    pub fn lower_cap(&mut self, cap: usize) {
        self.cap = self.cap.min(cap);
    }

    pub fn set_failure_cap(&mut self, cap: usize) {
        self.failure_cap = cap;
    }

    pub fn leave_to_other_stream(&mut self, bytes: usize) {
        self.other_stream = bytes;
    }

    /// What this stream has shown, and what it should be left for `pending` more bytes.
    pub fn reserved(&self, pending: usize) -> usize {
        self.shown + pending.min(self.cap / 100 * RESERVE)
    }

    /// Takes note of raw output, whose cost a view must stay below.
    pub fn count_raw(&mut self, piece: &[u8]) {
        self.raw_bytes = self.raw_bytes.saturating_add(piece.len());
        if self.is_flood(0) && self.raw_sample.is_none() {
            let half = self.cap.min(piece.len()).div_ceil(2);
            let ends = [&piece[..half], &piece[piece.len() - half..]];
            self.raw_sample = Some((ends.into_iter().map(estimate_tokens).sum(), 2 * half));
        }
    }

    /// Whether the raw output since the last pause, and `more` bytes, are more than the agent would show.
    pub fn is_flood(&self, more: usize) -> bool {
        self.raw_bytes + more > self.cap
    }

    /// Call at a pause. What came before it has been paid for.
    pub fn start_stretch(&mut self) {
        (self.raw_bytes, self.raw_sample) = (0, None);
    }

    /// The most tokens that `bytes` of a flood's view may cost. A view is denser than raw text, so
    /// it could fit the cap and still cost more than the part that the agent would have shown.
    pub fn tokens_for(&self, bytes: usize) -> Option<usize> {
        let (tokens, sampled) = self.raw_sample?;
        Some(bytes * tokens / sampled.max(1) * TOKENS / 100)
    }

    /// What can be shown while the command runs, without touching the ending's share.
    pub fn spare(&self, is_failing: bool) -> usize {
        (self.likely_cap(is_failing) / 100 * (100 - ENDING)).saturating_sub(self.shown)
    }

    /// Whether more than the cap has been shown, as happens to a server that runs for long.
    pub fn is_passed(&self, is_failing: bool) -> bool {
        self.shown > self.likely_cap(is_failing)
    }

    fn likely_cap(&self, is_failing: bool) -> usize {
        self.own_part(if is_failing { self.cap.min(self.failure_cap) } else { self.cap })
    }

    /// What can be shown once the command has ended.
    pub fn last_room(&self) -> usize {
        let cap = self.own_part(self.cap);
        let least = if self.shown > cap { LATE_ENDING } else { ENDING / 2 };
        cap.saturating_sub(self.shown).max(cap / 100 * least)
    }

    /// A stream always gets some of the cap, whatever the other has reserved.
    fn own_part(&self, cap: usize) -> usize {
        cap.saturating_sub(self.other_stream).max(cap / 8)
    }
}
