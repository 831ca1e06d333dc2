//! `tare-lab judge`: an opinion on whether a removed detail mattered, which no oracle can give.

mod benchmark;
pub mod conduct;
mod endpoint;
mod examples;
mod features;
mod labels;
mod loss;
mod metrics;
mod model;
mod plant;
mod ranking;
pub mod sessions;
mod terms;
mod train;

use std::fs;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anyhow::Context;
use serde::Serialize;

use self::endpoint::Endpoint;
pub use self::endpoint::Options;
use self::labels::Labels;
use self::model::Model;
use self::plant::Capture;
use crate::cases::fixtures;
use crate::terminal::Format;

/// How many lines a verdict names at most.
const MISSED_LINES: usize = 5;

/// Rank a run's cases by the probability that filtering took something that mattered
///
/// The verdicts are advice: the command exits 0 whatever they are, and 2 if it could not judge.
#[derive(clap::Args)]
#[command(group = clap::ArgGroup::new("task").required(true))]
pub struct Args {
    /// The folder of a `tare-lab run`. The verdicts are added to its reports
    #[arg(value_name = "DIR", group = "task")]
    run: Option<PathBuf>,
    /// Measure the judge on planted over-filtering
    #[arg(long, group = "task")]
    benchmark: bool,
    /// Judge two sessions of one task, without and with a filter, from a JSON file
    #[arg(long, value_name = "FILE", group = "task")]
    sessions: Option<PathBuf>,
    /// Train the default judge on the built-in fixtures, and write its model to FILE
    #[arg(long, value_name = "FILE", group = "task", conflicts_with = "endpoint")]
    train: Option<PathBuf>,
    /// How to print the result
    #[arg(long, value_enum, default_value = "text")]
    format: Format,
    #[command(flatten)]
    options: Options,
}

/// A command's output, before and after filtering.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Pair<'a> {
    command: &'a str,
    exit_code: i32,
    raw: &'a str,
    view: &'a str,
}

#[derive(Debug, Serialize)]
struct Verdict {
    probability: f64,
    /// The most missed first.
    missed: Vec<Missed>,
}

#[derive(Debug, Serialize)]
struct Missed {
    line: usize,
    text: String,
}

/// What a judge said, or why there is no verdict.
pub type Answer<T> = Result<T, String>;

pub struct Judge(Kind);

enum Kind {
    Default(Model),
    Endpoint(Box<Endpoint>),
}

pub fn run(args: &Args) -> anyhow::Result<ExitCode> {
    if let Some(file) = &args.train {
        return train_into(file, args.format);
    }
    let judge = Judge::new(&args.options)?;
    let printed = if let Some(folder) = &args.run {
        args.format.print(&ranking::add_to_run(&judge, folder)?)
    } else if let Some(file) = &args.sessions {
        args.format.print(&sessions::judge_file(&judge, file)?)
    } else {
        args.format.print(&benchmark::measure(&judge, &Labels::embedded()?, &captures()?)?)
    };
    printed.map(|()| ExitCode::SUCCESS)
}

fn train_into(file: &Path, format: Format) -> anyhow::Result<ExitCode> {
    let (model, training) = train::train(&captures()?, &Labels::embedded()?)?;
    let json = serde_json::to_string(&model)?.replace("]]],[", "]]],\n[") + "\n";
    fs::write(file, json).with_context(|| format!("cannot write {}", file.display()))?;
    format.print(&training).map(|()| ExitCode::SUCCESS)
}

/// The fixtures that have a recorded view, by name.
fn captures() -> anyhow::Result<Vec<Capture>> {
    let mut captures = Vec::from_iter(fixtures::embedded()?.into_iter().filter_map(|fixture| {
        let (view, exit_code) = (fixture.recorded_view()?, fixture.output.status.code());
        Some(Capture {
            raw: fixture.output.text(),
            name: fixture.name,
            command: fixture.line,
            exit_code,
            view,
        })
    }));
    captures.sort_by(|a, b| a.name.cmp(&b.name));
    Ok(captures)
}

impl Judge {
    /// The endpoint that `options` names, or else the built-in model.
    pub fn new(options: &Options) -> anyhow::Result<Self> {
        match Endpoint::named_by(options)? {
            Some(endpoint) => Ok(Self(Kind::Endpoint(Box::new(endpoint)))),
            None => Self::built_in(),
        }
    }

    pub fn built_in() -> anyhow::Result<Self> {
        Ok(Self(Kind::Default(Model::embedded()?)))
    }

    pub fn name(&self) -> String {
        match &self.0 {
            Kind::Default(_) => "the built-in model".to_owned(),
            Kind::Endpoint(endpoint) => endpoint.name(),
        }
    }

    /// Zero for the built-in model, and for answers from the cache.
    pub fn tokens_spent(&self) -> u64 {
        match &self.0 {
            Kind::Default(_) => 0,
            Kind::Endpoint(endpoint) => endpoint.tokens_spent(),
        }
    }

    /// An answer for each pair. If the budget runs out, the last pairs go without.
    fn judge_all(&self, pairs: &[Pair]) -> anyhow::Result<Vec<Answer<Verdict>>> {
        match &self.0 {
            Kind::Default(model) => Ok(pairs.iter().map(|pair| Ok(model.judge(pair))).collect()),
            Kind::Endpoint(endpoint) => endpoint.judge_all(pairs),
        }
    }
}

impl Verdict {
    /// `lines` count from 1. A number that `raw` does not have is left out.
    fn new(probability: f64, lines: impl Iterator<Item = usize>, raw: &[String]) -> Self {
        let missed = lines.filter_map(|line| {
            Some(Missed { line, text: raw.get(line.checked_sub(1)?)?.chars().take(300).collect() })
        });
        Self { probability, missed: missed.take(MISSED_LINES).collect() }
    }
}
