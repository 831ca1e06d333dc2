//! Finds recorded sessions, and reads the agents' own formats.

use std::ops::ControlFlow;
use std::path::{Path, PathBuf};

use anyhow::{Context, anyhow};
use serde_json::Value;
use tare_agents::Agent;
use tare_agents::transcripts::{self, Event, Whole};
use tare_engine::{Call, CallKind};
use walkdir::WalkDir;

use super::neutral;

/// One conversation, in order.
#[derive(Default)]
pub struct Session {
    pub name: String,
    /// Whose cap applies, where that is known.
    pub agent: Option<&'static Agent>,
    pub steps: Vec<Step>,
}

#[derive(Debug, PartialEq)]
pub enum Step {
    /// The model wrote this, as prose or as a call's arguments.
    Wrote(String),
    /// The model wrote prose of which only the number of tokens was recorded.
    WroteTokens(usize),
    /// The model read this, and no binary would have changed it.
    Read(String),
    /// The model read a command's output.
    Printed(Printed),
}

#[derive(Debug, Default, PartialEq)]
pub struct Printed {
    pub command: String,
    pub output: String,
    pub exit_code: Option<i32>,
    /// What the recording itself says that the model went on to use.
    pub used_later: Vec<String>,
}

impl Step {
    pub fn call(input: &Value) -> Self {
        Self::Wrote(strings(input))
    }

    /// The agent's own searches and listings stand as the commands that they resemble.
    pub fn result(tool: &str, input: &Value, printed: Printed) -> Self {
        let call = Call::new(tool, input);
        match call.kind {
            CallKind::Shell | CallKind::Search | CallKind::Listing => {
                Self::Printed(Printed { command: call.command.text, ..printed })
            }
            _ => Self::Read(printed.output),
        }
    }
}

/// Every string and number in `value`, each on a line of its own.
fn strings(value: &Value) -> String {
    match value {
        Value::Array(items) => items.iter().map(strings).collect(),
        Value::Object(fields) => fields.values().map(strings).collect(),
        Value::String(text) => format!("{text}\n"),
        Value::Number(number) => format!("{number}\n"),
        Value::Null | Value::Bool(_) => String::new(),
    }
}

/// The files that are named, and those under the folders that may be transcripts.
pub fn files(paths: &[PathBuf]) -> anyhow::Result<Vec<PathBuf>> {
    let mut files = Vec::new();
    for entry in paths.iter().flat_map(|path| WalkDir::new(path).sort_by_file_name()) {
        // The error's message includes its cause, which would otherwise be printed twice.
        let entry = entry.map_err(|error| anyhow!("{error}"))?;
        let name = entry.file_name().to_string_lossy();
        let is_likely =
            name.ends_with(".jsonl") || name.ends_with(".json") || name == "opencode.db";
        if entry.path().is_file() && (is_likely || entry.depth() == 0) {
            files.push(entry.into_path());
        }
    }
    Ok(files)
}

/// Gives `take` each session in a file, and returns how many lines were skipped.
pub fn read(path: &Path, take: &mut dyn FnMut(Session)) -> anyhow::Result<u64> {
    let mut read = || match transcripts::author_of(path)? {
        Some(agent) => read_agents(agent, path, take),
        None => neutral::read(path, take),
    };
    read().with_context(|| format!("cannot read {}", path.display()))
}

fn read_agents(
    agent: &'static Agent,
    path: &Path,
    take: &mut dyn FnMut(Session),
) -> anyhow::Result<u64> {
    let mut skipped = 0;
    for transcript in agent.transcripts_in(path)? {
        let mut session = Session { agent: Some(agent), ..Session::default() };
        skipped += transcript.read(|event| {
            match event {
                Event::Session { id, .. } => session.name = id,
                event => session.steps.extend(step(event)),
            }
            ControlFlow::Continue(())
        })?;
        take(session);
    }
    Ok(skipped)
}

fn step(event: Event) -> Option<Step> {
    Some(match event {
        Event::Said(text) => Step::Wrote(text),
        Event::Called(call) => Step::call(&call.input),
        // If the agent cut an output, the binary would have seen more of it than the model did.
        Event::Returned(_, outcome) if outcome.is_refusal || outcome.whole != Whole::Shown => {
            Step::Read(outcome.output)
        }
        Event::Returned(call, outcome) => {
            let (output, exit_code) = (outcome.output, outcome.exit_code);
            Step::result(
                &call.tool,
                &call.input,
                Printed { output, exit_code, ..Printed::default() },
            )
        }
        _ => return None,
    })
}
