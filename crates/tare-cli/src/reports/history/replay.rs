//! Works out what tare would have made of one recorded result.

use tare_agents::Agent;
use tare_agents::transcripts::{self, Outcome};
use tare_core::{Context, Policy, Subject, Tally};
use tare_engine::{Call, CallKind, Engine, Settings, View};
use tare_shell::{Invocation, OFF_SWITCHES};
use tare_store::Size;

use super::findings::{Example, Findings, Group};

/// As long as a real handle, for a view that is only measured.
const SAMPLE_HANDLE: &str = "00000000";
const NOTE: &str = "[tare: ";
const EXAMPLE_CHARACTERS: usize = 100;

pub struct Replayer {
    settings: Settings,
    policy: Policy,
}

impl Replayer {
    pub fn new(context: &Context) -> Self {
        Self { settings: context.settings_without_pipelines(), policy: context.configured_policy() }
    }

    pub fn add(
        &self,
        agent: &Agent,
        call: &transcripts::Call,
        outcome: &Outcome,
        findings: &mut Findings,
    ) {
        let (call, output) =
            (tare_agents::call(Some(agent), &call.tool, &call.input), outcome.output.as_bytes());
        let Some(call) = call.filter(|call| !outcome.is_refusal && is_reachable(call, agent))
        else {
            findings.read += Tally::size(output);
            return;
        };
        // A transcript holds the preview itself, where there was one.
        let cap = agent.shown_bytes(0, outcome.exit_code);
        let read = size(output, cap);
        findings.read += read;
        findings.commands += 1;
        findings.reachable += read;

        let line = &call.command.text;
        let runs = |program| call.command.invocations().any(|stage| stage.program == program);
        let is_bare =
            call.kind == CallKind::Shell && self.policy.exemption(Subject::Line(line)).is_some();
        if is_bare && OFF_SWITCHES.iter().any(|name| line.contains(&format!("{name}="))) {
            findings.switched_off += 1;
            findings.note_switched_off(excerpt(line));
        } else if runs("tare") || runs("rtk") || outcome.output.contains(NOTE) {
            findings.typed += u64::from(runs("tare") || runs("rtk"));
            findings.already += 1;
            findings.already_bytes += read.bytes;
        } else if !is_bare && !output.is_empty() {
            let whole = outcome.whole_output();
            let cap =
                agent.view_cap(whole.as_ref().map_or(0, |it| it.len() as u64), outcome.exit_code);
            let settings = Settings { cap, ..self.settings.clone() };
            replay(&call, whole.as_deref(), outcome.exit_code, read, &settings, findings);
        }
    }
}

fn replay(
    call: &Call,
    whole: Option<&[u8]>,
    exit_code: Option<i32>,
    read: Size,
    settings: &Settings,
    findings: &mut Findings,
) {
    let group = |name, saved| {
        let example = Example { tokens: read.tokens, name, line: excerpt(&call.command.text) };
        Group { count: 1, tokens: read.tokens, saved, example }
    };
    // tare would have seen all of the output, and the view of a part says little about that.
    findings.unjudged += u64::from(whole.is_none());
    let view = whole.and_then(|whole| view(call, whole, exit_code, settings));
    let filter = view.as_ref().and_then(|view| view.report.filters.first());
    let tool = tare_engine::tools().find(|tool| filter.is_some_and(|name| name == tool.name));
    let unknown = tare_engine::unknown_program(&call.command);

    if let (Some(view), Some(filter)) = (&view, filter) {
        let mut stages = call.command.invocations();
        let is_named = |stage: &&Invocation| {
            tool.is_some_and(|tool| tool.commands.iter().any(|name| stage.is(name)))
        };
        let stage = stages.find(is_named).or(unknown).or(call.command.invocations().next());
        let saved = read.tokens as i64 - size(&view.text, settings.cap).tokens as i64;
        let group = group(name_of(call, stage), saved);
        findings.by_filter.entry(filter.clone()).or_default().add(group);
    }
    let is_the_users = settings.filters.iter().any(|filter| filter.applies_to(&call.command));
    if unknown.is_some() && tool.is_none() && !is_the_users {
        let name = name_of(call, unknown);
        findings.unknown.entry(name.clone()).or_default().add(group(name, 0));
    }
}

/// Without a hook, only the agent's shell passes through tare.
pub fn is_reachable(call: &Call, agent: &Agent) -> bool {
    match call.kind {
        CallKind::Shell => true,
        CallKind::Search | CallKind::Listing => agent.dialect.is_some(),
        CallKind::Other => agent.dialect.is_some() && call.tool.starts_with("mcp_"),
        _ => false,
    }
}

/// `None` if the view equals the output, or is so long that the agent would have cut it too.
fn view(call: &Call, output: &[u8], exit_code: Option<i32>, settings: &Settings) -> Option<View> {
    let view = Engine::for_call(call, SAMPLE_HANDLE, settings).view_of(output, exit_code);
    (view.text != output && view.text.len() <= settings.cap).then_some(view)
}

fn size(text: &[u8], cap: usize) -> Size {
    Tally::size(&text[..cap.min(text.len())])
}

/// A program with what looks like its subcommand, or else the agent's name for the tool.
pub fn name_of(call: &Call, stage: Option<&Invocation>) -> String {
    let Some(stage) = stage.filter(|_| call.kind == CallKind::Shell) else {
        return call.tool.clone();
    };
    let is_subcommand = |word: &&String| {
        word.starts_with(|c: char| c.is_ascii_lowercase())
            && word.chars().all(|c| c.is_ascii_lowercase() || c == '-')
    };
    let is_whole_name = stage.program.contains('.')
        || tare_engine::tools().any(|tool| tool.commands.contains(&&*stage.program));
    match stage.args.first().filter(is_subcommand).filter(|_| !is_whole_name) {
        Some(subcommand) => excerpt(&format!("{} {subcommand}", stage.program)),
        None => excerpt(&stage.program),
    }
}

fn excerpt(line: &str) -> String {
    line.chars().take(EXAMPLE_CHARACTERS).collect()
}
