//! The report as JSON: rtk's keys in rtk's order, and tare's after them.

use serde_json::{Value, json};
use tare_core::Context;

use super::{Args, Report};
use crate::reports::history::Group;
use crate::wiring;

pub fn of(report: &Report, args: &Args, context: &Context) -> Value {
    let findings = &report.findings;
    let is_installed =
        |name| tare_agents::named(name).is_some_and(|agent| wiring::is_wired(context, agent));
    json!({
        "sessions_scanned": report.session_count(),
        "total_commands": findings.commands,
        "already_rtk": findings.already,
        "since_days": args.selection.since,
        "supported": Value::from_iter(report.filters().into_iter().map(supported)),
        "unsupported": Value::from_iter(report.unknown().into_iter().map(unsupported)),
        "parse_errors": findings.skipped_rows,
        "rtk_disabled_count": findings.switched_off,
        "rtk_disabled_examples": findings.switched_off_examples,
        "agent_status": {
            "cursor_hook_installed": is_installed("cursor"),
            "hermes_plugin_installed": is_installed("hermes"),
            "copilot_hook_installed": is_installed("copilot"),
        },
        "sessions_by_agent": report.sessions,
        "result_tokens": findings.read.tokens,
        "command_tokens": findings.reachable.tokens,
        "estimated_savings_tokens": findings.saved(),
        "unjudged_commands": findings.unjudged,
    })
}

fn supported((filter, group): (&String, &Group)) -> Value {
    json!({
        "command": group.example.name,
        "count": group.count,
        "rtk_equivalent": format!("tare {}", group.example.name),
        "category": filter,
        "estimated_savings_tokens": group.saved,
        "estimated_savings_pct": group.saved_percent(),
        "rtk_status": "Existing",
        "tokens": group.tokens,
    })
}

fn unsupported((name, group): (&String, &Group)) -> Value {
    json!({
        "base_command": name,
        "count": group.count,
        "example": group.example.line,
        "tokens": group.tokens,
    })
}
