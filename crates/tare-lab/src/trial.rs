//! Runs one case raw and through the binary, and has the oracles compare the two.

use std::time::Duration;

use crate::cases::{Case, Interface, PAUSE, Probe, Scene};
use crate::coverage::uses;
use crate::interfaces::{self, FilteredRun, Run};
use crate::mask::differ;
use crate::oracles::{self, Breach, Evidence, Oracle};
use crate::patience::Patience;
use crate::process::{Status, Streams, TIME_LIMIT};
use crate::record::{Record, Verdict};
use crate::sandbox::{Effects, Sandbox};
use crate::subject::Subject;
use crate::text::count_tokens;

/// The reason for skipping the cases that come after too many hangs.
pub const NO_HANGS: &str = "a binary that does not hang";
/// A case with a breach is tried this many times. The breach is a finding if most tries show it.
const TRIES: usize = 3;
/// How many more raw runs must then be alike. A tool with two outputs could otherwise give one to
/// each raw run and the other to the binary, in one case of sixty.
const LAST_RAW_RUNS: usize = 10;
/// How much slower than raw a command may be, on a machine that has become busy.
const SLOWDOWN: u32 = 10;
/// Gives the ledger and the store something to report: one cut output, and a bypass.
const PROBE_PRELUDE: &str = "{ tare seq 1 20000; tare proxy ls; tare ls -la; } >/dev/null 2>&1";

pub struct Trial<'a, 'b> {
    pub subject: &'a Subject,
    pub patience: &'a Patience,
    pub sandbox: &'a mut Sandbox<'b>,
    pub case: &'a Case,
    /// Whether it had a finding in the run before. One clean try then does not clear it.
    pub is_suspect: bool,
}

/// Both runs of one try, and the rules that it broke.
struct Try {
    raw: Run,
    filtered: FilteredRun,
    breaches: Vec<Breach>,
}

impl Trial<'_, '_> {
    pub fn run(mut self) -> anyhow::Result<Record> {
        let case = self.case;
        let mut record = Record {
            id: case.id(),
            command: case.line.clone(),
            interface: case.interface.name(),
            is_replayed: !matches!(case.scene, Scene::Project(_)),
            missing: self.missing(),
            ..Record::default()
        };
        if record.missing.is_some() {
            return Ok(record);
        }
        match case.interface {
            Interface::Probe(probe) => self.probe(probe, &mut record)?,
            _ => self.compare(&mut record)?,
        }
        if !record.breaches.is_empty() {
            record.verdict = Verdict::Failed;
        }
        Ok(record)
    }

    /// What the case needs and this machine, or this binary, lacks.
    fn missing(&self) -> Option<String> {
        if self.patience.is_spent() {
            return Some(NO_HANGS.to_owned());
        }
        let mut needs = self.case.needs.iter();
        let program = needs.find(|it| self.sandbox.programs().require(it).is_err()).cloned();
        match self.case.interface {
            Interface::Probe(probe) => program.or_else(|| uses(&probe.line, self.subject).err()),
            _ => program,
        }
    }

    fn compare(&mut self, record: &mut Record) -> anyhow::Result<()> {
        let (raw, mut is_steady) = self.steady_raw()?;
        let mut tries = vec![self.judge(raw)?];
        while tries.len() < TRIES && (self.is_suspect || !tries[0].breaches.is_empty()) {
            let again = self.raw()?;
            is_steady &= !self.may_vary() || is_alike(&tries[0].raw, &again);
            tries.push(self.judge(again)?);
        }
        let hangs = tries.iter().all(|it| it.filtered.is_overdue);
        let mut breaches;
        (breaches, record.unreproduced) = count_votes(tries.iter().flat_map(|it| &it.breaches));
        // The report shows the texts of a try that has a finding.
        let is_shown = |it: &Try| {
            it.breaches.iter().any(|it| breaches.iter().any(|kept| kept.oracle == it.oracle))
        };
        let Try { raw, filtered, .. } =
            tries.swap_remove(tries.iter().position(is_shown).unwrap_or(0));
        if breaches.iter().any(|breach| breach.oracle != Oracle::ExitCode) && self.may_vary() {
            for _ in 0..LAST_RAW_RUNS {
                is_steady = is_steady && is_alike(&raw, &self.raw()?);
            }
        }
        if !is_steady {
            breaches.retain(|breach| breach.oracle == Oracle::ExitCode);
            record.unreproduced.retain(|breach| breach.oracle == Oracle::ExitCode);
        }
        if hangs && !breaches.is_empty() {
            self.patience.note_hang();
        }
        let (raw_text, view) = (raw.output.text(), filtered.run.output.text());
        record.verdict = if is_steady { Verdict::Passed } else { Verdict::StatusOnly };
        record.refers_back = filtered.reply.conversation.is_some_and(|it| it.refers_back());
        (record.filters, record.idle_stages) = (filtered.stages.filters, filtered.stages.idle);
        if self.case.captured_streams() == Streams::Apart {
            [record.raw_stdout_lines, record.view_stdout_lines] =
                [&raw, &filtered.run].map(|run| Some(run.output.out().lines().count()));
        }
        record.exit_code = raw.output.status.code();
        record.removes_content = oracles::removes_content(&raw_text, &view);
        record.rewritten = filtered.reply.line.map(|line| self.sandbox.anonymous(line.trim_end()));
        (record.raw, record.view) =
            (self.sandbox.anonymous(&raw_text), self.sandbox.anonymous(&view));
        record.raw_tokens = count_tokens(&record.raw);
        record.view_tokens =
            if differ(&raw_text, &view) { count_tokens(&record.view) } else { record.raw_tokens };
        record.breaches = breaches;
        Ok(())
    }

    fn raw(&mut self) -> anyhow::Result<Run> {
        if let Scene::Saved(output) = &self.case.scene {
            let (output, effects) = (output.clone(), Effects::default());
            return Ok(Run { output, effects, time: Duration::ZERO });
        }
        self.sandbox.reset(&Case { pauses: 0, ..self.case.clone() })?;
        interfaces::run_raw(self.sandbox, self.case)
    }

    /// A passive interface gets the raw run's very bytes, and a stand-in always prints the same.
    fn may_vary(&self) -> bool {
        !self.case.interface.is_passive() && matches!(self.case.scene, Scene::Project(_))
    }

    /// A raw run, and whether the one before it was alike. The first may have filled a build cache.
    fn steady_raw(&mut self) -> anyhow::Result<(Run, bool)> {
        let mut last = self.raw()?;
        if !self.may_vary() {
            return Ok((last, true));
        }
        for _ in 0..2 {
            let next = self.raw()?;
            if is_alike(&std::mem::replace(&mut last, next), &last) {
                return Ok((last, true));
            }
        }
        Ok((last, false))
    }

    fn judge(&mut self, raw: Run) -> anyhow::Result<Try> {
        self.sandbox.reset(self.case)?;
        let for_the_command =
            (raw.time * SLOWDOWN).min(TIME_LIMIT) + PAUSE * self.case.pauses as u32;
        self.sandbox.allow(self.patience.limit.saturating_add(for_the_command));
        let filtered = interfaces::run_filtered(self.subject, self.sandbox, self.case, &raw)?;
        let evidence = Evidence::new(&self.subject.name, self.case, &raw, &filtered);
        let mut breaches = oracles::judge(&evidence);
        for breach in &mut breaches {
            breach.fault.detail = self.sandbox.anonymous(&breach.fault.detail);
        }
        Ok(Try { raw, filtered, breaches })
    }

    fn probe(&mut self, probe: &Probe, record: &mut Record) -> anyhow::Result<()> {
        let (mut hangs, mut breaches) = (true, Vec::new());
        for _ in 0..TRIES {
            self.sandbox.reset(self.case)?;
            self.sandbox.allow(self.patience.limit);
            let line = format!("{PROBE_PRELUDE}\n{}", probe.line);
            let output = self.sandbox.shell(&line, Streams::Merged)?;
            hangs &= output.status == Status::TimedOut;
            let breach = oracles::judge_probe(probe, &output)?;
            if breaches.is_empty() {
                record.exit_code = output.status.code();
                record.view = self.sandbox.anonymous(&output.text());
            }
            breaches.extend(breach);
            if breaches.is_empty() && !self.is_suspect {
                break;
            }
        }
        (record.breaches, record.unreproduced) = count_votes(breaches.iter());
        if hangs {
            self.patience.note_hang();
        }
        record.verdict = Verdict::Passed;
        Ok(())
    }
}

/// The first breach of each oracle: those that most tries showed, and the others.
fn count_votes<'a>(all: impl Iterator<Item = &'a Breach> + Clone) -> (Vec<Breach>, Vec<Breach>) {
    let (mut findings, mut rare) = (Vec::new(), Vec::new());
    for oracle in Oracle::all() {
        let votes = Vec::from_iter(all.clone().filter(|it| it.oracle == oracle));
        let Some(mut breach) = votes.first().copied().cloned() else { continue };
        if votes.len() < TRIES {
            breach.fault.detail += &format!(" (in {} of {TRIES} tries)", votes.len());
        }
        if votes.len() * 2 > TRIES { &mut findings } else { &mut rare }.push(breach);
    }
    (findings, rare)
}

fn is_alike(one: &Run, other: &Run) -> bool {
    one.output.status == other.output.status
        && one.effects == other.effects
        && !differ(&one.output.text(), &other.output.text())
}
