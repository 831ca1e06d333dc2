//! The sum of some ledger rows, and what follows from it.

use std::ops::AddAssign;

use rusqlite::Row;
use serde::Serialize;

use crate::{Size, Way};

/// The sum of some ledger rows.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Totals {
    /// Outputs that went through tare, recalls and bypasses aside.
    pub commands: u64,
    /// How long those commands ran.
    pub millis: u64,
    /// All that they printed.
    pub raw_bytes: u64,
    /// What the agent would have received of it, after its own cap.
    pub baseline: Size,
    /// The views that it received instead.
    pub shown: Size,
    /// What it then read with `tare recall`.
    pub recalled: Size,
    /// What it then read by running a command again unfiltered.
    pub bypassed: Size,
    /// What it read about tare when its sessions began.
    pub instructions: Size,
    /// Views that were recalled, once or more.
    pub views_recalled: u64,
    /// Views that were bypassed, once or more.
    pub views_bypassed: u64,
}

impl Totals {
    /// All that the agent read with tare in place.
    pub fn read_in_all(&self) -> Size {
        self.shown + self.recalled + self.bypassed + self.instructions
    }

    /// Estimated tokens saved. Below zero where tare cost more than it saved.
    pub fn saved_tokens(&self) -> i64 {
        self.baseline.tokens.wrapping_sub(self.read_in_all().tokens).cast_signed()
    }

    /// Bytes saved.
    pub fn saved_bytes(&self) -> i64 {
        self.baseline.bytes.wrapping_sub(self.read_in_all().bytes).cast_signed()
    }

    /// Tokens saved, as a percentage of the baseline.
    pub fn saved_percent(&self) -> f64 {
        percent(self.saved_tokens() as f64, self.baseline.tokens)
    }

    /// The percentage of views that were recalled.
    pub fn recalled_percent(&self) -> f64 {
        percent(self.views_recalled as f64, self.views())
    }

    /// The percentage of views that were bypassed.
    pub fn bypassed_percent(&self) -> f64 {
        percent(self.views_bypassed as f64, self.views())
    }

    /// A view may be undone in a later period than that of its command.
    fn views(&self) -> u64 {
        self.commands.max(self.views_recalled).max(self.views_bypassed)
    }

    /// Reads the columns of `sums` from `way` on, which is at index `first`.
    pub(super) fn read(row: &Row<'_>, first: usize) -> rusqlite::Result<(Way, Self)> {
        let number = |offset: usize| row.get::<_, u64>(first + offset);
        let shown = Size { bytes: number(5)?, tokens: number(7)? };
        let (way, none) = (row.get(first)?, Self::default());
        let totals = match way {
            Way::Recall => Self { recalled: shown, views_recalled: number(2)?, ..none },
            Way::Bypass => Self { bypassed: shown, views_bypassed: number(2)?, ..none },
            Way::Instructions => Self { instructions: shown, ..none },
            Way::Wrapper | Way::Filter | Way::Hook | Way::Gateway | Way::Proxy | Way::Rtk => Self {
                commands: number(1)?,
                raw_bytes: number(3)?,
                baseline: Size { bytes: number(4)?, tokens: number(6)? },
                shown,
                millis: number(8)?,
                ..none
            },
        };
        Ok((way, totals))
    }
}

impl AddAssign<&Self> for Totals {
    fn add_assign(&mut self, other: &Self) {
        self.commands += other.commands;
        self.millis += other.millis;
        self.raw_bytes += other.raw_bytes;
        self.baseline += other.baseline;
        self.shown += other.shown;
        self.recalled += other.recalled;
        self.bypassed += other.bypassed;
        self.instructions += other.instructions;
        self.views_recalled += other.views_recalled;
        self.views_bypassed += other.views_bypassed;
    }
}

fn percent(part: f64, whole: u64) -> f64 {
    if whole == 0 { 0.0 } else { 100.0 * part / whole as f64 }
}
