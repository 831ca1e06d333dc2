//! The oracles: one rule of the contract each. They know nothing of how a binary filters.

mod behaviour;
mod content;
mod facts;
mod gateway;
mod invention;
mod notes;
mod owners;
mod references;
mod survival;
#[cfg(test)]
mod tests;
mod truth;

use std::fmt;

use clap::ValueEnum;
use serde::{Deserialize, Serialize};

use crate::cases::{Case, Probe, Scene};
use crate::interfaces::{FilteredRun, Run};
use crate::mask::{masked, visible};
use crate::process::{Output, Status};

/// The most serious first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, ValueEnum)]
#[serde(rename_all = "kebab-case")]
pub enum Oracle {
    ExitCode,
    SameBehaviour,
    NoBreakage,
    NoCrash,
    ExecutionNotHelp,
    StableHistory,
    UntouchedBytes,
    NothingInvented,
    RightOwner,
    ExactFileText,
    StreamFidelity,
    SignalSurvival,
    WithinCap,
    Recovery,
    DeclaredBehaviour,
    NeverWorse,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Severity {
    /// Something else happened than the agent asked for, or it is told something false.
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
    #[serde(flatten)]
    pub fault: Fault,
}

/// What is wrong, and where. The lines count from 1.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Fault {
    pub detail: String,
    pub raw_line: Option<usize>,
    pub view_line: Option<usize>,
}

impl Fault {
    fn in_raw(index: usize, detail: String) -> Self {
        Self { raw_line: Some(index + 1), ..detail.into() }
    }

    fn in_view(index: usize, detail: String) -> Self {
        Self { view_line: Some(index + 1), ..detail.into() }
    }
}

impl From<String> for Fault {
    fn from(detail: String) -> Self {
        Self { detail, ..Self::default() }
    }
}

impl Oracle {
    pub fn all() -> impl Iterator<Item = Self> {
        Self::value_variants().iter().copied()
    }

    fn check(self, it: &Evidence) -> Option<Fault> {
        let detail = match self {
            Self::ExitCode => behaviour::exit_code(it),
            Self::SameBehaviour => behaviour::same_behaviour(it),
            Self::NoBreakage => behaviour::no_breakage(it),
            Self::NoCrash => behaviour::no_crash(it),
            Self::ExecutionNotHelp => behaviour::execution_not_help(it),
            Self::StableHistory => gateway::stable_history(it),
            Self::UntouchedBytes => gateway::untouched_bytes(it),
            Self::NothingInvented => return truth::nothing_invented(it),
            Self::RightOwner => return truth::right_owner(it),
            Self::ExactFileText => match truth::exact_file_text(it) {
                None => references::wrong_read(it),
                fault => return fault,
            },
            Self::StreamFidelity => return content::stream_fidelity(it),
            Self::SignalSurvival => match content::signal_survival(it) {
                None => gateway::lost_in_later_results(it),
                fault => return fault,
            },
            Self::WithinCap => content::within_cap(it),
            Self::Recovery => content::recovery(it).or_else(|| gateway::wrong_later_recall(it)),
            Self::DeclaredBehaviour => content::declared_behaviour(it),
            Self::NeverWorse => {
                content::never_worse(it).or_else(|| gateway::grown_later_result(it))
            }
        };
        detail.map(Fault::from)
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
            Self::NothingInvented => {
                "A view holds no word, count or verdict that the output did not."
            }
            Self::RightOwner => "Each line stands under its own file, service, commit or heading.",
            Self::ExactFileText => "A file's text is exact, also beside another program's output.",
            Self::WithinCap => "A long output's view fits the agent's cap, however slowly it came.",
            Self::StreamFidelity => "What was on stderr does not vanish.",
            Self::SignalSurvival => {
                "Errors, their places and totals stand in the view. A note leads to other facts."
            }
            Self::Recovery => "Following a note gives back what was cut.",
            Self::DeclaredBehaviour => "TOML filters match their inline tests.",
            Self::NeverWorse => "No more tokens than raw.",
        }
    }

    pub fn severity(self) -> Severity {
        match self {
            Self::StreamFidelity | Self::SignalSurvival | Self::WithinCap | Self::Recovery => {
                Severity::Major
            }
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
    /// The raw text and the view as a terminal shows them, masked. None if they are the same.
    plain: Option<(String, String)>,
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
        let raw_text = raw.output.text();
        let plain = (raw_text != view).then(|| (plain(&raw_text), plain(&view)));
        Self { binary, case, raw, filtered, raw_text, view, recalled, plain }
    }

    /// Whether other programs ran than raw, or with other arguments.
    fn has_other_calls(&self) -> bool {
        let [raw, seen] = [self.raw, &self.filtered.run].map(|run| run.effects.calls.iter());
        raw.map(|call| &call.words).ne(seen.map(|call| &call.words))
    }
}

pub fn judge(evidence: &Evidence) -> Vec<Breach> {
    let breach = |oracle: Oracle| Some(Breach { oracle, fault: oracle.check(evidence)? });
    // A stand-in prints its fixture whatever it is asked, which the real tool would not.
    let is_misplayed =
        matches!(evidence.case.scene, Scene::Replay(_)) && evidence.has_other_calls();
    let can_tell = |oracle: &Oracle| {
        !is_misplayed
            || matches!(oracle, Oracle::SameBehaviour | Oracle::NoCrash | Oracle::ExecutionNotHelp)
    };
    Oracle::all().filter(can_tell).filter_map(breach).collect()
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
    Ok(Some(Breach { oracle, fault: detail.into() }))
}

/// Whether some word of `raw` is nowhere in `view`.
pub fn removes_content(raw: &str, view: &str) -> bool {
    raw != view && {
        let (raw, view) = (plain(raw), plain(view));
        !facts::Reading::of(&view).has_words(&raw)
    }
}

/// How many of the facts in `raw` stand in `view` itself, and how many there are.
pub fn count_facts(raw: &str, view: &str) -> (usize, usize) {
    let (raw, view) = (plain(raw), plain(view));
    let (facts, reading) = (facts::facts(&raw), facts::Reading::of(&view));
    (facts.iter().filter(|(_, fact)| reading.has(fact)).count(), facts.len())
}

fn plain(text: &str) -> String {
    masked(&visible(text))
}
