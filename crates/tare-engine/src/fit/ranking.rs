//! Sorts an outline's distinct findings by how likely each is to explain a failure.

use std::ops::Range;

use rustc_hash::{FxHashMap, FxHashSet};

use super::errors::Errors;
use super::outline::{Finding, Kind, Outline};
use crate::signal::Severity;

/// A finding, and how many of its family come before it.
pub(super) type Ranked<'o> = (usize, &'o Finding);

/// In each list, one of every family comes before a second of any.
#[derive(Default)]
pub(super) struct Ranking<'o> {
    /// The rows where failed steps end, in order.
    pub exits: Vec<usize>,
    pub outcomes: Vec<Ranked<'o>>,
    pub errors: Vec<Ranked<'o>>,
    /// Errors that a run which passes may print too: those that are logged, or are in a CI step
    /// other than the one that failed.
    pub logged: Vec<Ranked<'o>>,
    pub failed_tests: Vec<Ranked<'o>>,
    pub hints: Vec<Ranked<'o>>,
}

impl<'o> Ranking<'o> {
    /// Until the output `is_final`, the step that is under way may yet fail.
    pub fn new(outline: &'o Outline, errors: &Errors, is_final: bool) -> Self {
        let rows_of = |severity| {
            let findings = outline.findings.iter().filter(|finding| finding.severity == severity);
            Some(findings.map(|finding| finding.row).collect::<Vec<_>>())
                .filter(|it| !it.is_empty())
        };
        let exits =
            rows_of(Severity::StepExit).or_else(|| rows_of(Severity::Exit)).unwrap_or_default();
        let last = outline.rows.len().checked_sub(1).filter(|_| !is_final);
        let steps = steps_with_errors(outline, exits.iter().copied().chain(last));
        let is_aside = |finding: &Finding| {
            let next = steps.partition_point(|step| step.end <= finding.row);
            let is_inside = steps.get(next).is_some_and(|step| step.contains(&finding.row));
            !steps.is_empty() && !is_inside && finding.severity != Severity::StepExit
        };

        let mut findings: Vec<_> =
            outline.findings.iter().filter(|it| !errors.is_shown(it)).collect();
        findings
            .sort_by_cached_key(|it| (is_aside(it), it.severity, distance(it, &exits, outline)));
        let mut seen = FxHashSet::default();
        findings.retain(|finding| seen.insert(finding.identity));
        let mut families = FxHashMap::<u64, usize>::default();
        let number = |finding: &'o Finding| {
            (*families.entry(finding.family).and_modify(|nth| *nth += 1).or_default(), finding)
        };
        let mut ranked: Vec<_> = findings.into_iter().map(number).collect();
        ranked.sort_by_key(|(nth, _)| *nth);

        let mut ranking = Self { exits, ..Self::default() };
        for (nth, finding) in ranked {
            let list = match finding.severity {
                Severity::Suspect | Severity::Warning => &mut ranking.hints,
                Severity::PassingTotals if is_aside(finding) => continue,
                _ if is_aside(finding) => &mut ranking.logged,
                Severity::Logged => &mut ranking.logged,
                Severity::Report | Severity::Error => &mut ranking.errors,
                Severity::FailedTest => &mut ranking.failed_tests,
                _ => &mut ranking.outcomes,
            };
            list.push((nth, finding));
        }
        ranking
    }
}

/// The first finding of each family.
pub(super) fn one_of_each<'r, 'o>(ranked: &'r [Ranked<'o>]) -> &'r [Ranked<'o>] {
    &ranked[..ranked.partition_point(|(nth, _)| *nth == 0)]
}

/// The CI steps that end at these rows, in order. A step with no error of its own is left out,
/// since it may only pass on the result of an earlier one.
fn steps_with_errors(outline: &Outline, ends: impl Iterator<Item = usize>) -> Vec<Range<usize>> {
    let step = |end: usize| {
        Some(outline.owners(end).find(|&row| outline.rows[row].kind == Kind::Step)?..end + 1)
    };
    let explains = |it: &&Finding| {
        matches!(it.severity, Severity::Report | Severity::Error | Severity::FailedTest)
    };
    let reasons: Vec<usize> = outline.findings.iter().filter(explains).map(|it| it.row).collect();
    let has_errors = |step: &Range<usize>| {
        reasons
            .get(reasons.partition_point(|&row| row < step.start))
            .is_some_and(|row| step.contains(row))
    };
    ends.filter_map(step).filter(has_errors).collect()
}

/// The lesser, the likelier to matter. Of a tool's reports that is the first, which may have caused
/// the rest. Of loose lines it is the last before a failed step's end.
fn distance(finding: &Finding, exits: &[usize], outline: &Outline) -> usize {
    let (row, end) = (finding.row, outline.rows.len());
    let next = exits.partition_point(|&exit| exit < row);
    match exits.get(next) {
        _ if finding.is_block => row - next.checked_sub(1).map_or(0, |last| exits[last]),
        _ if finding.severity <= Severity::Exit => end - row,
        Some(exit) => exit - row,
        None => 2 * end - row,
    }
}
