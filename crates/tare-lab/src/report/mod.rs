//! What a run found, as `report.json`, `report.html` and a few lines for the terminal.

mod comparison;
pub mod page;

use std::collections::BTreeMap;
use std::fs;
use std::path::Path;

use serde::Serialize;

pub use self::comparison::Comparison;
use crate::coverage::Coverage;
use crate::oracles::{Oracle, Severity};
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
    /// Why the run failed. Empty if it passed.
    pub failures: Vec<String>,
    /// The cases that ran. Skipped ones are not among them.
    cases: usize,
    replayed: usize,
    status_only: usize,
    /// The cases with a breach that did not show every time.
    unreproduced: Vec<String>,
    /// For each missing program, the cases that needed it.
    skipped: BTreeMap<String, usize>,
    /// The oracles that no case of this run could break.
    unchecked: Vec<Oracle>,
    #[serde(rename = "ways")]
    interfaces: BTreeMap<String, usize>,
    findings: Vec<Finding>,
    savings: BTreeMap<String, Saving>,
    coverage: Coverage,
    pub comparison: Option<Comparison>,
}

#[derive(Serialize)]
struct Finding {
    oracle: Oracle,
    severity: Severity,
    filter: String,
    case: String,
    command: String,
    detail: String,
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

impl Report {
    /// `rerun` is the command that repeats the run, to which a finding adds its case.
    pub fn new(
        subject: &Subject,
        seed: u64,
        records: &[Record],
        coverage: Coverage,
        rerun: &str,
    ) -> Self {
        let ran = || records.iter().filter(|record| record.verdict != Verdict::Skipped);
        let mut savings = BTreeMap::<String, Saving>::new();
        let mut findings = Vec::new();
        for record in ran() {
            savings.entry(record.filter().to_owned()).or_default().add(record);
            findings.extend(record.breaches.iter().map(|breach| Finding {
                oracle: breach.oracle,
                severity: breach.oracle.severity(),
                filter: record.filter().to_owned(),
                case: record.id.clone(),
                command: record.command.clone(),
                detail: breach.detail.clone(),
                reproduce: format!("{rerun} --only {}", quote(&record.id)),
            }));
        }
        findings.sort_by_key(|finding| (finding.severity, finding.filter.clone(), finding.oracle));
        Self {
            binary: subject.path.display().to_string(),
            version: subject.version.clone(),
            seed,
            seconds: 0,
            failures: Vec::new(),
            cases: ran().count(),
            replayed: ran().filter(|record| record.is_replayed).count(),
            status_only: ran().filter(|record| record.verdict == Verdict::StatusOnly).count(),
            unreproduced: ran()
                .filter(|it| !it.unreproduced.is_empty())
                .map(|it| it.id.clone())
                .collect(),
            skipped: tally(records.iter().filter_map(|record| record.missing.clone())),
            unchecked: Oracle::all().filter(|it| !ran().any(|case| case.can_break(*it))).collect(),
            interfaces: tally(ran().map(|record| record.interface.clone())),
            findings,
            savings,
            coverage,
            comparison: None,
        }
    }

    /// Decides whether the run passes. Part of a run cannot be held to whole-run shares.
    pub fn apply_gate(&mut self, is_whole: bool, forbids_skips: bool) {
        if !self.findings.is_empty() {
            self.failures.push(format!("Findings: {}", self.findings.len()));
        }
        let has_stopped = self.skipped.contains_key(NO_HANGS);
        if has_stopped {
            self.failures.push(format!("The run was stopped after {MOST_HANGS} cases had hung"));
        }
        let (is_whole, gaps) = (is_whole && !has_stopped, self.coverage.gaps());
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
        lines.extend(self.failures.is_empty().then(|| "Passed".to_owned()));
        lines.join("\n") + "\n"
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
