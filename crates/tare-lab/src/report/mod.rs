//! What a run found, as `report.json`, `report.html` and a few lines for the terminal.

mod comparison;
mod findings;
pub mod page;
pub mod panes;

use std::collections::BTreeMap;
use std::fs;
use std::path::Path;

use serde::Serialize;

pub use self::comparison::Comparison;
use crate::coverage::Coverage;
use crate::oracles::{Breach, Oracle, Severity};
use crate::patience::MOST_HANGS;
use crate::record::{Record, Verdict};
use crate::subject::Subject;
use crate::text::quote;
use crate::trial::NO_HANGS;

/// More cases than this that only have their status checked would hollow the run out.
const STATUS_ONLY_PERCENT: usize = 5;
const FINDINGS_IN_SUMMARY: usize = 20;

#[derive(Serialize)]
pub struct Report {
    binary: String,
    version: String,
    seed: u64,
    pub seconds: u64,
    /// None for a whole run.
    pub part: Option<Part>,
    /// Why the run failed. Empty if it passed.
    pub failures: Vec<String>,
    /// The cases that ran. Skipped ones are not among them.
    cases: usize,
    replayed: usize,
    status_only: usize,
    /// The cases with a breach that showed in only one try of three.
    unreproduced: Vec<String>,
    /// For each missing program, the cases that needed it.
    skipped: BTreeMap<String, usize>,
    /// The oracles that no case of this run could break.
    unchecked: Vec<Oracle>,
    #[serde(rename = "ways")]
    interfaces: BTreeMap<String, usize>,
    /// How many findings each oracle has.
    oracles: BTreeMap<Oracle, usize>,
    findings: Vec<Finding>,
    /// An earlier run's findings in the cases that `--only` left out. They do not fail this run.
    carried_over: Vec<Finding>,
    savings: BTreeMap<String, Saving>,
    coverage: Coverage,
    pub comparison: Option<Comparison>,
}

/// Which cases `--only` chose, and of how many.
#[derive(Serialize)]
pub struct Part {
    pub only: Vec<String>,
    pub of: usize,
}

#[derive(Serialize)]
struct Finding {
    oracle: Oracle,
    severity: Severity,
    filter: String,
    case: String,
    command: String,
    detail: String,
    raw_line: Option<usize>,
    view_line: Option<usize>,
    reproduce: String,
}

/// In o200k tokens.
#[derive(Clone, Copy, Default, Serialize)]
struct Saving {
    cases: usize,
    raw_tokens: usize,
    view_tokens: usize,
}

impl Saving {
    fn add(&mut self, record: &Record) {
        self.cases += 1;
        self.raw_tokens += record.raw_tokens;
        self.view_tokens += record.view_tokens;
    }

    fn percent(self) -> f64 {
        100.0 * (self.raw_tokens as f64 - self.view_tokens as f64) / self.raw_tokens.max(1) as f64
    }
}

impl Finding {
    /// The most serious first.
    fn all<'a>(records: impl Iterator<Item = &'a Record>, rerun: &str) -> Vec<Self> {
        let breaches = records.flat_map(|it| it.breaches.iter().map(move |breach| (it, breach)));
        let mut findings =
            Vec::from_iter(breaches.map(|(record, Breach { oracle, fault })| Self {
                oracle: *oracle,
                severity: oracle.severity(),
                filter: record.filter().to_owned(),
                case: record.id.clone(),
                command: record.command.clone(),
                detail: fault.detail.clone(),
                raw_line: fault.raw_line,
                view_line: fault.view_line,
                reproduce: format!("{rerun} --only {}", quote(&record.id)),
            }));
        findings.sort_by_key(|finding| (finding.severity, finding.filter.clone(), finding.oracle));
        findings
    }
}

impl Report {
    /// `rerun` is the command that repeats the run, to which a finding adds its case.
    pub fn new(
        subject: &Subject,
        seed: u64,
        records: &[Record],
        coverage: Coverage,
        rerun: &str,
    ) -> Self {
        let own = || records.iter().filter(|record| !record.is_carried_over);
        let ran = || own().filter(|record| record.verdict != Verdict::Skipped);
        let mut savings = BTreeMap::<String, Saving>::new();
        for record in ran() {
            savings.entry(record.filter().to_owned()).or_default().add(record);
        }
        let findings = Finding::all(ran(), rerun);
        Self {
            binary: subject.path.display().to_string(),
            version: subject.version.clone(),
            seed,
            seconds: 0,
            part: None,
            failures: Vec::new(),
            cases: ran().count(),
            replayed: ran().filter(|record| record.is_replayed).count(),
            status_only: ran().filter(|record| record.verdict == Verdict::StatusOnly).count(),
            unreproduced: ran()
                .filter(|it| !it.unreproduced.is_empty())
                .map(|it| it.id.clone())
                .collect(),
            skipped: tally(own().filter_map(|record| record.missing.clone())),
            unchecked: Oracle::all().filter(|it| !ran().any(|case| case.can_break(*it))).collect(),
            interfaces: tally(ran().map(|record| record.interface.clone())),
            oracles: Oracle::all()
                .map(|it| (it, findings.iter().filter(|found| found.oracle == it).count()))
                .collect(),
            findings,
            carried_over: Finding::all(records.iter().filter(|it| it.is_carried_over), rerun),
            savings,
            coverage,
            comparison: None,
        }
    }

    /// Decides whether the run passes. Part of a run cannot be held to whole-run shares.
    pub fn apply_gate(&mut self, forbids_skips: bool) {
        if !self.findings.is_empty() {
            self.failures.push(format!("Findings: {}", self.findings.len()));
        }
        let has_stopped = self.skipped.contains_key(NO_HANGS);
        if has_stopped {
            self.failures.push(format!("The run was stopped after {MOST_HANGS} cases had hung"));
        }
        let (is_whole, gaps) = (self.part.is_none() && !has_stopped, self.coverage.gaps());
        if is_whole && !gaps.is_empty() {
            self.failures.push(format!("No case for {}", gaps.join(", ")));
        }
        if is_whole && self.status_only * 100 >= self.cases * STATUS_ONLY_PERCENT {
            self.failures
                .push(format!("{STATUS_ONLY_PERCENT}% or more of the cases vary when run raw"));
        }
        if self.cases == 0 || forbids_skips && !self.skipped.is_empty() {
            self.failures.push(format!("Cases were skipped for want of {}", self.missing()));
        }
    }

    pub fn save(&self, folder: &Path, records: &[Record]) -> anyhow::Result<()> {
        fs::write(folder.join("report.json"), serde_json::to_string_pretty(self)? + "\n")?;
        Ok(fs::write(folder.join("report.html"), page::render(self, records).into_string())?)
    }

    pub fn summary(&self) -> String {
        let Self { version, cases, replayed, status_only, seconds, .. } = self;
        let shown = self.findings.iter().take(FINDINGS_IN_SUMMARY);
        let mut lines: Vec<String> = shown
            .map(|it| {
                format!(
                    "{} in {}: {}",
                    it.oracle,
                    it.case,
                    it.detail.replace(char::is_control, " ")
                )
            })
            .collect();
        lines.push(format!(
            "{version}: {cases} cases in {seconds} s ({replayed} replayed, {status_only} checked on status only)"
        ));
        if !self.skipped.is_empty() {
            let count: usize = self.skipped.values().sum();
            lines.push(format!("Skipped {count} cases for want of {}", self.missing()));
        }
        if !self.unreproduced.is_empty() {
            lines.push(format!(
                "Not counted: {} cases with a breach that did not reproduce",
                self.unreproduced.len()
            ));
        }
        lines.extend(self.comparison.as_ref().map(Comparison::summary));
        lines.extend(self.failures.iter().map(|failure| format!("FAILED. {failure}")));
        lines
            .extend(self.scope().or_else(|| self.failures.is_empty().then(|| "Passed".to_owned())));
        lines.join("\n") + "\n"
    }

    /// What a part of a run says in place of "passed". None for a whole run.
    fn scope(&self) -> Option<String> {
        let Part { only, of } = self.part.as_ref()?;
        let (cases, findings, only) = (self.cases, self.findings.len(), only.join(" or "));
        let earlier = match self.carried_over.len() {
            0 => String::new(),
            count => format!(". Findings of an earlier run that were not tried again: {count}"),
        };
        Some(format!(
            "Only {cases} of {of} cases ran, those with {only} in their id. Findings in them: {findings}{earlier}"
        ))
    }

    fn missing(&self) -> String {
        Vec::from_iter(self.skipped.keys().cloned()).join(", ")
    }
}

fn tally(names: impl Iterator<Item = String>) -> BTreeMap<String, usize> {
    let mut counts = BTreeMap::new();
    names.for_each(|name| *counts.entry(name).or_default() += 1);
    counts
}
