//! How a run differs from an earlier one, or from another binary's.

use std::collections::{BTreeMap, BTreeSet};

use serde::Serialize;

use super::Saving;
use crate::oracles::Oracle;
use crate::record::{Record, Verdict};

/// Random handles alone move a saving by less than this many points.
const NOTABLE_POINTS: f64 = 1.0;

#[derive(Serialize)]
pub struct Comparison {
    pub(super) with: String,
    pub(super) new: Vec<Key>,
    /// Those that were checked again, and showed in no try.
    pub(super) fixed: Vec<Key>,
    /// Those that are no findings now, but still showed in one try.
    pub(super) intermittent: Vec<Key>,
    pub(super) unchanged: Vec<Key>,
    /// On the cases that both runs have, the greatest rise in saving first.
    pub(super) filters: Vec<Shift>,
}

#[derive(Clone, PartialEq, Eq, PartialOrd, Ord, Serialize)]
pub(super) struct Key {
    pub case: String,
    pub oracle: Oracle,
}

#[derive(Serialize)]
pub(super) struct Shift {
    pub filter: String,
    pub cases: usize,
    pub percent_before: f64,
    pub percent_now: f64,
}

impl Shift {
    pub fn points(&self) -> f64 {
        self.percent_now - self.percent_before
    }
}

impl Comparison {
    pub fn between(with: &str, before: &[Record], now: &[Record]) -> Self {
        let (before, now) = (by_id(before), by_id(now));
        let (old, new) = (keys(&before), keys(&now));
        let mut savings = BTreeMap::<&str, (Saving, Saving)>::new();
        for (old, new) in now.iter().filter_map(|(id, new)| Some((before.get(id)?, new))) {
            let named = if new.filters.is_empty() { old } else { new };
            let (before, now) = savings.entry(named.filter()).or_default();
            before.add(old);
            now.add(new);
        }
        let shifts = savings.into_iter().map(|(filter, (before, now))| Shift {
            filter: filter.to_owned(),
            cases: now.cases,
            percent_before: before.percent(),
            percent_now: now.percent(),
        });
        let mut filters: Vec<Shift> =
            shifts.filter(|it| it.points().abs() >= NOTABLE_POINTS).collect();
        filters.sort_by(|a, b| b.points().total_cmp(&a.points()));
        let is_checked = |key: &&Key| {
            let verdict = now.get(&*key.case).map(|record| record.verdict);
            verdict.is_some_and(|it| it != Verdict::StatusOnly || key.oracle == Oracle::ExitCode)
        };
        let (intermittent, fixed) =
            old.difference(&new).filter(is_checked).cloned().partition(|key| {
                now[&*key.case].unreproduced.iter().any(|breach| breach.oracle == key.oracle)
            });
        Self {
            with: with.to_owned(),
            new: new.difference(&old).cloned().collect(),
            fixed,
            intermittent,
            unchanged: old.intersection(&new).cloned().collect(),
            filters,
        }
    }

    pub fn summary(&self) -> String {
        let [new, fixed, intermittent, unchanged] =
            [&self.new, &self.fixed, &self.intermittent, &self.unchanged].map(Vec::len);
        let bolder = self.filters.iter().filter(|shift| shift.points() > 0.0).count();
        format!(
            "Against {}: {new} new, {fixed} fixed, {intermittent} intermittent, {unchanged} unchanged; {bolder} filters more aggressive",
            self.with
        )
    }
}

fn by_id(records: &[Record]) -> BTreeMap<&str, &Record> {
    let ran = records.iter().filter(|record| record.verdict != Verdict::Skipped);
    ran.map(|record| (record.id.as_str(), record)).collect()
}

fn keys(records: &BTreeMap<&str, &Record>) -> BTreeSet<Key> {
    let breaches =
        records.values().flat_map(|it| it.breaches.iter().map(move |breach| (it, breach)));
    breaches
        .map(|(record, breach)| Key { case: record.id.clone(), oracle: breach.oracle })
        .collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::oracles::{Breach, Fault};

    fn record(id: &str, fails: bool, view_tokens: usize) -> Record {
        let breach = fails.then(|| Breach { oracle: Oracle::ExitCode, fault: Fault::default() });
        Record {
            id: id.to_owned(),
            filters: vec![id.to_owned()],
            verdict: if fails { Verdict::Failed } else { Verdict::Passed },
            breaches: Vec::from_iter(breach),
            raw_tokens: 100,
            view_tokens,
            ..Record::default()
        }
    }

    #[test]
    fn sorts_findings_and_ranks_filters() {
        let before = [
            record("a", false, 90),
            record("b", true, 50),
            record("c", true, 50),
            record("d", true, 9),
        ];
        let now = [record("a", true, 10), record("b", false, 60), record("c", true, 50)];
        let Comparison { new, fixed, unchanged, filters, .. } =
            Comparison::between("", &before, &now);
        let cases = [new, fixed, unchanged]
            .map(|keys| String::from_iter(keys.into_iter().map(|it| it.case)));
        assert_eq!(cases, ["a", "b", "c"]);
        let shifts: Vec<_> = filters.iter().map(|it| (it.filter.as_str(), it.points())).collect();
        assert_eq!(shifts, [("a", 80.0), ("b", -10.0)]);
    }

    #[test]
    fn a_finding_that_still_shows_or_was_not_checked_is_not_fixed() {
        let breaches = vec![Breach { oracle: Oracle::Recovery, fault: Fault::default() }];
        let before =
            ["a", "b"].map(|id| Record { breaches: breaches.clone(), ..record(id, true, 9) });
        let now = [
            Record { unreproduced: breaches, ..record("a", false, 9) },
            Record { verdict: Verdict::StatusOnly, ..record("b", false, 9) },
        ];
        let Comparison { fixed, intermittent, .. } = Comparison::between("", &before, &now);
        assert_eq!((fixed.len(), intermittent.len(), &*intermittent[0].case), (0, 1, "a"));
    }
}
