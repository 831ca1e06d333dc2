//! The page's findings: by oracle, then by filter, each with an anchor.

use std::collections::BTreeMap;

use maud::{Markup, html};

use super::Finding;
use super::panes::panes;
use crate::oracles::Oracle;
use crate::record::Record;
use crate::text::digest;

/// The same for the same finding in any run, so that a link to it keeps working.
pub fn anchor(case: &str, oracle: Oracle) -> String {
    format!("{oracle}-{}", digest(case))
}

pub fn sections(findings: &[&Finding], records: &[Record]) -> Markup {
    let records: BTreeMap<&str, &Record> = records.iter().map(|it| (it.id.as_str(), it)).collect();
    let mut groups = BTreeMap::<Oracle, BTreeMap<&str, Vec<&Finding>>>::new();
    for it in findings {
        groups.entry(it.oracle).or_default().entry(&it.filter).or_default().push(it);
    }
    html! {
        @for (place, (oracle, filters)) in groups.iter().enumerate() {
            h2 id=(oracle) {
                (oracle) " " span class={ "badge " (oracle.severity()) } { (oracle.severity()) }
                " " span.quiet { (filters.values().map(Vec::len).sum::<usize>()) }
            }
            p.quiet { (oracle.rule()) }
            @for (row, (filter, of_filter)) in filters.iter().enumerate() {
                details open[row == 0] {
                    summary { b { (filter) } " " span.quiet { (of_filter.len()) } }
                    @for (at, it) in of_filter.iter().enumerate() {
                        (finding(it, records[it.case.as_str()], place + row + at == 0))
                    }
                }
            }
        }
    }
}

fn finding(finding: &Finding, record: &Record, is_open: bool) -> Markup {
    let anchor = anchor(&finding.case, finding.oracle);
    html! {
        details.finding open[is_open] {
            summary {
                @if record.is_carried_over { span.badge { "earlier run" } " " }
                code { (finding.command) } " " span.quiet { (finding.detail) }
            }
            // A browser opens the folded sections around the target of a link.
            p id=(anchor) { (finding.detail) }
            p.quiet {
                a href={ "#" (anchor) } { (finding.case) } ". Interface: " (record.interface) ". "
                @if record.is_replayed { "The output was replayed. " }
                @if let Some(line) = &record.rewritten { "Ran as " code { (line) } }
            }
            (panes(record, finding.raw_line, finding.view_line))
            pre.command { (finding.reproduce) }
        }
    }
}
