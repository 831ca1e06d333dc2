//! The report as one page with no script and no outside resource. Maud escapes all that it is given.

use std::collections::BTreeMap;

use maud::{DOCTYPE, Markup, PreEscaped, html};

use super::{Comparison, Report, Saving, findings};
use crate::oracles::Oracle;
use crate::record::Record;

/// `tare-lab judge` writes between two of these.
pub const JUDGE_SLOT: &str = "<!-- judge -->";

pub(super) fn render(report: &Report, records: &[Record]) -> Markup {
    let (verdict, tone) = match (report.failures.is_empty(), &report.part) {
        (false, _) => ("failed", "critical"),
        (true, Some(_)) => ("part of a run", "major"),
        (true, None) => ("passed", "good"),
    };
    let all = Vec::from_iter(report.findings.iter().chain(&report.carried_over));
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
                nav {
                    a href="#oracles" { "Oracles" }
                    @if report.comparison.is_some() { a href="#comparison" { "Comparison" } }
                    @if !all.is_empty() { a href="#findings" { "Findings" } }
                    a href="#savings" { "Savings" }
                    a href="#coverage" { "Coverage" }
                }
                header {
                    h1 { (report.version) " " span.badge.(tone) { (verdict) } }
                    p.quiet { "tare-lab, seed " (report.seed) ", " (report.seconds) " s, on " code { (report.binary) } }
                    @for failure in &report.failures { p.failure { (failure) } }
                    @if let Some(scope) = report.scope() { p.failure.part { (scope) } }
                }
                (overview(report))
                @if let Some(comparison) = &report.comparison { (compared(comparison)) }
                section #findings { (findings::sections(&all, records)) }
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
        (report.replayed, "replayed an output"),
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
        h2 #oracles { "Findings by oracle" }
        .oracles {
            @for oracle in Oracle::all() {
                @let count = report.oracles[&oracle];
                @let earlier = report.carried_over.iter().filter(|it| it.oracle == oracle).count();
                .oracle {
                    @if report.unchecked.contains(&oracle) {
                        span.badge { "no case" }
                    } @else {
                        span class={ "badge " @if count == 0 { "good" } @else { (oracle.severity()) } } { b { (count) } }
                    }
                    div {
                        @if count + earlier > 0 { a href={ "#" (oracle) } { b { (oracle) } } } @else { b { (oracle) } }
                        @if earlier > 0 { " and " (earlier) " of an earlier run" }
                        br; span.quiet { (oracle.rule()) }
                    }
                }
            }
        }
    }
}

fn compared(comparison: &Comparison) -> Markup {
    let groups = [
        ("New", &comparison.new, true),
        ("Fixed", &comparison.fixed, false),
        ("Intermittent", &comparison.intermittent, false),
        ("Unchanged", &comparison.unchanged, true),
    ];
    html! {
        h2 #comparison { "Against " (comparison.with) }
        @for (title, keys, is_on_page) in groups {
            details {
                summary { (title) " findings " span.quiet { (keys.len()) } }
                ul { @for key in keys {
                    @let link = is_on_page.then(|| format!("#{}", findings::anchor(&key.case, key.oracle)));
                    li { (key.oracle) " in " a href=[link] { code { (key.case) } } }
                } }
            }
        }
        details open[comparison.filters.len() <= 10] {
            summary { "Filters that became more or less aggressive " span.quiet { (comparison.filters.len()) } }
            @if !comparison.filters.is_empty() {
                .scroll { table {
                    tr { th { "Filter" } th { "Cases" } th { "Saved before" } th { "Saves now" } th { "Points" } }
                    @for shift in &comparison.filters {
                        tr {
                            td { (shift.filter) } td { (shift.cases) }
                            td { (format!("{:.0}%", shift.percent_before)) }
                            td { (format!("{:.0}%", shift.percent_now)) }
                            td { (format!("{:+.1}", shift.points())) }
                        }
                    }
                } }
            }
        }
    }
}

fn savings(report: &Report) -> Markup {
    let mut rows: Vec<(&String, &Saving)> = report.savings.iter().collect();
    rows.sort_by(|a, b| b.1.percent().total_cmp(&a.1.percent()));
    html! {
        h2 #savings { "Saving per filter" }
        p.quiet {
            "In o200k tokens, each case under the filter that changed most lines, or under (none) if no filter changed one. "
            "The cases are chosen to find faults, so this is no estimate of a bill."
        }
        .scroll { table {
            tr { th { "Filter" } th { "Cases" } th { "Raw" } th { "Filtered" } th { "Saved" } th.bar {} }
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
        h2 #coverage { "Coverage" }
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
