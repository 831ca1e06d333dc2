//! The ways to break the ledger's totals down.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use jiff::ToSpan;
use jiff::civil::Date;
use tare_store::report::{Report, Timeline, Totals};

/// What totals are grouped by.
#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
pub enum Grouping {
    Day,
    Week,
    Month,
    Project,
    Agent,
    Filter,
}

/// One row of a breakdown.
pub struct Group {
    /// The fields that name it, as JSON and CSV spell them.
    pub names: Vec<String>,
    pub totals: Totals,
}

impl Grouping {
    /// The heading in a table, the key in JSON, and the fields that name a group.
    pub fn words(self) -> (&'static str, &'static str, &'static [&'static str]) {
        match self {
            Self::Day => ("Day", "daily", &["date"]),
            Self::Week => ("Week of", "weekly", &["week_start", "week_end"]),
            Self::Month => ("Month", "monthly", &["month"]),
            Self::Project => ("Project", "projects", &["project"]),
            Self::Agent => ("Agent", "agents", &["agent"]),
            Self::Filter => ("Filter", "filters", &["filter"]),
        }
    }

    /// Periods in order of time, and the rest with the largest saving first.
    pub fn groups(self, report: &Report) -> Vec<Group> {
        match self {
            Self::Day | Self::Week | Self::Month => self.periods(&report.own).unwrap_or_default(),
            Self::Project => by_saving(&report.projects),
            Self::Agent => by_saving(&report.agents),
            Self::Filter => by_saving(&report.filters),
        }
    }

    /// `None` unless this is a grouping by time.
    pub fn periods(self, timeline: &Timeline) -> Option<Vec<Group>> {
        let (periods, names): (_, fn(Date) -> Vec<String>) = match self {
            Self::Day => (timeline.days.clone(), |day| vec![day.to_string()]),
            Self::Week => (timeline.weeks(), |monday| {
                vec![monday.to_string(), monday.saturating_add(6.days()).to_string()]
            }),
            Self::Month => {
                (timeline.months(), |first| vec![format!("{}-{:02}", first.year(), first.month())])
            }
            Self::Project | Self::Agent | Self::Filter => return None,
        };
        Some(
            periods
                .into_iter()
                .map(|(date, totals)| Group { names: names(date), totals })
                .collect(),
        )
    }
}

fn by_saving(totals: &BTreeMap<String, Totals>) -> Vec<Group> {
    let group =
        |(name, totals): (&String, &Totals)| Group { names: vec![name.clone()], totals: *totals };
    let mut groups: Vec<_> = totals.iter().map(group).collect();
    groups.sort_by_key(|group| Reverse(group.totals.saved_tokens()));
    groups
}
