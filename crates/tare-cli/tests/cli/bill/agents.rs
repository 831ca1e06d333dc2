//! The forms of usage that the real agents cannot be made to write against a scripted model.

use std::time::{Duration, SystemTime};

use jiff::Timestamp;
use serde_json::{Value, json};

use super::{assert_dollars, bill, priced, write_rows};

#[test]
fn older_codex_gives_totals_after_the_results_and_again_with_its_limits() {
    let row = |kind: &str, payload: Value| json!({"type": kind, "payload": payload});
    let resets = Timestamp::try_from(SystemTime::now() + Duration::from_hours(1)).unwrap();
    let limit =
        json!({"used_percent": 41.0, "window_minutes": 300, "resets_at": resets.as_second()});
    let count = |total: u64, input: u64, cached: u64| {
        let last = json!({"input_tokens": input, "cached_input_tokens": cached});
        let info = json!({"total_token_usage": {"input_tokens": total}, "last_token_usage": last});
        row(
            "event_msg",
            json!({"type": "token_count", "info": info, "rate_limits": {"primary": limit}}),
        )
    };
    let call = json!({"type": "function_call", "call_id": "a", "name": "shell", "arguments": r#"{"command":["make"]}"#});
    let output =
        json!({"type": "function_call_output", "call_id": "a", "output": "word ".repeat(10_000)});
    let rows = [
        row("session_meta", json!({"id": "one", "cwd": "/app"})),
        row("turn_context", json!({"model": "plain"})),
        row("response_item", call),
        row("response_item", output),
        count(10_000, 10_000, 0),
        count(10_000, 10_000, 0),
        count(30_000, 20_000, 10_000),
    ];
    let sandbox = priced();
    write_rows(&sandbox, "home/.codex/sessions/2026/01/01/rollout-1.jsonl", &rows);
    let found = bill(&sandbox, "");
    assert_eq!(found["requests"], 2);
    assert_dollars(&found["cost"]["input"], 10.0 + 11.0);
    assert_eq!(found["commands"][0]["cost"].as_f64().map(|it| (it * 10.0).round()), Some(55.0));
    assert!(sandbox.run("tare bill -a").success().contains("41% of the 5-hour limit"));
}

#[test]
fn older_copilot_gives_sums_on_leaving_and_a_later_sum_includes_the_earlier() {
    let leaving = |requests: u64| {
        let usage = json!({"inputTokens": 11_000 * requests, "cacheReadTokens": 10_000 * requests});
        let metrics = json!({"plain": {"requests": {"count": requests}, "usage": usage}});
        json!({"type": "session.shutdown", "data": {"sessionStartTime": 1, "modelMetrics": metrics}})
    };
    let rows =
        [json!({"type": "session.start", "data": {"sessionId": "one"}}), leaving(2), leaving(5)];
    let sandbox = priced();
    write_rows(&sandbox, "home/.copilot/session-state/one/events.jsonl", &rows);
    let found = bill(&sandbox, "");
    assert_eq!(found["requests"], 5);
    assert_dollars(&found["cost"]["total"], 5.0 * 2.0);
}

#[test]
fn pis_summaries_and_warming_are_billed_and_are_no_part_of_the_context() {
    let reply = |id: &str, usage: Value| json!({"type": "message", "id": id, "message": {"role": "assistant", "model": "plain", "usage": usage}});
    let rows = [
        json!({"type": "session", "id": "one", "cwd": "/app"}),
        reply("a", json!({"cacheWrite": 10_000, "cacheWrite1h": 10_000})),
        json!({"type": "usage", "id": "b", "model": "plain", "usage": {"input": 1_000}}),
        reply("c", json!({"cacheRead": 10_000})),
        json!({"type": "compaction", "id": "d", "usage": {"output": 1_000}}),
    ];
    let sandbox = priced();
    write_rows(&sandbox, "home/.pi/agent/sessions/app/one.jsonl", &rows);
    let found = &bill(&sandbox, "")["days"][0];
    assert_dollars(&found["fixed_prompt"], 20.0 + 1.0);
    assert_dollars(&found["cost"], 21.0 + 1.0 + 5.0);
}
