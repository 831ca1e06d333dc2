//! What the sessions add up to.

use std::collections::BTreeMap;
use std::fmt;

use serde::Serialize;

use super::cost::Prices;
use super::interval::{Interval, mean};
use super::journal::{Journal, Settings};
use super::schedule::{Arm, Pair};
use super::session::{Ending, Session};
use crate::judge::sessions::{Opinion, Sessions, Step};
use crate::judge::{Judge, conduct};
use crate::text::count_tokens;

/// How many pairs the text names for a closer look.
const NAMED_PAIRS: usize = 5;

struct Measure {
    name: &'static str,
    is_rate: bool,
    decimals: usize,
    of: fn(&Session, Prices) -> f64,
}

const fn count(name: &'static str, decimals: usize, of: fn(&Session, Prices) -> f64) -> Measure {
    Measure { name, is_rate: false, decimals, of }
}

static MEASURES: [Measure; 7] = [
    Measure { name: "success", is_rate: true, decimals: 2, of: |it, _| it.success.into() },
    count("turns", 1, |it, _| it.turns as f64),
    count("retries", 2, |it, _| conduct::retries(&it.steps) as f64),
    count("recalls", 2, |it, _| conduct::recalls(&it.steps) as f64),
    count("tool_tokens", 0, |it, _| it.steps.iter().map(|it| count_tokens(&it.shown) as f64).sum()),
    count("tokens", 0, |it, _| it.usage.total() as f64),
    count("cost", 4, |it, prices| it.usage.cost(prices)),
];

#[derive(Serialize)]
pub struct Report {
    settings: Settings,
    prices: Prices,
    measures: BTreeMap<&'static str, Estimate>,
    tasks: BTreeMap<String, BTreeMap<&'static str, Arms>>,
    skipped: BTreeMap<String, String>,
    /// Sessions that were stopped at a limit, and count.
    limited: Arms,
    /// Sessions that do not count, and were run again.
    abandoned: Arms,
    /// The cost of all sessions, abandoned ones included.
    spent: f64,
    tare_saved: i64,
    /// Keyed by the name of the pair's file.
    judge: BTreeMap<String, Opinion>,
}

#[derive(Clone, Copy, Serialize)]
struct Arms {
    without: f64,
    with: f64,
}

#[derive(Serialize)]
struct Estimate {
    #[serde(flatten)]
    means: Arms,
    difference: f64,
    interval: Option<Interval>,
    verdict: &'static str,
}

impl Report {
    /// Also saves each pair as `tare-lab judge --sessions` reads it.
    pub fn new(
        settings: Settings,
        pairs: &[Pair],
        journal: &Journal,
        skipped: BTreeMap<String, String>,
        prices: Prices,
    ) -> anyhow::Result<Self> {
        let built_in = Judge::built_in()?;
        let mut of_tasks: BTreeMap<String, Vec<Session>> = BTreeMap::new();
        let mut judge = BTreeMap::new();
        for [first, second] in pairs {
            let mut both = [journal.session(first)?, journal.session(second)?];
            both.sort_by_key(|session| session.arm == Arm::With);
            let whole = side_by_side(&first.task.prompt, &both[0].steps, &both[1].steps);
            let name = format!("pairs/{}-{}.json", first.task.name, first.trial);
            journal.write(&name, &serde_json::to_string_pretty(&whole)?)?;
            judge.extend(built_in.judge_sessions(&whole)?.ok().map(|opinion| (name, opinion)));
            of_tasks.entry(first.task.name.clone()).or_default().extend(both);
        }
        let means = |sessions: &[Session]| {
            let of_arms = |measure: &Measure| {
                Arms::by(|arm| mean(in_arm(sessions, arm).map(|it| (measure.of)(it, prices))))
            };
            BTreeMap::from_iter(MEASURES.iter().map(|measure| (measure.name, of_arms(measure))))
        };
        let tasks =
            BTreeMap::from_iter(of_tasks.iter().map(|(name, it)| (name.clone(), means(it))));
        let estimate = |measure: &Measure| {
            let of_tasks = Vec::from_iter(tasks.values().map(|task| task[measure.name]));
            (measure.name, Estimate::new(&of_tasks, measure.is_rate))
        };
        let (counted, abandoned) =
            (Vec::from_iter(of_tasks.into_values().flatten()), journal.abandoned()?);
        let limited = |arm| in_arm(&counted, arm).filter(|it| it.ending == Ending::Limit).count();
        Ok(Self {
            settings,
            prices,
            measures: MEASURES.iter().map(estimate).collect(),
            tasks,
            skipped,
            limited: Arms::by(|arm| limited(arm) as f64),
            abandoned: Arms::by(|arm| in_arm(&abandoned, arm).count() as f64),
            spent: counted.iter().chain(&abandoned).map(|it| it.usage.cost(prices)).sum(),
            tare_saved: counted.iter().map(|it| it.tare_saved).sum(),
            judge,
        })
    }
}

fn in_arm(sessions: &[Session], arm: Arm) -> impl Iterator<Item = &Session> {
    sessions.iter().filter(move |session| session.arm == arm)
}

/// A cut with no note cannot be recalled. But as long as both sessions make the same calls, one
/// was shown the raw output of the other.
fn side_by_side(prompt: &str, without: &[Step], with: &[Step]) -> Sessions {
    let mut with = with.to_vec();
    for (step, twin) in with.iter_mut().zip(without).take_while(|(a, b)| a.command == b.command) {
        if step.raw.is_none() && step.shown.len() < twin.shown.len() {
            step.raw = Some(twin.shown.clone());
        }
    }
    Sessions { task: prompt.to_owned(), without: without.to_vec(), with }
}

impl Arms {
    fn by(value: impl Fn(Arm) -> f64) -> Self {
        Self { without: value(Arm::Without), with: value(Arm::With) }
    }
}

impl Estimate {
    fn new(tasks: &[Arms], is_rate: bool) -> Self {
        let differences = Vec::from_iter(tasks.iter().map(|task| task.with - task.without));
        let interval =
            if is_rate { Interval::of_rates(&differences) } else { Interval::of(&differences) };
        let verdict = match interval {
            None => "too few tasks to tell",
            Some(interval) if interval.holds(0.0) => "no detectable difference",
            Some(interval) if interval.low > 0.0 => "higher with tare",
            Some(_) => "lower with tare",
        };
        let means = Arms {
            without: mean(tasks.iter().map(|task| task.without)),
            with: mean(tasks.iter().map(|task| task.with)),
        };
        Self { means, difference: mean(differences.into_iter()), interval, verdict }
    }
}

impl fmt::Display for Report {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let Settings { binary, agent, model, trials, seed, .. } = &self.settings;
        writeln!(out, "{binary} in {agent}, with {model}")?;
        writeln!(out, "Tasks: {}, trials of each: {trials}, seed: {seed}\n", self.tasks.len())?;
        self.write_measures(out)?;
        self.write_tasks(out)?;
        self.write_opinions(out)?;
        for (task, reason) in &self.skipped {
            writeln!(out, "Skipped, not passed: {task} ({reason})")?;
        }
        for (what, Arms { without, with }) in
            [("Stopped at a limit", self.limited), ("Abandoned and run again", self.abandoned)]
        {
            if without + with > 0.0 {
                writeln!(out, "{what}: {without} without tare, {with} with it")?;
            }
        }
        if self.tare_saved == 0 {
            writeln!(out, "tare's ledger shows no saving: it may have changed no output at all.")?;
        }
        writeln!(out, "Spent: ${:.2}, at {}", self.spent, self.prices)
    }
}

impl Report {
    fn write_measures(&self, out: &mut fmt::Formatter) -> fmt::Result {
        writeln!(out, "Per session    without      with  difference          95% interval")?;
        for Measure { name, decimals, .. } in &MEASURES {
            let Estimate { means: Arms { without, with }, difference, interval, verdict } =
                self.measures[name];
            let range = |Interval { low, high }| format!("{low:+.decimals$} to {high:+.decimals$}");
            writeln!(
                out,
                "{name:12}{without:10.decimals$}{with:10.decimals$}{difference:+12.decimals$}{:>22}  {verdict}",
                interval.map(range).unwrap_or_default()
            )?;
        }
        Ok(())
    }

    fn write_tasks(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let shown = || MEASURES.iter().filter(|measure| !measure.name.ends_with("tokens"));
        let heads = String::from_iter(shown().map(|measure| format!("{:>16}", measure.name)));
        writeln!(out, "\nWithout/with{heads}")?;
        for (task, means) in &self.tasks {
            let cell = |Measure { name, decimals, .. }: &Measure| {
                let Arms { without, with } = means[name];
                format!("{:>16}", format!("{without:.decimals$}/{with:.decimals$}"))
            };
            writeln!(out, "{task:12}{}", String::from_iter(shown().map(cell)))?;
        }
        Ok(())
    }

    fn write_opinions(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let count = |of: fn(&Opinion) -> f64| self.judge.values().filter(|it| of(it) > 0.5).count();
        writeln!(
            out,
            "\nThe judge's advice, of {} pairs: with tare, the agent may have lacked something in {}, \
             retried in {} and took longer in {}.",
            self.judge.len(),
            count(|it| it.lacked),
            count(|it| it.retried),
            count(|it| it.took_longer)
        )?;
        let worry = |it: &Opinion| it.lacked + it.retried + it.took_longer;
        let mut ranked = Vec::from_iter(self.judge.iter().filter(|(_, it)| worry(it) > 0.5));
        ranked.sort_by(|a, b| worry(b.1).total_cmp(&worry(a.1)));
        for (file, opinion) in ranked.into_iter().take(NAMED_PAIRS) {
            write!(out, "  {file:26}{opinion}")?;
        }
        writeln!(out)
    }
}
