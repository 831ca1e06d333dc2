//! The report as a person reads it.

use std::io::{self, Write};

use tare_core::Context;

use super::{Args, Report};
use crate::reports::history::{Findings, Group};
use crate::terminal::table::Align::{Left, Right};
use crate::terminal::units::{count, percent, plural};
use crate::terminal::{clipped, table};
use crate::wiring;

const EXAMPLE_COLUMNS: usize = 44;

pub fn print(
    out: &mut impl Write,
    report: &Report,
    args: &Args,
    context: &Context,
) -> io::Result<()> {
    let scope = args.selection.describe(context);
    if report.sessions.is_empty() {
        return writeln!(out, "No session was found for {scope}.\n{}", report.advice);
    }
    let agents = report.sessions.iter().map(|(&name, sessions)| {
        format!("{sessions} {}", tare_agents::named(name).map_or(name, |agent| agent.title))
    });
    let sessions = plural(report.session_count(), "session");
    writeln!(out, "Read {sessions} for {scope}: {}.\n", Vec::from_iter(agents).join(", "))?;
    summary(out, &report.findings)?;
    filters(out, &report.filters(), args.limit)?;
    unknown(out, &report.unknown(), args.limit)?;
    remarks(out, &report.findings)?;
    next_step(out, report, context)
}

fn summary(out: &mut impl Write, findings: &Findings) -> io::Result<()> {
    let (saved, commands) = (findings.saved(), plural(findings.commands, "command"));
    if findings.by_filter.is_empty() {
        return writeln!(out, "tare would have saved nothing more on {commands}.");
    }
    let share = |whole: u64| percent(100.0 * saved.abs() as f64 / whole.max(1) as f64);
    writeln!(
        out,
        "tare would have {} about {}: {} of the {} that {commands} printed,\n\
         and {} of all tool results, file reads included.",
        if saved < 0 { "cost" } else { "saved" },
        plural(saved.unsigned_abs(), "token"),
        share(findings.reachable.tokens),
        count(findings.reachable.tokens),
        share(findings.read.tokens),
    )
}

fn filters(out: &mut impl Write, groups: &[(&String, &Group)], limit: usize) -> io::Result<()> {
    let columns = [
        ("Filter", Left),
        ("Outputs", Right),
        ("Tokens", Right),
        ("Would save", Right),
        ("", Right),
        ("Largest from", Left),
    ];
    limited(out, columns, groups, limit, |filter, group| {
        let (saved, share) = (count(group.saved), percent(group.saved_percent()));
        [filter, count(group.count), count(group.tokens), saved, share, group.example.name.clone()]
    })
}

fn unknown(out: &mut impl Write, groups: &[(&String, &Group)], limit: usize) -> io::Result<()> {
    let columns =
        [("No filter for", Left), ("Outputs", Right), ("Tokens", Right), ("Largest", Left)];
    limited(out, columns, groups, limit, |name, group| {
        [
            name,
            count(group.count),
            count(group.tokens),
            clipped(&group.example.line, EXAMPLE_COLUMNS),
        ]
    })
}

fn limited<const N: usize>(
    out: &mut impl Write,
    columns: [(&str, table::Align); N],
    groups: &[(&String, &Group)],
    limit: usize,
    row: impl Fn(String, &Group) -> [String; N],
) -> io::Result<()> {
    if groups.is_empty() || limit == 0 {
        return Ok(());
    }
    let rows = groups.iter().take(limit).map(|(name, group)| row(name.to_string(), group));
    table::print(out, columns, rows)?;
    match groups.len().saturating_sub(limit) {
        0 => Ok(()),
        more => writeln!(out, "and {more} more; raise --limit to see them"),
    }
}

fn remarks(out: &mut impl Write, findings: &Findings) -> io::Result<()> {
    writeln!(out, "\nTokens are estimates, within each agent's cap. Recalls are not taken off.")?;
    for (number, noun, remark) in [
        (findings.already, "command", "that went through tare or rtk; see `tare gain`"),
        (findings.switched_off, "command", "that ran with tare switched off"),
        (findings.unjudged, "output", "that the agent cut and did not keep"),
        (findings.skipped_rows, "line", "of the transcripts that could not be read"),
    ] {
        if number > 0 {
            writeln!(out, "Not counted: {} {remark}.", plural(number, noun))?;
        }
    }
    Ok(())
}

fn next_step(out: &mut impl Write, report: &Report, context: &Context) -> io::Result<()> {
    let agents = report.would_gain.iter().filter_map(|name| tare_agents::named(name));
    let (wired, unwired): (Vec<_>, Vec<_>) =
        agents.partition(|agent| wiring::is_wired(context, agent));
    if !wired.is_empty() {
        let titles = Vec::from_iter(wired.iter().map(|agent| agent.title)).join(", ");
        writeln!(out, "tare is now wired into {titles}; `tare status` checks that it works.")?;
    }
    if !unwired.is_empty() {
        let names = Vec::from_iter(unwired.iter().map(|agent| agent.name)).join(",");
        writeln!(out, "To save this from now on, run `tare init -g --agent {names}`.")?;
    }
    writeln!(out, "`tare bill` shows what these sessions cost, and why.")
}
