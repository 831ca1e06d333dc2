//! The parts of the report that are sums and sentences.

use std::io::{self, Write};

use tare_store::Size;
use tare_store::report::{Scope, Timeline, Totals};

use crate::reports::temp_store::TempStore;
use crate::terminal::table::Align::{Left, Right};
use crate::terminal::units::{count, percent, plural};
use crate::terminal::{printable, table};

const FIRST_STEPS: &str = "
  tare git log    try it on one command
  tare init -g    put it in front of your agent's commands

This report will then set what the agent read against what it would have read
without tare, and take off whatever it had to recall.";

/// The sum, line by line, so that a reader can check it.
pub fn savings(out: &mut impl Write, scope: &Scope, timeline: &Timeline) -> io::Result<()> {
    let place = scope.project.as_deref().map(|root| format!(" in {}", printable(root)));
    let place = place.unwrap_or_default();
    let Some(first_day) = timeline.days.keys().next() else {
        let time = scope.days.map(|days| format!(" in the last {}", plural(days.into(), "day")));
        writeln!(
            out,
            "No command has gone through tare{place}{}.",
            time.as_deref().unwrap_or(" yet")
        )?;
        return writeln!(out, "{FIRST_STEPS}");
    };
    let total = &timeline.total;
    let saved = total.saved_tokens();
    writeln!(
        out,
        "tare {} about {} ({}) on {}{place} since {first_day}.",
        if saved < 0 { "cost" } else { "saved" },
        plural(saved.unsigned_abs(), "token"),
        percent(total.saved_percent().abs()),
        plural(total.commands, "command"),
    )?;

    let line = |label: &str, size: Size| [label.into(), count(size.tokens), count(size.bytes)];
    let mut rows = vec![line("Without tare", total.baseline), line("- views shown", total.shown)];
    let costs = [
        ("- recalls", total.recalled),
        ("- bypasses", total.bypassed),
        ("- standing instructions", total.instructions),
    ];
    rows.extend(
        costs
            .into_iter()
            .filter(|(_, size)| size.tokens > 0)
            .map(|(label, size)| line(label, size)),
    );
    rows.push(["= saved".into(), count(saved), count(total.saved_bytes())]);
    table::print(
        out,
        [("", Left), ("Tokens (estimated)", Right), ("Bytes (measured)", Right)],
        rows,
    )?;

    match total.raw_bytes.saturating_sub(total.baseline.bytes) {
        0 => Ok(()),
        beyond => writeln!(
            out,
            "\nNot counted: {} that the agent's own cap would have cut.",
            plural(beyond, "byte")
        ),
    }
}

pub fn temp_store(out: &mut impl Write, store: &TempStore) -> io::Result<()> {
    writeln!(
        out,
        "\nThis includes {} from the temp store, which tare uses where it cannot\nwrite to a home folder, as in a sandbox: {}",
        plural(store.commands, "command"),
        printable(&store.folder),
    )
}

pub fn quota(out: &mut impl Write, last_month: &Totals, quota: u64) -> io::Result<()> {
    let saved = last_month.saved_tokens();
    writeln!(
        out,
        "\nQuota: the last 30 days saved {} tokens, {} of {}.\n\
         That quota is rtk's guess for this tier, not a provider's figure.",
        count(saved),
        percent(100.0 * saved as f64 / quota as f64),
        count(quota),
    )
}

pub fn imported(out: &mut impl Write, Timeline { total, .. }: &Timeline) -> io::Result<()> {
    if total.commands == 0 {
        return Ok(());
    }
    writeln!(
        out,
        "\nImported from rtk: {} saved ({}) on {}.\n\
         These are rtk's own figures, with no cap and no recalls, and are counted nowhere above.",
        plural(total.saved_tokens().max(0).unsigned_abs(), "token"),
        percent(total.saved_percent().max(0.0)),
        plural(total.commands, "command"),
    )
}
