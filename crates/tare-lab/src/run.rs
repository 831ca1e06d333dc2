//! `tare-lab run`: generates the cases, has them run, and reports.

use std::collections::HashSet;
use std::fs;
use std::num::NonZero;
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::time::{Duration, Instant};

use anyhow::{Context, ensure};

use crate::cases::{Case, added};
use crate::coverage::Coverage;
use crate::generate::generate;
use crate::record::Record;
use crate::report::{Comparison, Part, Report};
use crate::runner::Runner;
use crate::sandbox::Programs;
use crate::subject::Subject;
use crate::text::quote;
use crate::{patience, process, record, terminal};

/// Run commands with and without a binary, and report each broken rule
///
/// Exits 0 if the binary passes, 1 if it does not, and 2 if the lab itself could not run.
#[derive(clap::Args)]
pub struct Args {
    /// The binary to judge: a build of tare, or rtk
    #[arg(long, value_name = "PATH")]
    binary: PathBuf,
    /// Chooses the flags, shell forms and interfaces
    #[arg(long, value_name = "N", default_value_t = 1)]
    seed: u64,
    /// The folder for the reports. A run that is already there is compared with this one
    #[arg(long, value_name = "DIR")]
    out: PathBuf,
    /// Compare with this binary instead, on the same cases
    #[arg(long, value_name = "PATH")]
    against: Option<PathBuf>,
    /// Run only the cases whose id holds TEXT, and skip the coverage gate. May be repeated
    #[arg(long, value_name = "TEXT")]
    only: Vec<String>,
    /// The folder that `tare-lab add` wrote to [default: lab-cases, if it exists]
    #[arg(long, value_name = "DIR")]
    cases: Option<PathBuf>,
    /// Fail if a case is skipped for a missing toolchain
    #[arg(long)]
    no_skips: bool,
    /// How many cases run at once [default: the number of cores]
    #[arg(long, value_name = "N")]
    jobs: Option<NonZero<usize>>,
    /// The time that the binary may add to a case, beyond ten times that of the raw run
    #[arg(long, value_name = "SECONDS", default_value = "20", value_parser = patience::seconds)]
    time_limit: Duration,
}

pub fn run(args: &Args) -> anyhow::Result<ExitCode> {
    let start = Instant::now();
    process::catch_interruptions()?;
    let programs = Programs::install()?;
    let subject = Subject::examine(&args.binary, &programs)?;
    let other = args.against.as_ref().map(|it| Subject::examine(it, &programs)).transpose()?;
    let usual = Some(PathBuf::from(added::USUAL_FOLDER)).filter(|folder| folder.is_dir());
    let folder = args.cases.clone().or(usual);
    let added = folder.as_deref().map(added::load).transpose()?.unwrap_or_default();
    let mut cases = generate(&subject, args.seed, &added)?;
    let whole = cases.len();
    cases.retain(|case| args.only.is_empty() || args.only.iter().any(|it| case.id().contains(it)));
    for text in &args.only {
        ensure!(cases.iter().any(|case| case.id().contains(text)), "no case's id holds {text}");
    }
    fs::create_dir_all(&args.out).with_context(|| format!("cannot make {}", args.out.display()))?;
    let out = args.out.canonicalize()?;
    let previous = record::exist_in(&out).then(|| record::load(&out)).transpose()?;

    let (cache, jobs, time_limit) = (&out.join("cache"), args.jobs, args.time_limit);
    let failed = previous.iter().flatten().filter(|record| !record.breaches.is_empty());
    let suspects = failed.map(|record| record.id.clone()).collect();
    let runner = Runner { programs: &programs, cache, jobs, time_limit, suspects };
    let mut records = runner.run_all(&subject, &cases)?;
    let comparison = match (other, &previous) {
        (Some(other), _) => {
            let shared: Vec<Case> = cases.iter().filter(|it| other.can_run(it)).cloned().collect();
            let name = format!("{} ({})", other.version, other.path.display());
            Some(Comparison::between(&name, &runner.run_all(&other, &shared)?, &records))
        }
        (None, previous) => {
            previous.as_ref().map(|it| Comparison::between("the previous run", it, &records))
        }
    };

    let path = |path: &Path| quote(&path.to_string_lossy());
    let mut rerun = format!("tare-lab run --binary {} --seed {}", path(&subject.path), args.seed);
    if let Some(folder) = folder {
        rerun += &format!(" --cases {}", path(&folder.canonicalize()?));
    }
    let seconds = time_limit.as_secs_f64();
    rerun += &format!(" --time-limit {seconds} --out {}", path(&out.join("again")));
    let coverage = Coverage::of(&subject, &cases, &records);
    if !args.only.is_empty() {
        carry_over(previous.unwrap_or_default(), &mut records);
    }
    let mut report = Report::new(&subject, args.seed, &records, coverage, &rerun);
    (report.comparison, report.seconds) = (comparison, start.elapsed().as_secs());
    report.part = (!args.only.is_empty()).then(|| Part { only: args.only.clone(), of: whole });
    report.apply_gate(args.no_skips);
    record::save(&out, &records)?;
    report.save(&out, &records)?;
    let page = args.out.join("report.html");
    terminal::print(&format!("{}Report: {}\n", report.summary(), page.display()))?;
    Ok(if report.failures.is_empty() { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}

/// Keeps the earlier records of the cases that did not run now, so that their findings stay known.
fn carry_over(earlier: Vec<Record>, records: &mut Vec<Record>) {
    let ran: HashSet<String> = records.iter().map(|record| record.id.clone()).collect();
    let left_out = earlier.into_iter().filter(|record| !ran.contains(&record.id));
    records.extend(left_out.map(|record| Record { is_carried_over: true, ..record }));
}
