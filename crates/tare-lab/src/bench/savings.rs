//! What the model reads of each real tool in the sample projects, after each binary's `rewrite`.

use std::collections::BTreeSet;

use anyhow::ensure;

use super::table::{self, Measurement, Unit};
use super::{Pair, both};
use crate::cases::{Case, Interface, Scene};
use crate::generate::generate;
use crate::oracles::{self, Oracle};
use crate::process::{Streams, TIME_LIMIT};
use crate::record::{Record, Verdict};
use crate::runner::Runner;
use crate::sandbox::Programs;
use crate::subject::Subject;
use crate::text::count_tokens;
use crate::trial::NO_HANGS;

/// An agent cuts longer output itself, so shortening what lies past this saves nothing.
const AGENTS_CAP: usize = 30_000;

pub struct Savings {
    commands: Vec<(String, Pair<Outcome>)>,
    missing: BTreeSet<String>,
}

/// One command through one binary, beside a raw run in the same folder.
#[derive(Debug, PartialEq, Eq)]
struct Outcome {
    raw_tokens: usize,
    view_tokens: usize,
    facts: usize,
    facts_in_view: usize,
    loses_a_fact: bool,
    changes_status: bool,
}

pub fn measure(
    subjects: &Pair<Subject>,
    programs: &Programs,
    only: &[String],
) -> anyhow::Result<Savings> {
    let mut cases = generate(&subjects[0], 0, &[])?;
    cases.retain(|case| {
        is_a_plain_command(case)
            && (only.is_empty() || only.iter().any(|it| case.line.contains(it)))
    });
    for case in &mut cases {
        case.streams = Streams::Merged;
    }
    let (cache, suspects) = (programs.folder(), BTreeSet::new());
    let runner = Runner { programs, cache, jobs: None, time_limit: TIME_LIMIT, suspects };
    let [ours, theirs] = both(subjects.each_ref(), |subject| {
        ensure!(subject.has("rewrite"), "{} has no `rewrite`", subject.path.display());
        let records = runner.run_all(subject, &cases)?;
        let has_stopped = records.iter().any(|it| it.missing.as_deref() == Some(NO_HANGS));
        ensure!(!has_stopped, "{} hangs on several commands", subject.path.display());
        Ok(records)
    })?;
    let mut savings = Savings { commands: Vec::new(), missing: BTreeSet::new() };
    for (ours, theirs) in ours.iter().zip(&theirs) {
        if ours.verdict == Verdict::Skipped {
            savings.missing.extend(ours.missing.clone());
        } else {
            savings.commands.push((ours.command.clone(), [ours, theirs].map(Outcome::of)));
        }
    }
    ensure!(
        !savings.commands.is_empty(),
        "no command that is installed holds {}",
        only.join(" or ")
    );
    Ok(savings)
}

/// A real tool as the catalogue spells it. Fixtures are left out: tare's filters were made on them.
fn is_a_plain_command(case: &Case) -> bool {
    matches!((&case.scene, case.interface), (Scene::Project(_), Interface::Rewrite))
        && case.sample.as_ref().is_some_and(|(_, flags)| flags.is_empty())
}

impl Outcome {
    fn of(record: &Record) -> Self {
        let [raw, view] = [&record.raw, &record.view]
            .map(|text| text.split_at(text.floor_char_boundary(AGENTS_CAP)).0);
        let (facts_in_view, facts) = oracles::count_facts(raw, view);
        let breaks = |oracle| record.breaches.iter().any(|breach| breach.oracle == oracle);
        Self {
            raw_tokens: count_tokens(raw),
            view_tokens: count_tokens(view),
            facts,
            facts_in_view,
            loses_a_fact: breaks(Oracle::SignalSurvival),
            changes_status: breaks(Oracle::ExitCode),
        }
    }

    fn share_left(&self) -> f64 {
        self.view_tokens.max(1) as f64 / self.raw_tokens.max(1) as f64
    }
}

impl Savings {
    pub fn rows(&self) -> Vec<Measurement> {
        let sum = |figure: fn(&Outcome) -> f64| {
            [0, 1].map(|side| self.commands.iter().map(|(_, pair)| figure(&pair[side])).sum())
        };
        let over = |part: Pair<f64>, whole: Pair<f64>| [part[0] / whole[0], part[1] / whole[1]];
        let count = self.commands.len();
        let left = over(sum(|it| it.view_tokens as f64), sum(|it| it.raw_tokens as f64));
        let mean_left = over(sum(Outcome::share_left), [count as f64; 2]);
        let kept = over(sum(|it| it.facts_in_view as f64), sum(|it| it.facts as f64));
        let (losses, changes) =
            (sum(|it| it.loses_a_fact.into()), sum(|it| it.changes_status.into()));
        vec![
            Measurement::new(format!("Tokens left, over {count} commands"), Unit::Share, left),
            Measurement::new("Tokens left, the mean per command", Unit::Share, mean_left),
            Measurement::new("Facts in the view", Unit::Share, kept),
            Measurement::new("Commands that lose a fact for good", Unit::Count, losses),
            Measurement::new("Commands whose exit status changes", Unit::Count, changes),
        ]
    }

    pub fn by_command(&self, names: Pair<&str>) -> String {
        let rows = self.commands.iter().map(|(command, pair)| {
            let [our_tokens, their_tokens] = pair.each_ref().map(|it| it.view_tokens.to_string());
            let [our_facts, their_facts] =
                pair.each_ref().map(|it| format!("{} of {}", it.facts_in_view, it.facts));
            let raw = pair[0].raw_tokens.to_string();
            [format!("`{command}`"), raw, our_tokens, their_tokens, our_facts, their_facts]
        });
        let table = table::markdown(
            ["Command", "Raw tokens", names[0], names[1], "Facts", "The peer's"],
            rows,
        );
        if self.missing.is_empty() {
            return table;
        }
        let missing = Vec::from_iter(self.missing.iter().map(String::as_str)).join(", ");
        format!("{table}\nNot installed, so left out: {missing}.\n")
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn nothing_past_the_agents_cap_counts() {
        let start = "é ".repeat(AGENTS_CAP / 3);
        let raw = format!("{start}\nerror: nobody reads this\n");
        let outcome = Outcome::of(&Record { raw, view: start, ..Record::default() });
        assert_eq!((outcome.view_tokens, outcome.facts), (outcome.raw_tokens, 0));
    }
}
