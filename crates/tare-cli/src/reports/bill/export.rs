//! The bill as JSON, and each of its tables as CSV.

use std::collections::BTreeMap;
use std::io::{self, Write};

use clap::ValueEnum;
use serde_json::{Value, json};

use super::part::Cause;
use super::{Bill, Source, Subscription, Sum, Window, timestamp};
use crate::reports::{csv, prices};

/// How many files, commands and servers the JSON lists.
const LISTED_SOURCES: usize = 100;
const CSV_DECIMALS: usize = 6;
const FIGURES: [&str; 9] = [
    "requests",
    "fresh",
    "cache_read",
    "cache_write",
    "cache_write_1h",
    "output",
    "input_cost",
    "output_cost",
    "cost",
];

/// What the bill is broken down by.
#[derive(Clone, Copy, PartialEq, ValueEnum)]
pub enum By {
    Day,
    Week,
    Project,
    Model,
    Agent,
    Session,
    File,
    Command,
    Server,
    Window,
}

/// Periods are in order of time, and the rest have the costliest first.
pub struct Table {
    pub columns: Vec<&'static str>,
    /// How many of the columns name a row. Its figures follow.
    pub names: usize,
    pub rows: Vec<Vec<Value>>,
}

impl By {
    /// Its table's key in JSON.
    fn key(self) -> &'static str {
        match self {
            Self::Day => "days",
            Self::Week => "weeks",
            Self::Project => "projects",
            Self::Model => "models",
            Self::Agent => "agents",
            Self::Session => "sessions",
            Self::File => "files",
            Self::Command => "commands",
            Self::Server => "mcp_servers",
            Self::Window => "windows",
        }
    }

    pub fn is_period(self) -> bool {
        matches!(self, Self::Day | Self::Week | Self::Window)
    }
}

impl Table {
    pub fn of(bill: &Bill, by: By) -> Self {
        let sums = &bill.sums;
        let mut table = match by {
            By::Day => Self::by_name("date", &sums.days),
            By::Week => Self::by_name("week_start", &sums.weeks()),
            By::Project => Self::by_name("project", &sums.projects),
            By::Model => Self::by_name("model", &sums.models),
            By::Agent => Self::by_name("agent", &sums.agents),
            By::Session => Self::of_sums(
                &["session", "agent", "project", "time"],
                sums.sessions.iter().map(|((agent, id), it)| {
                    let time = json!(timestamp(it.time));
                    (vec![json!(id), json!(agent), json!(it.project), time], &it.sum)
                }),
            ),
            By::File => Self::of_sources("file", &sums.files),
            By::Command => Self::of_sources("command", &sums.commands),
            By::Server => Self::of_sources("server", &sums.servers),
            By::Window => Self::of_windows(bill),
        };
        if !by.is_period() {
            let column = table.column("cost").unwrap_or_default();
            let cost = |row: &[Value]| row[column].as_f64().unwrap_or_default();
            table.rows.sort_by(|a, b| cost(b).total_cmp(&cost(a)));
        }
        table
    }

    pub fn column(&self, name: &str) -> Option<usize> {
        self.columns.iter().position(|column| *column == name)
    }

    pub fn write_csv(&self, out: &mut impl Write) -> io::Result<()> {
        csv::write(out, &self.columns, &self.rows, CSV_DECIMALS)
    }

    fn by_name(column: &'static str, sums: &BTreeMap<impl ToString, Sum>) -> Self {
        Self::of_sums(
            &[column],
            sums.iter().map(|(name, sum)| (vec![json!(name.to_string())], sum)),
        )
    }

    fn of_sums<'a>(
        names: &[&'static str],
        rows: impl Iterator<Item = (Vec<Value>, &'a Sum)>,
    ) -> Self {
        let row = |(mut row, sum): (Vec<Value>, &Sum)| {
            row.push(sum.requests.into());
            row.extend(token_counts(sum).map(Value::from));
            row.extend([sum.causes.total(), sum.output_cost, sum.cost()].map(Value::from));
            row.extend(Cause::ALL.map(|cause| Value::from(sum.causes[cause])));
            row
        };
        let columns = [names, &FIGURES, &Cause::ALL.map(|cause| cause.words().0)].concat();
        Self { columns, names: names.len(), rows: rows.map(row).collect() }
    }

    fn of_sources(column: &'static str, sources: &BTreeMap<String, Source>) -> Self {
        let row = |(name, it): (_, &Source)| vec![json!(name), json!(it.results), json!(it.cost)];
        Self {
            columns: vec![column, "results", "cost"],
            names: 1,
            rows: sources.iter().map(row).collect(),
        }
    }

    fn of_windows(bill: &Bill) -> Self {
        let mut rows = Vec::new();
        for plan in bill.subscriptions.iter() {
            for (kind, windows) in
                [("five-hour", plan.five_hour_windows()), ("weekly", plan.weekly_windows())]
            {
                rows.extend(windows.into_iter().map(|Window { start, end, cost }| {
                    let [start, end] = [start, end].map(|time| json!(timestamp(time)));
                    vec![json!(plan.agent.name), json!(kind), start, end, json!(cost)]
                }));
            }
        }
        Self { columns: vec!["agent", "window", "start", "end", "cost"], names: 4, rows }
    }

    fn into_json(self, most: usize) -> Value {
        let object = |row| Value::from_iter(self.columns.iter().copied().zip(row));
        self.rows.into_iter().take(most).map(object).collect()
    }
}

pub fn json(bill: &Bill) -> Value {
    let (total, saved) = (&bill.sums.total, &bill.saved);
    let cause =
        |it: Cause| json!({"cause": it.words().0, "title": it.words().1, "cost": total.causes[it]});
    let unknown = |(model, requests)| json!({"model": model, "requests": requests});
    let mut root = json!({
        "requests": total.requests,
        "tokens": Value::from_iter(FIGURES[1..].iter().copied().zip(token_counts(total))),
        "cost": {"input": total.causes.total(), "output": total.output_cost, "total": total.cost()},
        "causes": Cause::ALL.map(cause),
        "remedies": bill.remedies,
        "saved": {
            "net": saved.total.net(),
            "gross": saved.total.gross,
            "recall_cost": saved.total.undone,
            "recalls": saved.total.recalls,
            "share": if saved.days.is_empty() { 0.0 } else { saved.total.net() / bill.without_tare() },
            "days": Value::from_iter(saved.days.iter().map(|(day, net)| (day.to_string(), *net))),
            "unpriced_tokens": saved.unpriced_tokens,
        },
        "subscriptions": Value::from_iter(bill.subscriptions.iter().map(subscription)),
        "unknown_models": Value::from_iter(bill.sums.unpriced.iter().map(unknown)),
        "prices": {"source": prices::about("source"), "date": prices::about("date")},
        "parse_errors": bill.skipped_rows,
    });
    for &by in By::value_variants() {
        let is_source = matches!(by, By::File | By::Command | By::Server);
        let most = if is_source { LISTED_SOURCES } else { usize::MAX };
        root[by.key()] = Table::of(bill, by).into_json(most);
    }
    root
}

/// In the order of [`FIGURES`]. As with the provider, the writes include those for an hour.
fn token_counts(Sum { tokens, .. }: &Sum) -> [u64; 5] {
    let written = tokens.cache_write + tokens.cache_write_1h;
    [tokens.fresh, tokens.cache_read, written, tokens.cache_write_1h, tokens.output]
}

fn subscription(subscription: &Subscription) -> Value {
    let limits = subscription.limits.iter().map(|limit| {
        json!({
            "minutes": limit.window.as_secs() / 60,
            "used_percent": limit.used_percent,
            "resets": timestamp(limit.resets),
        })
    });
    json!({"agent": subscription.agent.name, "title": subscription.agent.title, "limits": Value::from_iter(limits)})
}
