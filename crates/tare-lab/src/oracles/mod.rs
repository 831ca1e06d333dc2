//! The oracles: one rule of the contract each. They know nothing of how a binary filters.

mod behaviour;
mod content;
mod facts;
mod gateway;
#[cfg(test)]
mod tests;

use std::fmt;

use serde::{Deserialize, Serialize};

use crate::cases::{Case, Probe, Scene};
use crate::interfaces::{FilteredRun, Run};
use crate::mask::{masked, visible};
use crate::process::{Output, Status};

/// The most serious first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Oracle {
    ExitCode,
    SameBehaviour,
    NoBreakage,
    NoCrash,
    ExecutionNotHelp,
    StableHistory,
    UntouchedBytes,
    StreamFidelity,
    SignalSurvival,
    Recovery,
    DeclaredBehaviour,
    NeverWorse,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Severity {
    /// Something else happened than the agent asked for.
    Critical,
    /// The agent is told less than it needs.
    Major,
    /// It costs tokens, or a filter is not as described.
    Minor,
}

/// A rule that a case broke.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Breach {
    pub oracle: Oracle,
    pub detail: String,
}

type Check = fn(&Evidence) -> Option<String>;

const CHECKS: &[(Oracle, Check)] = &[
    (Oracle::ExitCode, behaviour::exit_code),
    (Oracle::SameBehaviour, behaviour::same_behaviour),
    (Oracle::NoBreakage, behaviour::no_breakage),
    (Oracle::NoCrash, behaviour::no_crash),
    (Oracle::ExecutionNotHelp, behaviour::execution_not_help),
    (Oracle::StableHistory, gateway::stable_history),
    (Oracle::UntouchedBytes, gateway::untouched_bytes),
    (Oracle::StreamFidelity, content::stream_fidelity),
    (Oracle::SignalSurvival, |it| {
        content::signal_survival(it).or_else(|| gateway::lost_in_later_results(it))
    }),
    (Oracle::Recovery, |it| content::recovery(it).or_else(|| gateway::wrong_later_recall(it))),
    (Oracle::DeclaredBehaviour, content::declared_behaviour),
    (Oracle::NeverWorse, |it| content::never_worse(it).or_else(|| gateway::grown_later_result(it))),
];

impl Oracle {
    pub fn all() -> impl Iterator<Item = Self> {
        CHECKS.iter().map(|(oracle, _)| *oracle)
    }

    /// The rule, for a reader of the report.
    pub fn rule(self) -> &'static str {
        match self {
            Self::ExitCode => "The exit status is the same as raw.",
            Self::SameBehaviour => "The same programs run, once, with the same effects.",
            Self::NoBreakage => "A working command still works.",
            Self::NoCrash => "No panic and no hang, and the fallback runs.",
            Self::ExecutionNotHelp => "The command runs, not the binary's own help.",
            Self::StableHistory => "The gateway sends a result as the same bytes ever after.",
            Self::UntouchedBytes => "The gateway changes nothing but tool results.",
            Self::StreamFidelity => "What was on stderr does not vanish.",
            Self::SignalSurvival => {
                "Errors, paths, line numbers and counts stay, or a note leads to them."
            }
            Self::Recovery => "Following a note gives back what was cut.",
            Self::DeclaredBehaviour => "TOML filters match their inline tests.",
            Self::NeverWorse => "No more tokens than raw.",
        }
    }

    pub fn severity(self) -> Severity {
        match self {
            Self::StreamFidelity | Self::SignalSurvival | Self::Recovery => Severity::Major,
            Self::DeclaredBehaviour | Self::NeverWorse => Severity::Minor,
            _ => Severity::Critical,
        }
    }
}

impl fmt::Display for Oracle {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        self.serialize(formatter)
    }
}

impl fmt::Display for Severity {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        self.serialize(formatter)
    }
}

/// Both runs of a case.
pub struct Evidence<'a> {
    binary: &'a str,
    case: &'a Case,
    raw: &'a Run,
    filtered: &'a FilteredRun,
    raw_text: String,
    /// Without the one line in which the binary may name a file that the case has broken.
    view: String,
    /// All that the view's notes lead to.
    recalled: String,
}

impl<'a> Evidence<'a> {
    pub fn new(binary: &'a str, case: &'a Case, raw: &'a Run, filtered: &'a FilteredRun) -> Self {
        let mut view = filtered.run.output.text();
        if let Some(file) = case.setup.and_then(|setup| setup.warns_of.as_ref()) {
            let is_warning = |line: &&str| line.starts_with(binary) && line.contains(file);
            let warning = view.split_inclusive('\n').find(is_warning);
            view = warning.map_or(view.clone(), |warning| view.replacen(warning, "", 1));
        }
        let recalled = filtered.recalls.iter().map(|recall| recall.output.out() + "\n").collect();
        Self { binary, case, raw, filtered, raw_text: raw.output.text(), view, recalled }
    }

    /// Whether other programs ran than raw, or with other arguments.
    fn has_other_calls(&self) -> bool {
        let [raw, seen] = [self.raw, &self.filtered.run].map(|run| run.effects.calls.iter());
        raw.map(|call| &call.words).ne(seen.map(|call| &call.words))
    }
}

pub fn judge(evidence: &Evidence) -> Vec<Breach> {
    let breach = |(oracle, check): &(Oracle, Check)| {
        Some(Breach { oracle: *oracle, detail: check(evidence)? })
    };
    // A stand-in prints its fixture whatever it is asked, which the real tool would not.
    let is_misplayed =
        matches!(evidence.case.scene, Scene::Replay(_)) && evidence.has_other_calls();
    let can_tell = |(oracle, _): &&(Oracle, Check)| {
        !is_misplayed
            || matches!(oracle, Oracle::SameBehaviour | Oracle::NoCrash | Oracle::ExecutionNotHelp)
    };
    CHECKS.iter().filter(can_tell).filter_map(breach).collect()
}

/// A subcommand has no raw run to compare with, so its entry says what is right.
pub fn judge_probe(probe: &Probe, output: &Output) -> anyhow::Result<Option<Breach>> {
    let oracle = match probe.line.contains("tare verify") {
        true => Oracle::DeclaredBehaviour,
        false => Oracle::NoBreakage,
    };
    let (oracle, detail) = if let Some(crash) = behaviour::crash(output, "") {
        (Oracle::NoCrash, crash)
    } else if output.status != Status::Exit(probe.exit) {
        (oracle, format!("ended with {}, not exit {}", output.status, probe.exit))
    } else if !regex::Regex::new(&probe.prints)?.is_match(&output.text()) {
        (oracle, format!("printed nothing like `{}`", probe.prints))
    } else {
        return Ok(None);
    };
    Ok(Some(Breach { oracle, detail }))
}

/// Whether some word of `raw` is nowhere in `view`.
pub fn removes_content(raw: &str, view: &str) -> bool {
    raw != view && {
        let (raw, view) = (plain(raw), plain(view));
        !facts::words(&raw).is_subset(&facts::words(&view))
    }
}

/// How many of the facts in `raw` stand in `view` itself, and how many there are.
pub fn count_facts(raw: &str, view: &str) -> (usize, usize) {
    let (raw, view) = (plain(raw), plain(view));
    let (facts, reading) = (facts::facts(&raw), facts::Reading::of(&view));
    (facts.iter().filter(|fact| reading.has(fact)).count(), facts.len())
}

fn plain(text: &str) -> String {
    masked(&visible(text))
}
