//! The order of the sessions, and working through them.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex};
use std::{fmt, thread};

use anyhow::{anyhow, ensure};
use serde::{Deserialize, Serialize};
use signal_hook::consts::{SIGHUP, SIGINT, SIGTERM};

use super::journal::Journal;
use super::session::{Ending, Rig};
use super::tasks::Task;

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Arm {
    Without,
    With,
}

/// A session that is to be run.
pub struct Slot<'a> {
    pub task: &'a Task,
    pub trial: u8,
    pub arm: Arm,
}

/// A pair's sessions, in the order in which they run.
pub type Pair<'a> = [Slot<'a>; 2];

/// Every task has its first trial before any has its second. A coin decides which arm of a pair
/// goes first, so that neither gains from a warm cache or a provider's good hour.
pub fn plan(tasks: &[Task], trials: u8, seed: u64) -> Vec<Pair<'_>> {
    let mut random = fastrand::Rng::with_seed(seed);
    let mut pairs = Vec::new();
    for trial in 1..=trials {
        let mut round = Vec::from_iter(tasks);
        random.shuffle(&mut round);
        for task in round {
            let mut arms = [Arm::Without, Arm::With];
            random.shuffle(&mut arms);
            pairs.push(arms.map(|arm| Slot { task, trial, arm }));
        }
    }
    pairs
}

struct Progress<'a> {
    pairs: std::slice::Iter<'a, Pair<'a>>,
    spent: f64,
    /// The first failure. Sessions that are under way still finish.
    fault: Option<anyhow::Error>,
}

/// Runs each session that the journal lacks.
pub fn work_through(
    pairs: &[Pair],
    rig: &Rig,
    journal: &Journal,
    budget: f64,
) -> anyhow::Result<()> {
    // Agents have process groups of their own, and would go on spending after a Ctrl-C.
    let is_interrupted = Arc::new(AtomicBool::new(false));
    for signal in [SIGHUP, SIGINT, SIGTERM] {
        signal_hook::flag::register(signal, Arc::clone(&is_interrupted))?;
    }
    let progress = Mutex::new(Progress { pairs: pairs.iter(), spent: 0.0, fault: None });
    let lock = || progress.lock().expect("no worker panics");
    let next_pair = || lock().pairs.next();
    let run = |slot: &Slot| {
        ensure!(!is_interrupted.load(Ordering::Relaxed), "interrupted");
        ensure!(lock().spent <= budget, "the budget of ${budget:.2} is spent");
        let session = rig.run(slot, &is_interrupted)?;
        let cost = session.usage.cost(rig.args.prices);
        lock().spent += cost;
        journal.record(slot, &session)?;
        if let Ending::Abandoned(reason) = session.ending {
            return Err(anyhow!(reason).context(slot.to_string()));
        }
        let result = if session.success { "passed" } else { "failed" };
        eprintln!("{slot}: {result} in {} turns, ${cost:.3}", session.turns);
        Ok(())
    };
    let work = || {
        let slots = std::iter::from_fn(next_pair).flatten().filter(|slot| !journal.has(slot));
        if let Err(fault) = slots.take_while(|_| lock().fault.is_none()).try_for_each(run) {
            lock().fault.get_or_insert(fault);
        }
    };
    thread::scope(|scope| {
        for _ in 0..rig.args.jobs.get() {
            scope.spawn(work);
        }
    });
    lock().fault.take().map_or(Ok(()), Err)
}

impl fmt::Display for Slot<'_> {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let arm = if self.arm == Arm::With { "with" } else { "without" };
        write!(out, "{}-{}-{arm}", self.task.name, self.trial)
    }
}

#[cfg(test)]
mod tests {
    use std::collections::HashSet;

    use super::super::tasks;
    use super::*;

    #[test]
    fn the_seed_decides_the_order_and_each_session_runs_once() {
        let tasks = tasks::all().unwrap();
        let order =
            |seed| Vec::from_iter(plan(&tasks, 3, seed).iter().flatten().map(Slot::to_string));
        assert_eq!(order(1), order(1));
        assert_ne!(order(1), order(2));
        assert_eq!(HashSet::<String>::from_iter(order(1)).len(), tasks.len() * 6);
        let pairs = plan(&tasks, 40, 1);
        let with_first = pairs.iter().filter(|pair| pair[0].arm == Arm::With).count();
        assert!((40..60).contains(&(100 * with_first / pairs.len())));
    }
}
