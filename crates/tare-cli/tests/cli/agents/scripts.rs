//! Codex's rollout tells whether the model or a script reads a command's output.

use std::process::Command;

use serde_json::{Value, json};

use crate::sandbox::{Outcome, Sandbox};
use crate::support::Running;

const ROLLOUT: &str = "home/.codex/sessions/2026/01/02/rollout-2026-01-02T03-04-05-thread.jsonl";
const NOISY: &str = "yes waiting for the server | head -200";
const PARSING: &str = "text((await tools.exec_command({cmd: 'ls'})).output.length)";

fn called(id: &str, source: &str) -> Value {
    json!({"type": "custom_tool_call", "call_id": id, "name": "exec", "input": source})
}

fn printing(line: &str) -> Value {
    called("p", &format!("text(await tools.exec_command({}))", json!({"cmd": line})))
}

fn answered(id: &str, output: &str) -> Value {
    json!({"type": "custom_tool_call_output", "call_id": id, "output": output})
}

fn record(sandbox: &Sandbox, items: &[Value]) {
    let row = |item| format!("{}\n", json!({"type": "response_item", "payload": item}));
    sandbox.write(ROLLOUT, items.iter().map(row).collect::<String>());
}

/// As the released start-up file calls it.
fn shell(sandbox: &Sandbox, call: &str, line: &str) -> Command {
    let mut command = sandbox.tare(&["shell", "codex", "--", "bash", "-c", line]);
    command.env("CODEX_THREAD_ID", "thread").env("CODEX_TOOL_CALL_ID", call);
    command
}

#[test]
fn output_shrinks_only_if_every_script_under_way_only_prints() {
    let (ours, parsing) = (|| printing(NOISY), || called("a", PARSING));
    let yielded = || answered("a", "Script running with cell ID 7\nOutput:\n");
    let wait =
        || json!({"type": "function_call", "call_id": "w", "arguments": r#"{"cell_id": "7"}"#});
    let waited = |text| json!({"type": "function_call_output", "call_id": "w", "output": text});
    let new_turn = || json!({"type": "task_started"});
    let long_ago = json!({"type": "message", "text": "a".repeat(1 << 20)});
    for (call, items, is_shrunk) in [
        ("call_1", vec![parsing()], true),
        ("", vec![], true),
        ("", vec![parsing()], false),
        ("exec-1", vec![], false),
        ("exec-1", vec![ours()], true),
        ("exec-1", vec![printing("ls")], false),
        ("exec-1", vec![ours(), answered("p", "Script completed")], false),
        ("exec-1", vec![ours(), long_ago.clone()], false),
        ("exec-1", vec![long_ago, ours()], true),
        ("exec-1", vec![parsing(), ours()], false),
        ("exec-1", vec![parsing(), answered("a", "aborted"), ours()], true),
        ("exec-1", vec![called("a", "notify(1)"), answered("a", "1"), ours()], false),
        ("exec-1", vec![parsing(), new_turn(), ours()], true),
        ("exec-1", vec![parsing(), yielded(), new_turn(), ours()], false),
        ("exec-1", vec![parsing(), yielded(), wait(), waited("Script running"), ours()], false),
        ("exec-1", vec![parsing(), yielded(), wait(), waited("Script failed"), ours()], true),
    ] {
        let sandbox = Sandbox::new();
        record(&sandbox, &items);
        sandbox.write("home/.codex/sessions/2026/02/01/rollout-other.jsonl", "");
        let lines = Outcome::of(&mut shell(&sandbox, call, NOISY)).success().lines().count();
        assert_eq!(lines, if is_shrunk { 1 } else { 200 }, "{call}: {:.900}", json!(items));
    }
}

#[test]
fn the_rest_of_an_output_is_raw_unless_a_script_that_only_prints_waits_for_it() {
    let line = format!("echo up; until test -e go; do sleep 0.1; done; {NOISY}");
    let poll = "(await tools.write_stdin({session_id: 1})).output";
    for (next, lines) in
        [(format!("text({poll})"), 2), (format!("text({poll}.length)"), 201), (String::new(), 201)]
    {
        let sandbox = Sandbox::new();
        record(&sandbox, &[printing(&line)]);
        let mut run = Running::start(shell(&sandbox, "exec-1", &line));
        run.expect("up");
        record(&sandbox, &[printing(&line), answered("p", "Script completed"), called("a", &next)]);
        sandbox.write("project/go", "");
        assert_eq!(run.finish().1.lines().count(), lines, "{next}");
    }
}
