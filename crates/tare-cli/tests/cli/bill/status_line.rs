//! `tare statusline`.

use std::time::Duration;

use jiff::Timestamp;
use serde_json::json;

use super::saved::shrink;
use super::{Session, priced};
use crate::sandbox::Sandbox;

/// Two hours east of UTC.
fn line(sandbox: &Sandbox) -> String {
    let input = json!({"transcript_path": sandbox.path("home/.claude/projects/app/one.jsonl")});
    sandbox.run(&format!("echo '{input}' | TZ=EET-2 tare statusline")).success()
}

#[test]
fn the_line_has_the_cost_with_subagents_the_saving_and_when_the_cache_goes_cold() {
    let (sandbox, mut session) = (priced(), Session::new("one"));
    assert_eq!(line(&sandbox), "\n");
    shrink(&sandbox, session.turn(0, 8_000), "pytest", 4_000);
    session.turn(8_000, 800).save(&sandbox);
    assert_eq!(line(&sandbox), "$11.80 · tare saved $5.00 · cache cold\n");

    let mut subagent = Session::new("one");
    subagent.wait(1).billed(json!({"input_tokens": 1_000})).save_as(&sandbox, "one/subagents/a");
    let written = json!({"ephemeral_1h_input_tokens": 1_000});
    let usage = json!({"cache_creation_input_tokens": 1_000, "cache_creation": written});
    session.wait(170).billed(usage).save(&sandbox);
    let cold = session.time - Duration::from_secs(1) + Duration::from_hours(1 + 2);
    let cold = Timestamp::try_from(cold).unwrap().strftime("%H:%M");
    assert_eq!(line(&sandbox), format!("$14.80 · tare saved $5.00 · cache warm until {cold}\n"));
}

#[test]
fn a_workflow_s_agents_count_and_a_model_with_no_price_is_told_of() {
    let sandbox = priced();
    Session { model: "new", ..Session::new("one") }.turn(0, 800).save(&sandbox);
    assert_eq!(line(&sandbox), "1 unpriced request · cache cold\n");
    let name = "one/subagents/workflows/wf_1/agent-a";
    Session::new("one").wait(1).billed(json!({"input_tokens": 1_000})).save_as(&sandbox, name);
    assert_eq!(line(&sandbox), "$1.00 + 1 unpriced request · cache cold\n");
    super::assert_dollars(&super::bill(&sandbox, "")["cost"]["total"], 1.0);
}

#[test]
fn other_input_is_refused_by_name() {
    assert!(Sandbox::new().run("echo {} | tare statusline").stderr.contains("transcript_path"));
}
