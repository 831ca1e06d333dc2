//! `tare-lab bench`: savings, facts kept, time and memory of two binaries in one run.
//!
//! What is timed runs without the spies, which take longer to start than most of it.

mod flood;
mod savings;
mod table;
mod timing;

use std::num::NonZero;
use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::Context;

use crate::cases::{Case, Interface, Scene, catalogue};
use crate::sandbox::{Programs, Sandbox};
use crate::subject::Subject;
use crate::{process, terminal};

/// Measure a binary beside a peer: tokens saved, facts kept, time and memory
///
/// Prints Markdown. Exits 0 whatever the figures are, and 2 if they could not be taken.
#[derive(clap::Args)]
pub struct Args {
    /// A release build of tare
    #[arg(long, value_name = "PATH")]
    binary: PathBuf,
    /// The binary to compare it with: rtk, or another build of tare
    #[arg(long, value_name = "PATH")]
    peer: PathBuf,
    /// The parts to run
    #[arg(long, value_delimiter = ',', default_value = "savings,time,flood")]
    parts: Vec<Part>,
    /// Measure savings only on the commands that hold TEXT. May be repeated
    #[arg(long, value_name = "TEXT")]
    only: Vec<String>,
    /// How often each job is timed
    #[arg(long, value_name = "N", default_value = "200")]
    runs: NonZero<usize>,
    /// The size of the flood, which is written to the temp folder
    #[arg(long, value_name = "N", default_value = "100")]
    megabytes: NonZero<u32>,
}

#[derive(Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
enum Part {
    Savings,
    Time,
    Flood,
}

/// One value for the binary, and then one for the peer.
type Pair<T> = [T; 2];

pub fn run(args: &Args) -> anyhow::Result<ExitCode> {
    process::catch_interruptions()?;
    let programs = Programs::install()?;
    let subjects = both([&args.binary, &args.peer], |path| Subject::examine(path, &programs))?;
    let names = subjects.each_ref().map(|subject| subject.version.as_str());
    let (mut rows, mut details) = (Vec::new(), String::new());
    if args.parts.contains(&Part::Time) {
        eprintln!("Timing each job {} times", args.runs);
        rows.extend(timing::measure(&subjects, &programs, args.runs)?);
    }
    if args.parts.contains(&Part::Flood) {
        eprintln!("Printing {} MB through each", args.megabytes);
        rows.extend(flood::measure(&subjects, &programs, args.megabytes.get())?);
    }
    if args.parts.contains(&Part::Savings) {
        eprintln!("Running the sample projects' commands");
        let savings = savings::measure(&subjects, &programs, &args.only)?;
        rows.splice(..0, savings.rows());
        details = format!("\n{}", savings.by_command(names));
    }
    terminal::print(&(table::of_ratios(names, &rows) + &details))?;
    Ok(ExitCode::SUCCESS)
}

fn both<T, U>(
    [ours, theirs]: Pair<T>,
    mut make: impl FnMut(T) -> anyhow::Result<U>,
) -> anyhow::Result<Pair<U>> {
    Ok([make(ours)?, make(theirs)?])
}

/// A fresh sandbox for `subject`, in the sample project of that name.
fn enter<'a>(
    project: &str,
    subject: &Subject,
    programs: &'a Programs,
) -> anyhow::Result<Sandbox<'a>> {
    let project = catalogue().project(project).context("no such sample project")?;
    for program in &project.needs {
        programs.require(program)?;
    }
    let mut sandbox = Sandbox::new(programs, &subject.name, &subject.path, programs.folder())?;
    sandbox.reset(&Case::new("bench", "", Scene::Project(project), Interface::Wrapper))?;
    Ok(sandbox)
}
