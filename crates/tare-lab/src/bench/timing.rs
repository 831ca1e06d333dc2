//! The time of whole processes. All take turns, so that the machine's load falls on each alike.

use std::fs::File;
use std::io::{Seek, Write};
use std::num::NonZero;
use std::path::Path;
use std::process::Command;
use std::time::Instant;

use anyhow::ensure;

use super::table::{Measurement, Unit};
use super::{Pair, both, enter};
use crate::process::{Status, Streams};
use crate::sandbox::{Programs, Sandbox};
use crate::subject::{Subject, is_an_offer};
use crate::text::excerpt;

struct Job {
    measure: &'static str,
    args: &'static [&'static str],
    stdin: &'static str,
    /// Whether `args` are a command, whose own time is taken off.
    wraps: bool,
}

const JOBS: &[Job] = &[
    Job { measure: "Time added to `git status`", args: &["git", "status"], stdin: "", wraps: true },
    Job { measure: "Time added to `ls -la`", args: &["ls", "-la"], stdin: "", wraps: true },
    Job {
        measure: "Time of `rewrite`",
        args: &["rewrite", "git fetch && git log --stat 2>&1 | head -60"],
        stdin: "",
        wraps: false,
    },
    Job {
        measure: "Time of `hook claude`",
        args: &["hook", "claude"],
        stdin: r#"{"hook_event_name":"PreToolUse","tool_name":"Bash","tool_input":{"command":"git diff"}}"#,
        wraps: false,
    },
];

pub fn measure(
    subjects: &Pair<Subject>,
    programs: &Programs,
    runs: NonZero<usize>,
) -> anyhow::Result<Vec<Measurement>> {
    let sandboxes = both(subjects.each_ref(), |subject| enter("git", subject, programs))?;
    let row = |job: &Job| {
        let mut timers = Vec::new();
        for (subject, sandbox) in subjects.iter().zip(&sandboxes) {
            timers.push(Timer::new(sandbox, &subject.path, job.args, job.stdin)?);
        }
        if job.wraps {
            let program = programs.require(job.args[0])?;
            timers.push(Timer::new(&sandboxes[0], program, &job.args[1..], job.stdin)?);
        }
        for round in 0..runs.get() {
            for turn in 0..timers.len() {
                let index = (round + turn) % timers.len();
                timers[index].run()?;
            }
        }
        let medians: Vec<f64> = timers.into_iter().map(|timer| median(timer.times)).collect();
        let alone = medians.get(2).unwrap_or(&0.0);
        Ok(Measurement::new(
            job.measure,
            Unit::Milliseconds,
            [medians[0] - alone, medians[1] - alone],
        ))
    };
    JOBS.iter().map(row).collect()
}

struct Timer {
    command: Command,
    stdin: File,
    status: Status,
    /// In milliseconds.
    times: Vec<f64>,
}

impl Timer {
    /// Runs it once, untimed. That makes its store, and shows that it does the job.
    fn new(sandbox: &Sandbox, program: &Path, args: &[&str], input: &str) -> anyhow::Result<Self> {
        let new = || sandbox.command_without_spies(program, program.parent().as_slice());
        let first = sandbox.run(new().args(args), input.as_bytes(), Streams::Apart)?;
        ensure!(
            is_an_offer(&first),
            "cannot time `{} {}`: it ended with {} and printed {}",
            program.display(),
            args.join(" "),
            first.status,
            excerpt(&first.text()),
        );
        let (mut command, mut stdin) = (new(), tempfile::tempfile()?);
        stdin.write_all(input.as_bytes())?;
        command.args(args).stdin(stdin.try_clone()?);
        Ok(Self { command, stdin, status: first.status, times: Vec::new() })
    }

    /// Ends when the pipes close, which is what an agent waits for.
    fn run(&mut self) -> anyhow::Result<()> {
        self.stdin.rewind()?;
        let start = Instant::now();
        let status = self.command.output()?.status;
        self.times.push(start.elapsed().as_secs_f64() * 1000.0);
        let program = self.command.get_program().display();
        ensure!(status.code() == Some(self.status.code()), "a timed run of {program} had {status}");
        Ok(())
    }
}

fn median(mut values: Vec<f64>) -> f64 {
    values.sort_by(f64::total_cmp);
    f64::midpoint(values[(values.len() - 1) / 2], values[values.len() / 2])
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn one_slow_run_does_not_move_the_median() {
        assert_eq!([median(vec![900.0, 1.0, 2.0]), median(vec![3.0, 900.0, 1.0, 2.0])], [2.0, 2.5]);
    }
}
