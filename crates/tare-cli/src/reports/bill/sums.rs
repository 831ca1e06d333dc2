//! Requests added up, in all and by each thing that they can be grouped by.

use std::collections::{BTreeMap, HashMap};
use std::path::PathBuf;
use std::time::SystemTime;

use jiff::civil::Date;
use jiff::tz::Offset;
use jiff::{Timestamp, ToSpan};
use tare_agents::transcripts::Tokens;
use tare_core::project_root;

use super::causes::share_out;
use super::part::{ByCause, Cause};
use super::timeline::{Step, Timeline};

/// Some requests together. Costs are in dollars.
#[derive(Clone, Copy, Default)]
pub struct Sum {
    pub requests: u64,
    pub tokens: Tokens,
    /// The cost of the input.
    pub causes: ByCause,
    pub output_cost: f64,
}

/// A session with its subagents.
pub struct Session {
    pub project: String,
    /// The time of its last request.
    pub time: SystemTime,
    pub sum: Sum,
}

/// The results of one file, command or MCP server.
#[derive(Clone, Copy, Default)]
pub struct Source {
    pub results: u64,
    pub cost: f64,
}

#[derive(Default)]
pub struct Sums {
    pub total: Sum,
    /// By UTC day.
    pub days: BTreeMap<Date, Sum>,
    /// By the project's root.
    pub projects: BTreeMap<String, Sum>,
    pub models: BTreeMap<String, Sum>,
    pub agents: BTreeMap<String, Sum>,
    /// By agent and ID.
    pub sessions: BTreeMap<(&'static str, String), Session>,
    pub files: BTreeMap<String, Source>,
    pub commands: BTreeMap<String, Source>,
    pub servers: BTreeMap<String, Source>,
    /// The requests that are in no cost, by model.
    pub unpriced: BTreeMap<String, u64>,
    roots: HashMap<PathBuf, String>,
}

impl Sum {
    fn of(step: &Step, causes: ByCause) -> Self {
        Self {
            requests: step.requests,
            tokens: step.tokens,
            causes,
            output_cost: step.output_cost(),
        }
    }

    pub fn cost(&self) -> f64 {
        self.causes.total() + self.output_cost
    }

    pub fn add(&mut self, other: &Self) {
        self.requests += other.requests;
        self.tokens += other.tokens;
        self.causes.add_scaled(&other.causes, 1.0);
        self.output_cost += other.output_cost;
    }
}

impl Sums {
    pub fn add(&mut self, timeline: &Timeline) {
        let Some(time) = timeline.counted_steps().map(|step| step.answered).max() else { return };
        let mut sum = Sum::default();
        let mut add = |step: &Step, causes| {
            if step.is_counted {
                sum.add(&Sum::of(step, causes));
                self.add_step(step, &Sum::of(step, causes));
            }
        };
        let results = share_out(timeline, |share| add(share.step, share.costs));
        for step in &timeline.asides {
            let mut causes = ByCause::default();
            causes[Cause::Conversation] = step.input_cost();
            add(step, causes);
        }
        for (part, cost) in results.into_iter().filter(|(_, cost)| *cost > 0.0) {
            let sources = match part.cause {
                Cause::FileReads => &mut self.files,
                Cause::Commands => &mut self.commands,
                _ => &mut self.servers,
            };
            if let Some(name) = &part.source {
                let source = sources.entry(name.to_string()).or_default();
                *source = Source { results: source.results + 1, cost: source.cost + cost };
            }
        }

        let (agent, project) = (timeline.transcript.agent.name, self.project_of(timeline));
        self.total.add(&sum);
        self.agents.entry(agent.to_owned()).or_default().add(&sum);
        self.projects.entry(project.clone()).or_default().add(&sum);
        let session = self.sessions.entry((agent, timeline.session.clone()));
        let session = session.or_insert(Session { project, time, sum: Sum::default() });
        session.time = session.time.max(time);
        session.sum.add(&sum);
    }

    /// Under each week's Monday.
    pub fn weeks(&self) -> BTreeMap<Date, Sum> {
        let mut weeks = BTreeMap::<_, Sum>::new();
        for (day, sum) in &self.days {
            let monday = day.saturating_sub(day.weekday().to_monday_zero_offset().days());
            weeks.entry(monday).or_default().add(sum);
        }
        weeks
    }

    fn add_step(&mut self, step: &Step, sum: &Sum) {
        self.days.entry(day_of(step.answered)).or_default().add(sum);
        self.models.entry(step.model.name.clone()).or_default().add(sum);
        if step.model.tiers.is_none() {
            *self.unpriced.entry(step.model.name.clone()).or_default() += step.requests;
        }
    }

    fn project_of(&mut self, timeline: &Timeline) -> String {
        let Some(folder) = timeline.folder.clone() else { return String::new() };
        let root = |folder: &PathBuf| project_root(folder).to_string_lossy().into_owned();
        self.roots.entry(folder).or_insert_with_key(root).clone()
    }
}

pub fn timestamp(time: SystemTime) -> Timestamp {
    Timestamp::try_from(time).unwrap_or_default()
}

/// In UTC, as the ledger counts days.
pub fn day_of(time: SystemTime) -> Date {
    Offset::UTC.to_datetime(timestamp(time)).date()
}
