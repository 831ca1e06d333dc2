//! Plays an agent's plugin, which sends each result with the conversation before it.

use serde_json::{Value, json};

use super::gateway::Conversation;
use super::{Reply, Step, steps};
use crate::cases::Plugin;
use crate::process::{Output, Status};
use crate::sandbox::Sandbox;
use crate::subject::Subject;
use crate::text::excerpt;

const VERSION: u32 = 1;

pub(super) fn ask(
    subject: &Subject,
    sandbox: &Sandbox,
    plugin: &Plugin,
    line: &str,
    raw: &Output,
) -> anyhow::Result<Reply> {
    let numbering = plugin.numbering.as_deref();
    let mut steps = steps::plan(&plugin.frame, numbering, raw);
    steps.extend(steps::detours(numbering, raw));
    let call = |index: usize| {
        let (tool, subject) =
            if steps[index].is_file { (&plugin.read, "notes.txt") } else { (&plugin.shell, line) };
        json!({"id": format!("call_{index}"), "tool": tool.tool, "input": {&tool.argument: subject}})
    };
    let mut recorded: Vec<String> = Vec::new();
    for (index, step) in steps.iter().enumerate() {
        let history = step.calls.iter().map(|&earlier| {
            let mut turn = call(earlier);
            if step.has_results {
                turn["texts"] = json!([recorded[earlier]]);
            }
            turn
        });
        let mut request = json!({
            "version": VERSION, "ask": "result", "session": "lab", "cwd": sandbox.folder(),
            "call": call(index), "texts": [step.result], "history": Vec::from_iter(history),
        });
        tell_status(&mut request, step, raw.status.code());
        let args = ["hook", &plugin.agent, "--plugin"];
        let answer = subject.call(sandbox, &args, request.to_string().as_bytes())?;
        match view(&answer) {
            Ok(view) => recorded.push(view.unwrap_or_else(|| step.result.clone())),
            Err(defect) => {
                return Ok(Reply {
                    answer: Some(answer),
                    defect: Some(defect),
                    ..Reply::default()
                });
            }
        }
    }
    let conversation = Conversation { steps, recorded, exchanges: Vec::new(), recalls: Vec::new() };
    Reply::of_conversation(subject, sandbox, conversation, &plugin.frame, raw)
}

fn tell_status(request: &mut Value, step: &Step, status: i32) {
    match step.result == step.output {
        _ if step.is_file => request["is_error"] = false.into(),
        true => request["exit_code"] = status.into(),
        false => request["is_error"] = (status != 0).into(),
    }
}

/// The text to show in place of the result, or else why a plugin could not use the answer.
fn view(answer: &Output) -> Result<Option<String>, String> {
    if answer.status != Status::SUCCESS {
        return Err(format!("the hook ended with {}", answer.status));
    }
    if answer.stdout.is_empty() {
        return Ok(None);
    }
    let reply: Value = serde_json::from_slice(&answer.stdout).unwrap_or_default();
    let texts = serde_json::from_value::<[Option<String>; 1]>(reply["texts"].clone()).ok();
    let texts = texts.filter(|_| reply["version"] == VERSION).map(|[text]| text);
    texts.ok_or_else(|| format!("the answer is not the protocol's: {}", excerpt(&answer.out())))
}
