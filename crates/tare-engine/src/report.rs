//! What the engine did, for the ledger and for `--explain`.

use std::cmp::Reverse;
use std::fmt;
use std::ops::RangeInclusive;

use crate::guard::Objection;
use crate::line::{Fate, Line, LineArena};

const CLEANING: &str = "clean";

/// What the engine did to one capture.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Report {
    /// The filters whose changes are in the view, starting with the one that changed most.
    pub filters: Vec<String>,
    /// Whether the view has a note that points to the original.
    pub has_cuts: bool,
    /// The guard's first objection other than size, which is routine.
    pub objection: Option<Objection>,
    /// What went and why. Filled only when the settings ask for an explanation.
    pub steps: Vec<Step>,
}

/// One thing that happened to a range of the original's lines.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Step {
    /// Counted from 1, as `tare recall --lines` counts them.
    pub lines: RangeInclusive<u64>,
    /// The filter or stage that did it.
    pub by: String,
    /// What it did.
    pub change: Change,
    /// The same in words, such as `noise`, `reshaped` or `cut: passing tests`.
    pub action: String,
}

/// What a step did to its lines.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Change {
    /// Dropped them, since they tell nothing.
    #[error("noise")]
    Noise,
    /// Gave the same facts in other text.
    #[error("reshaped")]
    Reshaped,
    /// Removed them with a note, which calls them this.
    #[error("cut: {0}")]
    Cut(&'static str),
    /// Removed some of them, which the agent's cap had no room for.
    #[error("cut: the least useful lines, to fit the agent's cap")]
    Fitted,
    /// Left them, because a user's filter failed with this cause.
    #[error("failed: {0}")]
    Failed(String),
    /// Showed them as they came, because the guard refused the view.
    #[error("shown raw: {0}")]
    Refused(Objection),
}

impl fmt::Display for Step {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        let lines = match (self.lines.start(), self.lines.end()) {
            (first, last) if first == last => format!("line {first}"),
            (first, last) => format!("lines {first}-{last}"),
        };
        write!(formatter, "{lines:<16} {:<14} {}", self.by, self.action)
    }
}

/// The filters that have seen a piece. Each line holds the number of the last that changed it.
pub(crate) struct Authorship<'a> {
    arena: &'a LineArena,
    names: Vec<String>,
    /// The filters that gave up, each with its cause.
    pub failures: Vec<(String, String)>,
}

impl<'a> Authorship<'a> {
    pub fn new(arena: &'a LineArena) -> Self {
        Self { arena, names: vec![CLEANING.to_owned()], failures: Vec::new() }
    }

    /// Credits `name` with whatever changes from now on.
    pub fn begin(&mut self, name: &str) {
        self.arena.author.set(self.names.len());
        self.names.push(name.to_owned());
    }
}

impl Report {
    pub(crate) fn credit(&mut self, name: &str) {
        if !self.filters.iter().any(|known| known == name) {
            self.filters.push(name.to_owned());
        }
    }

    /// Credits the filters that changed a piece. One that only cleaning changed is credited to it.
    pub(crate) fn credit_authors(&mut self, lines: &[Line], authorship: &Authorship) {
        let mut changed_bytes = vec![0; authorship.names.len()];
        for line in lines.iter().filter(|line| is_changed(**line)) {
            changed_bytes[line.0.author.get()] += line.0.original.len() + 1;
        }
        let names = authorship.names.iter().zip(changed_bytes).skip(1);
        let mut authors: Vec<_> = names.filter(|(_, bytes)| *bytes > 0).collect();
        authors.sort_by_key(|(_, bytes)| Reverse(*bytes));
        if authors.is_empty() {
            self.credit(CLEANING);
        }
        authors.iter().for_each(|(name, _)| self.credit(name));
    }

    pub(crate) fn explain(&mut self, first_number: u64, lines: &[Line], authorship: &Authorship) {
        let mut number = first_number;
        for line in lines {
            if is_changed(*line) {
                let change = match line.fate() {
                    Fate::Noise => Change::Noise,
                    Fate::Cut { reason, .. } => Change::Cut(reason.many),
                    _ => Change::Reshaped,
                };
                self.add_step(number..=number, &authorship.names[line.0.author.get()], change);
            }
            number += u64::from(line.0.ending.ends_with('\n'));
        }
    }

    pub(crate) fn add_step(&mut self, lines: RangeInclusive<u64>, by: &str, change: Change) {
        match self.steps.last_mut() {
            Some(last)
                if last.by == by
                    && last.change == change
                    && *lines.start() <= last.lines.end() + 1 =>
            {
                last.lines = *last.lines.start()..=*lines.end();
            }
            _ => self.steps.push(Step {
                lines,
                by: by.to_owned(),
                action: change.to_string(),
                change,
            }),
        }
    }
}

fn is_changed(line: Line) -> bool {
    !matches!(line.fate(), Fate::Open | Fate::Kept | Fate::Opaque(_)) || line.is_edited()
}
