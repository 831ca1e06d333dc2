//! Runs cases on every core, each core in a sandbox of its own.

use std::collections::BTreeSet;
use std::io::{self, IsTerminal};
use std::num::NonZero;
use std::path::Path;
use std::time::{Duration, Instant};

use anyhow::Context;

use crate::cases::Case;
use crate::patience::Patience;
use crate::record::{Record, Verdict};
use crate::sandbox::{Programs, Sandbox};
use crate::subject::Subject;
use crate::terminal::show_progress;
use crate::trial::Trial;
use crate::workers;

/// A case that pauses mostly sleeps, so many of them share a core.
const PAUSING_CASES_PER_JOB: usize = 8;

pub struct Runner<'a> {
    pub programs: &'a Programs,
    pub cache: &'a Path,
    pub jobs: Option<NonZero<usize>>,
    pub time_limit: Duration,
    /// The ids of the cases that had a finding in the run before.
    pub suspects: BTreeSet<String>,
}

impl Runner<'_> {
    /// The records, in the order of `cases`.
    pub fn run_all(&self, subject: &Subject, cases: &[Case]) -> anyhow::Result<Vec<Record>> {
        let patience = &Patience::new(self.time_limit);
        let run = |sandbox: &mut Sandbox, case: &Case| {
            let is_suspect = self.suspects.contains(&case.id());
            let record = Trial { subject, patience, sandbox, case, is_suspect }.run();
            record.with_context(|| format!("cannot run {}", case.id()))
        };
        let (mut progress, mut records) = (Progress::new(cases.len()), Vec::new());
        for batch in cases.chunk_by(|a, b| (a.pauses > 0) == (b.pauses > 0)) {
            let per_job = if batch[0].pauses > 0 { PAUSING_CASES_PER_JOB } else { 1 };
            let count = (workers::count(self.jobs) * per_job).min(batch.len());
            let sandbox = |_| Sandbox::new(self.programs, &subject.name, &subject.path, self.cache);
            let sandboxes: io::Result<Vec<_>> = (0..count).map(sandbox).collect();
            records.extend(workers::share_out(sandboxes?, batch, run, |it| progress.advance(it))?);
        }
        Ok(records)
    }
}

/// One line on stderr: redrawn on a terminal, and now and then in a log.
struct Progress {
    total: usize,
    done: usize,
    failed: usize,
    shown: Instant,
}

impl Progress {
    fn new(total: usize) -> Self {
        Self { total, done: 0, failed: 0, shown: Instant::now() }
    }

    fn advance(&mut self, record: &Record) {
        self.done += 1;
        self.failed += usize::from(record.verdict == Verdict::Failed);
        let Self { total, done, failed, .. } = *self;
        let line = format!("{done} of {total} cases, {failed} failed");
        if io::stderr().is_terminal() {
            show_progress(if done < total { &line } else { "" });
        } else if self.shown.elapsed() > Duration::from_secs(15) {
            eprintln!("{line}");
            self.shown = Instant::now();
        }
    }
}
