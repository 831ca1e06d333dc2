//! The agent's cap on a command's output, and how much of it one stream has spent.

/// What a stream may reserve for text that it has not shown yet, in percent of the cap.
const RESERVE: usize = 33;

pub(crate) struct Budget {
    cap: usize,
    /// What the command's other stream has reserved. Agents cap stdout and stderr together.
    other_stream: usize,
    shown: usize,
}

impl Budget {
    pub fn new(cap: usize) -> Self {
        Self { cap, other_stream: 0, shown: 0 }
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

    pub fn leave_to_other_stream(&mut self, bytes: usize) {
        self.other_stream = bytes;
    }

    /// What this stream has shown, and what it should be left for `pending` more bytes.
    pub fn reserved(&self, pending: usize) -> usize {
        self.shown + pending.min(self.cap / 100 * RESERVE)
    }

    /// This stream's part of the cap. It always gets some, whatever the other has reserved.
    pub fn own_cap(&self) -> usize {
        self.cap.saturating_sub(self.other_stream).max(self.cap / 8)
    }

    pub fn share(&self, percent: usize) -> usize {
        self.own_cap() / 100 * percent
    }
}
