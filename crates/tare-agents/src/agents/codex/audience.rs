//! Tells whether the model or a script reads a command's output.
//!
//! A command's variables say whether a script started it, but not which. Codex writes each call to
//! the thread's rollout before it runs it, so the scripts that are under way can be read there.

use std::time::Duration;

use super::rollout::{self, Pending};
use super::script::Script;
use crate::audience::{Audience, ShellCall};

pub(super) const THREAD: &str = "CODEX_THREAD_ID";
pub(super) const CALL: &str = "CODEX_TOOL_CALL_ID";
/// How the ID of a call that a script makes starts. The model's own calls have the provider's IDs.
const FROM_A_SCRIPT: &str = "exec-";
const DEFAULT_YIELD_MS: u64 = 10_000;

pub(super) fn audience(ShellCall { line, folder, var }: ShellCall) -> Option<Audience> {
    let (thread, call) = (var(THREAD), var(CALL));
    let file = thread.as_ref().and_then(|thread| rollout::find(folder, thread));
    let pending = file.as_deref().and_then(Pending::read);
    let is_direct = match &call {
        Some(id) => !id.starts_with(FROM_A_SCRIPT),
        // Older releases name no call, and the oldest, which run no scripts, no thread either.
        None => thread.is_none() || pending.as_ref()?.scripts().next().is_none(),
    };
    if is_direct {
        let arguments = call.and_then(|id| pending?.arguments(&id));
        let first_look = arguments.map(|it| look(it["yield_time_ms"].as_u64()));
        return Some(Audience { first_look, is_listening: None });
    }
    let commands = printing(&pending?)?.into_iter().flat_map(|script| script.commands);
    let first_look =
        commands.filter(|it| it.line == line).map(|it| look(it.yield_time_ms)).min()?;
    let (file, line) = (file?, line.to_owned());
    let reads_it = move |it: &Script| it.polls || it.commands.iter().any(|it| it.line == line);
    // A command can outlast its script, and a later script then reads the rest.
    let is_listening = move || {
        let scripts = Pending::read(&file).and_then(|pending| printing(&pending));
        scripts.is_some_and(|scripts| scripts.iter().any(&reads_it))
    };
    Some(Audience { first_look: Some(first_look), is_listening: Some(Box::new(is_listening)) })
}

/// The scripts that are under way, if all of them only print. Any of them may be the reader.
fn printing(pending: &Pending) -> Option<Vec<Script>> {
    pending.scripts().map(Script::read).collect()
}

fn look(yield_time_ms: Option<u64>) -> Duration {
    Duration::from_millis(yield_time_ms.unwrap_or(DEFAULT_YIELD_MS))
}
