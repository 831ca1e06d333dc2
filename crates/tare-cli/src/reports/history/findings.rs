//! The sums over some replayed results.

use std::collections::BTreeMap;

use tare_store::Size;
use tare_store::report::Totals;

const MAX_EXAMPLES: usize = 5;

/// The sums over some replayed results. Sizes are of what the model read.
#[derive(Default)]
pub struct Findings {
    /// Every tool's results.
    pub read: Size,
    /// How many of them tare can reach: commands, searches, listings and MCP tools.
    pub commands: u64,
    /// The size of the results that tare can reach.
    pub reachable: Size,
    /// Commands that went through tare or rtk.
    pub already: u64,
    /// The size of the results that went through tare or rtk.
    pub already_bytes: u64,
    /// Commands in which the model itself typed `tare`.
    pub typed: u64,
    /// Commands run with an off switch.
    pub switched_off: u64,
    /// The first few of those.
    pub switched_off_examples: Vec<String>,
    /// Outputs that the agent cut, and of which the rest is gone.
    pub unjudged: u64,
    /// Rows that could not be read.
    pub skipped_rows: u64,
    /// The outputs that tare would have changed, by main filter.
    pub by_filter: BTreeMap<String, Group>,
    /// The commands that no filter knows, by name.
    pub unknown: BTreeMap<String, Group>,
}

/// Some outputs of one kind.
#[derive(Default)]
pub struct Group {
    pub count: u64,
    /// What the model read.
    pub tokens: u64,
    /// How much less it would have read. A view can be longer than an agent's short preview.
    pub saved: i64,
    /// The command with the longest output.
    pub example: Example,
}

#[derive(Default)]
pub struct Example {
    pub tokens: u64,
    /// Its program and subcommand.
    pub name: String,
    pub line: String,
}

impl Findings {
    /// The tokens that tare would have saved.
    pub fn saved(&self) -> i64 {
        self.by_filter.values().map(|group| group.saved).sum()
    }

    /// Whether any tool was used. A command counts even if it printed nothing.
    pub fn has_results(&self) -> bool {
        self.commands > 0 || self.read.bytes > 0
    }

    pub fn add(&mut self, other: Self) {
        self.read += other.read;
        self.commands += other.commands;
        self.reachable += other.reachable;
        self.already += other.already;
        self.already_bytes += other.already_bytes;
        self.typed += other.typed;
        self.switched_off += other.switched_off;
        other.switched_off_examples.into_iter().for_each(|line| self.note_switched_off(line));
        self.unjudged += other.unjudged;
        self.skipped_rows += other.skipped_rows;
        for (ours, theirs) in
            [(&mut self.by_filter, other.by_filter), (&mut self.unknown, other.unknown)]
        {
            theirs.into_iter().for_each(|(name, group)| ours.entry(name).or_default().add(group));
        }
    }

    pub(super) fn note_switched_off(&mut self, line: String) {
        let examples = &mut self.switched_off_examples;
        if examples.len() < MAX_EXAMPLES && !examples.contains(&line) {
            examples.push(line);
        }
    }

    /// A view with only noise taken off bears no mark. But if the ledger has more of the session's
    /// commands than the model typed `tare` in, the agent was wired, and all of them are views.
    pub(super) fn allow_for(&mut self, ledger: &Totals) {
        if ledger.commands > self.typed {
            self.already = self.commands - self.switched_off;
            self.unjudged = 0;
            self.by_filter.clear();
        }
    }
}

impl Group {
    pub(super) fn add(&mut self, other: Self) {
        self.count += other.count;
        self.tokens += other.tokens;
        self.saved += other.saved;
        if other.example.tokens > self.example.tokens {
            self.example = other.example;
        }
    }

    pub fn saved_percent(&self) -> f64 {
        100.0 * self.saved as f64 / self.tokens.max(1) as f64
    }
}
