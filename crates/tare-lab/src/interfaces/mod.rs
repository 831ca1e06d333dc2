//! Takes a case through the binary exactly as an agent or a user would.

pub mod gateway;
mod hook;
mod notes;
mod plugin;
mod shell;
mod steps;

use std::time::{Duration, Instant};

use self::gateway::Conversation;
use crate::cases::{Case, Frame, Interface, Scene};
use crate::explanation::Stages;
use crate::mask::differ;
use crate::process::{Output, Status};
use crate::sandbox::{Effects, Sandbox};
use crate::subject::{Subject, is_an_offer};
use crate::text::quote;

pub use self::notes::{Recall, has_note};
pub use self::steps::Step;

/// One run of a case's line, with or without the binary.
#[derive(Clone, Debug)]
pub struct Run {
    pub output: Output,
    pub effects: Effects,
    pub time: Duration,
}

/// A run through the binary, with all that the binary itself did.
#[derive(Clone, Debug)]
pub struct FilteredRun {
    pub run: Run,
    pub reply: Reply,
    pub recalls: Vec<Recall>,
    pub stages: Stages,
    /// Whether all of this took longer than the case allows.
    pub is_overdue: bool,
}

/// What the binary makes of a line or of its output.
#[derive(Clone, Debug, Default)]
pub struct Reply {
    /// The line that is to run in place of the case's.
    pub line: Option<String>,
    /// A script that starts the line as it is, under the binary.
    launch: Option<String>,
    view: Option<Vec<u8>>,
    /// How the binary ended when it was asked for a line or a view.
    pub answer: Option<Output>,
    /// Why an agent could not have used that answer.
    pub defect: Option<String>,
    /// Whether a hook's answer approves the command.
    pub approves: bool,
    /// Whether the words in which the agent gives the status have changed.
    pub breaks_frame: bool,
    pub conversation: Option<Conversation>,
}

impl Reply {
    fn take_view(&mut self, frame: &Frame, result: &str, status: i32) {
        let view = frame.inside(result, status);
        self.breaks_frame = view.is_none();
        self.view = Some(view.unwrap_or(result).into());
    }

    /// The first result stands for the case, and the notes of all are followed.
    fn of_conversation(
        subject: &Subject,
        sandbox: &Sandbox,
        mut conversation: Conversation,
        frame: &Frame,
        raw: &Output,
    ) -> anyhow::Result<Self> {
        let mut reply = Self::default();
        if let Some(first) = conversation.views().first() {
            reply.take_view(frame, first, raw.status.code());
        }
        let [views, raws] =
            [conversation.views(), conversation.originals()].map(|it| it.join("\n"));
        conversation.recalls = notes::follow(subject, sandbox, &views, &raws)?;
        Ok(Self { conversation: Some(conversation), ..reply })
    }
}

/// Runs the case without the binary. The sandbox must be fresh.
pub fn run_raw(sandbox: &Sandbox, case: &Case) -> anyhow::Result<Run> {
    let line = match case.interface {
        Interface::Shell(shell) => shell::launch(sandbox, shell, &case.line, &[])?,
        _ => case.line.clone(),
    };
    run_line(sandbox, case, &line)
}

fn run_line(sandbox: &Sandbox, case: &Case, line: &str) -> anyhow::Result<Run> {
    let start = Instant::now();
    let output = sandbox.shell(line, case.captured_streams())?;
    Ok(Run { output, time: start.elapsed(), effects: sandbox.take_effects()? })
}

/// Runs the case with the binary. The sandbox must be fresh.
pub fn run_filtered(
    subject: &Subject,
    sandbox: &Sandbox,
    case: &Case,
    raw: &Run,
) -> anyhow::Result<FilteredRun> {
    let mut reply = ask(subject, sandbox, case, &raw.output)?;
    let run = if case.interface.is_passive() {
        let mut run = raw.clone();
        if let Some(view) = reply.view.take() {
            (run.output.stdout, run.output.stderr) = (view, Vec::new());
        }
        // Whatever the binary ran or wrote comes on top of the command's own effects.
        let Effects { calls, changes } = sandbox.take_effects()?;
        run.effects.calls.extend(calls);
        run.effects.changes.extend(changes);
        run
    } else {
        // While it answers, the binary may run other programs, but not the line's own.
        let mut early = sandbox.take_calls()?;
        early.retain(|call| raw.effects.calls.iter().any(|it| it.words == call.words));
        let line = reply.launch.as_ref().or(reply.line.as_ref()).unwrap_or(&case.line);
        let mut run = run_line(sandbox, case, line)?;
        let new = run.effects.calls.iter_mut().filter(|call| !raw.effects.calls.contains(call));
        new.for_each(|call| call.look_past(&subject.name));
        run.effects.calls.sort();
        run.effects.calls.extend(early);
        run
    };
    let (view, raw_text) = (run.output.text(), raw.output.text());
    let recalls = notes::follow(subject, sandbox, &view, &raw_text)?;
    // A plugin that fails changes nothing, and is still named.
    let has_stages = case.setup.is_some_and(|setup| !setup.stages.is_empty());
    let is_filtered = has_stages || differ(&raw_text, &view);
    let stages =
        if is_filtered { stages(subject, sandbox, case, &raw.output)? } else { Stages::default() };
    Ok(FilteredRun { run, reply, recalls, stages, is_overdue: sandbox.time_left().is_zero() })
}

fn ask(subject: &Subject, sandbox: &Sandbox, case: &Case, raw: &Output) -> anyhow::Result<Reply> {
    Ok(match case.interface {
        Interface::Wrapper => {
            // A program that is named like a subcommand needs `--`, in tare alone.
            let program = case.line.split(' ').next().unwrap_or_default();
            let mark = if subject.is_tare() && subject.has(program) { "-- " } else { "" };
            let line = format!("{} {mark}{}", quote(&subject.name), case.line);
            Reply { line: Some(line), ..Reply::default() }
        }
        Interface::Rewrite => {
            let answer = subject.call(sandbox, &["rewrite", &case.line], b"")?;
            let line = is_an_offer(&answer).then(|| answer.out());
            Reply { line, answer: Some(answer), ..Reply::default() }
        }
        Interface::Filter => {
            let answer = filter(subject, sandbox, case, raw, &[])?;
            let defect = (answer.status != Status::SUCCESS)
                .then(|| format!("`filter` ended with {}", answer.status));
            let view = Some(answer.stdout.clone());
            Reply { view, answer: Some(answer), defect, ..Reply::default() }
        }
        Interface::Hook(hook, agent) => {
            hook::ask(subject, sandbox, (hook, agent), &case.line, raw)?
        }
        Interface::Plugin(plugin) => plugin::ask(subject, sandbox, plugin, &case.line, raw)?,
        Interface::Shell(shell) => shell::ask(subject, sandbox, shell, &case.line)?,
        Interface::Gateway(provider) => gateway::ask(subject, sandbox, provider, &case.line, raw)?,
        Interface::Probe(_) => Reply::default(),
    })
}

fn filter(
    subject: &Subject,
    sandbox: &Sandbox,
    case: &Case,
    raw: &Output,
    flags: &[&str],
) -> anyhow::Result<Output> {
    let line = if case.interface.tells_the_command() { &case.line } else { "agent-tool" };
    let command = format!("--command={line}");
    let status = format!("--exit-code={}", raw.status.code());
    let text = [raw.stdout.as_slice(), &raw.stderr].concat();
    subject.call(sandbox, &[&["filter", &command, &status], flags].concat(), &text)
}

/// A binary that cannot explain itself is filed under the program that ran.
fn stages(
    subject: &Subject,
    sandbox: &Sandbox,
    case: &Case,
    raw: &Output,
) -> anyhow::Result<Stages> {
    if subject.has("filter") {
        return Ok(Stages::of(&filter(subject, sandbox, case, raw, &["--explain"])?.err()));
    }
    let filters = Vec::from_iter(match &case.scene {
        Scene::Replay(stand_in) => Some(stand_in.program.clone()),
        _ => case.sample.as_ref().map(|(program, _)| program.clone()),
    });
    Ok(Stages { filters, idle: Vec::new() })
}
