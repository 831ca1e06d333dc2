//! Runs the agent once, and reads what it did.

use std::collections::HashMap;
use std::fs::File;
use std::io::BufReader;
use std::ops::ControlFlow;
use std::path::PathBuf;
use std::process::Command;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

use anyhow::Context;
use serde::{Deserialize, Serialize};
use serde_json::Value;
use tare_agents::transcripts::{Call, Event, Outcome, Rows};

use super::Args;
use super::agents::Request;
use super::cost::Usage;
use super::key::Key;
use super::schedule::{Arm, Slot};
use super::workspace::Workspace;
use crate::judge::sessions::Step;
use crate::process::{self, Output, Status, Streams};
use crate::sandbox::Programs;
use crate::subject::Subject;
use crate::text::{pattern, quote};

/// What all sessions share.
pub struct Rig<'a> {
    pub args: &'a Args,
    pub programs: Programs,
    pub subject: Subject,
    /// The path of the agent's program.
    pub program: PathBuf,
    pub key: Key,
    pub filters: Option<String>,
}

#[derive(Serialize, Deserialize)]
pub struct Session {
    pub arm: Arm,
    pub ending: Ending,
    pub success: bool,
    /// How many replies the model gave.
    pub turns: usize,
    pub usage: Usage,
    /// Tokens that tare's ledger says it took out of results, as a sign that it was at work.
    pub tare_saved: i64,
    pub steps: Vec<Step>,
}

#[derive(PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Ending {
    Finished,
    /// Stopped for its turns or its time. It counts, as it stood.
    Limit,
    /// The user interrupted it, or the agent failed, as it does when the provider does.
    Abandoned(String),
}

impl Rig<'_> {
    /// Finds a fault in the set-up before anything is spent.
    pub fn rehearse(&self) -> anyhow::Result<()> {
        let workspace = self.workspace(Arm::With)?;
        self.launch(&workspace, Arm::With, "")?;
        if self.filters.is_some() {
            workspace.require("tare verify").context("`tare verify` refuses --filters")?;
        }
        Ok(())
    }

    pub fn agent_version(&self) -> anyhow::Result<String> {
        let program = self.program.to_string_lossy();
        let printed =
            self.workspace(Arm::Without)?.require(&format!("{} --version", quote(&program)));
        let printed = printed.with_context(|| format!("cannot run {program}"))?;
        let version = printed.split_whitespace().next().unwrap_or_default();
        Ok(format!("{} {version}", self.args.agent.driver().name))
    }

    pub fn run(&self, slot: &Slot, is_interrupted: &AtomicBool) -> anyhow::Result<Session> {
        let workspace = self.workspace(slot.arm)?.with_task(slot.task)?;
        let mut agent = self.launch(&workspace, slot.arm, &slot.task.prompt)?;
        let deadline = Instant::now() + Duration::from_secs(self.args.max_seconds.get().into());
        let output = process::capture_while(&mut agent, b"", Streams::Apart, || {
            !is_interrupted.load(Ordering::Relaxed)
                && Instant::now() < deadline
                && self.replies(&workspace).len() <= self.args.max_turns.get().into()
        })?;
        let replies = self.replies(&workspace);
        let ending = match output.status {
            Status::SUCCESS if !replies.is_empty() => Ending::Finished,
            _ if is_interrupted.load(Ordering::Relaxed) => Ending::Abandoned("interrupted".into()),
            Status::TimedOut if !replies.is_empty() => Ending::Limit,
            _ => Ending::Abandoned(self.last_words(&output, replies.len())),
        };
        Ok(Session {
            arm: slot.arm,
            success: !matches!(ending, Ending::Abandoned(_)) && workspace.passes(slot.task)?,
            ending,
            turns: replies.len(),
            usage: replies.into_values().sum(),
            tare_saved: if slot.arm == Arm::With { saved_tokens(&workspace)? } else { 0 },
            steps: self.steps(&workspace)?,
        })
    }

    fn workspace(&self, arm: Arm) -> anyhow::Result<Workspace<'_>> {
        Workspace::new(&self.programs, (arm == Arm::With).then_some(&*self.subject.path))
    }

    fn launch(&self, workspace: &Workspace, arm: Arm, prompt: &str) -> anyhow::Result<Command> {
        let driver = self.args.agent.driver();
        let (model, base_url) = (&self.args.model, self.args.base_url.as_deref());
        let mut agent = workspace.command(&self.program);
        (driver.configure)(&mut agent, workspace, &Request { prompt, model, base_url })?;
        agent.env(driver.key_variable, self.key.expose());
        if arm == Arm::With {
            if let Some(filters) = &self.filters {
                workspace.write_at_home(".config/tare/filters.toml", filters)?;
            }
            let init = format!("tare init --global --agent {}", driver.name);
            workspace.require(&init).with_context(|| format!("`{init}` failed"))?;
        }
        Ok(agent)
    }

    fn reader(&self) -> &'static tare_agents::Agent {
        tare_agents::named(self.args.agent.driver().name).expect("each driver is of a known agent")
    }

    /// The model's replies, keyed by their IDs. The agent may still be writing.
    fn replies(&self, workspace: &Workspace) -> HashMap<String, Usage> {
        let paths = self.reader().transcript_files(&workspace.home(), |_| None);
        let files = paths.into_iter().flat_map(File::open);
        let rows = files.flat_map(|file| Rows::new(BufReader::new(file)).map_while(Result::ok));
        let reply = self.args.agent.driver().reply;
        rows.filter_map(|row| reply(&row).map(|(id, usage)| (id.to_owned(), usage))).collect()
    }

    fn steps(&self, workspace: &Workspace) -> anyhow::Result<Vec<Step>> {
        let mut steps = Vec::new();
        for path in self.reader().transcript_files(&workspace.home(), |_| None) {
            for transcript in self.reader().transcripts_in(&path)? {
                transcript.read(|event| {
                    if let Event::Returned(call, outcome) = event {
                        steps.push(self.step(workspace, &call, &outcome));
                    }
                    ControlFlow::Continue(())
                })?;
            }
        }
        Ok(steps)
    }

    fn step(&self, workspace: &Workspace, call: &Call, outcome: &Outcome) -> Step {
        let keep = |text: &str| workspace.anonymous(&self.key.redact(text));
        let note = pattern!(r"tare recall [0-9a-f]{6,}").find(&outcome.output);
        let raw = note.and_then(|recall| workspace.require(recall.as_str()).ok());
        Step {
            command: match call.input["command"].as_str() {
                Some(line) => keep(line),
                None => keep(&format!("{} {}", call.tool, call.input)),
            },
            exit_code: outcome.exit_code.unwrap_or(outcome.is_refusal.into()),
            shown: keep(&outcome.output),
            raw: raw.as_deref().map(keep),
        }
    }

    fn last_words(&self, output: &Output, turns: usize) -> String {
        let text = self.key.redact(&output.text());
        let lines = Vec::from_iter(text.trim().lines());
        let last = lines[lines.len().saturating_sub(5)..].join("\n");
        let last = last.replace(|it: char| it.is_control() && it != '\n', "");
        format!("the agent ended with {} after {turns} turns: {last}", output.status)
    }
}

fn saved_tokens(workspace: &Workspace) -> anyhow::Result<i64> {
    let gain = workspace.shell("tare gain --format json")?;
    // The session is paid for, and is not thrown away because the agent damaged the ledger.
    let gain: Value = serde_json::from_slice(&gain.stdout).unwrap_or_default();
    let tokens = |name| gain["summary"][name].as_i64().unwrap_or_default();
    Ok(tokens("total_input") - tokens("view_tokens"))
}
