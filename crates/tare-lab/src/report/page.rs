//! The report as one page with no script and no outside resource. Maud escapes all that it is given.

use std::collections::{BTreeMap, HashSet};

use maud::{DOCTYPE, Markup, PreEscaped, html};

use super::{Comparison, Finding, Report, Saving};
use crate::mask::{masked, visible};
use crate::oracles::Oracle;
use crate::record::Record;

/// `tare-lab judge` writes between two of these.
pub const JUDGE_SLOT: &str = "<!-- judge -->";
/// `cases.jsonl` has the whole text.
const SHOWN_LINES: usize = 120;
const SHOWN_COLUMNS: usize = 300;

pub(super) fn render(report: &Report, records: &[Record]) -> Markup {
    let has_passed = report.failures.is_empty();
    html! {
        (DOCTYPE)
        html lang="en" {
            head {
                meta charset="utf-8";
                meta name="viewport" content="width=device-width, initial-scale=1";
                meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'";
                title { "tare-lab: " (report.version) }
                style { (PreEscaped(include_str!("page.css"))) }
            }
            body {
                header {
                    h1 { (report.version) " " span.badge.good[has_passed].critical[!has_passed] {
                        @if has_passed { "passed" } @else { "failed" }
                    } }
                    p.quiet { "tare-lab, seed " (report.seed) ", " (report.seconds) " s, on " code { (report.binary) } }
                    @for failure in &report.failures { p.failure { (failure) } }
                }
                (overview(report))
                @if let Some(comparison) = &report.comparison { (compared(comparison)) }
                (findings(report, records))
                (PreEscaped(JUDGE_SLOT.repeat(2)))
                (savings(report))
                (coverage(report))
            }
        }
    }
}

fn overview(report: &Report) -> Markup {
    let tiles = [
        (report.cases, "cases"),
        (report.findings.len(), "findings"),
        (report.cases - report.replayed, "ran real tools"),
        (report.replayed, "replayed a fixture"),
        (report.status_only, "checked on status only"),
        (report.skipped.values().sum(), "skipped"),
    ];
    html! {
        .tiles { @for (number, label) in tiles { .tile { b { (number) } (label) } } }
        @if !report.skipped.is_empty() { p { "Skipped, not passed, for want of: " (report.missing()) } }
        @if !report.unreproduced.is_empty() {
            details {
                summary { "Breaches that did not reproduce, and are not counted " span.quiet { (report.unreproduced.len()) } }
                ul { @for case in &report.unreproduced { li { code { (case) } } } }
            }
        }
        h2 { "Findings by oracle" }
        .oracles {
            @for oracle in Oracle::all() {
                @let count = report.findings.iter().filter(|it| it.oracle == oracle).count();
                .oracle {
                    @if report.unchecked.contains(&oracle) {
                        span.badge { "no case" }
                    } @else {
                        span class={ "badge " @if count == 0 { "good" } @else { (oracle.severity()) } } { b { (count) } }
                    }
                    div { b { (oracle) } br; span.quiet { (oracle.rule()) } }
                }
            }
        }
    }
}

fn compared(comparison: &Comparison) -> Markup {
    let groups = [
        ("New", &comparison.new),
        ("Fixed", &comparison.fixed),
        ("Unchanged", &comparison.unchanged),
    ];
    html! {
        h2 { "Against " (comparison.with) }
        @for (title, keys) in groups {
            details {
                summary { (title) " findings " span.quiet { (keys.len()) } }
                ul { @for key in keys { li { (key.oracle) " in " code { (key.case) } } } }
            }
        }
        details open[comparison.filters.len() <= 10] {
            summary { "Filters that became more or less aggressive " span.quiet { (comparison.filters.len()) } }
            @if !comparison.filters.is_empty() {
                table {
                    tr { th { "Filter" } th { "Cases" } th { "Saved before" } th { "Saves now" } th { "Points" } }
                    @for shift in &comparison.filters {
                        tr {
                            td { (shift.filter) } td { (shift.cases) }
                            td { (format!("{:.0}%", shift.percent_before)) }
                            td { (format!("{:.0}%", shift.percent_now)) }
                            td { (format!("{:+.1}", shift.points())) }
                        }
                    }
                }
            }
        }
    }
}

fn findings(report: &Report, records: &[Record]) -> Markup {
    let records: BTreeMap<&str, &Record> = records.iter().map(|it| (it.id.as_str(), it)).collect();
    html! {
        @for (index, of_severity) in report.findings.chunk_by(|a, b| a.severity == b.severity).enumerate() {
            @let severity = of_severity[0].severity;
            h2 { span class={ "badge " (severity) } { (severity) } " " (of_severity.len()) " findings" }
            @for (place, of_filter) in of_severity.chunk_by(|a, b| a.filter == b.filter).enumerate() {
                @let is_first = index + place == 0;
                details open[is_first] {
                    summary { b { (of_filter[0].filter) } " " span.quiet { (of_filter.len()) } }
                    @for (row, it) in of_filter.iter().enumerate() {
                        (finding(it, records[it.case.as_str()], is_first && row == 0))
                    }
                }
            }
        }
    }
}

fn finding(finding: &Finding, record: &Record, is_open: bool) -> Markup {
    html! {
        details.finding open[is_open] {
            summary { span class={ "badge " (finding.severity) } { (finding.oracle) } " " code { (finding.command) } }
            p { (finding.detail) }
            p.quiet {
                "Interface: " (record.interface) ". "
                @if record.is_replayed { "Replayed from a fixture. " }
                @if let Some(line) = &record.rewritten { "Ran as " code { (line) } }
            }
            (sides(record))
            pre.command { (finding.reproduce) }
        }
    }
}

pub fn sides(record: &Record) -> Markup {
    html! {
        .sides {
            (side("Raw", record.raw_tokens, &record.raw, &record.view, "gone"))
            (side("Filtered", record.view_tokens, &record.view, &record.raw, "added"))
        }
    }
}

/// `text`, with the lines that `other` lacks marked as `class`.
fn side(title: &str, tokens: usize, text: &str, other: &str, class: &str) -> Markup {
    let (text, other) = (visible(text), masked(&visible(other)));
    let other: HashSet<&str> = other.lines().collect();
    let hidden = text.lines().count().saturating_sub(SHOWN_LINES);
    html! {
        div {
            h3 { (title) " " span.quiet { (tokens) " tokens" } }
            pre {
                @for line in text.lines().take(SHOWN_LINES) {
                    span class=[(!other.contains(masked(line).as_str())).then_some(class)] {
                        (String::from_iter(line.chars().take(SHOWN_COLUMNS)))
                        @if line.chars().count() > SHOWN_COLUMNS { "…" }
                        "\n"
                    }
                }
                @if hidden > 0 { span.quiet { (hidden) " more lines are in cases.jsonl" } }
            }
        }
    }
}

fn savings(report: &Report) -> Markup {
    let mut rows: Vec<(&String, &Saving)> = report.savings.iter().collect();
    rows.sort_by(|a, b| b.1.percent().total_cmp(&a.1.percent()));
    html! {
        h2 { "Saving per filter" }
        p.quiet {
            "In o200k tokens, each case under the filter that changed most lines. "
            "The cases are chosen to find faults, so this is no estimate of a bill."
        }
        .scroll { table {
            tr { th { "Filter" } th { "Cases" } th { "Raw" } th { "Filtered" } th { "Saved" } th {} }
            @for (filter, saving) in rows {
                tr {
                    td { (filter) } td { (saving.cases) } td { (saving.raw_tokens) } td { (saving.view_tokens) }
                    td { (format!("{:.0}%", saving.percent())) }
                    td.bar { span style=(format!("width:{:.0}%", saving.percent().max(0.0))) {} }
                }
            }
        } }
    }
}

fn coverage(report: &Report) -> Markup {
    let coverage = &report.coverage;
    html! {
        h2 { "Coverage" }
        @if coverage.declared.is_empty() { p.quiet { "Only tare declares its commands and filters to the lab." } }
        @for (kind, items) in &coverage.declared { (counted(&format!("Declared {kind}"), items)) }
        (counted("Interfaces", &report.interfaces))
        (counted("Shell forms", &coverage.forms))
        details {
            summary { "Tools' own flags that this seed sampled " span.quiet { (coverage.sampled_flags.len()) " commands" } }
            ul.columns {
                @for (command, flags) in &coverage.sampled_flags {
                    li { b { (command) } @for flag in flags { " " code { (flag) } } }
                }
            }
        }
    }
}

fn counted(title: &str, items: &BTreeMap<impl AsRef<str>, usize>) -> Markup {
    let covered = items.values().filter(|cases| **cases > 0).count();
    html! {
        details {
            summary { (title) " " span.quiet { (covered) " of " (items.len()) } }
            .chips {
                @for (name, cases) in items {
                    span.badge.critical[*cases == 0] { (name.as_ref()) " " b { (cases) } }
                }
            }
        }
    }
}
