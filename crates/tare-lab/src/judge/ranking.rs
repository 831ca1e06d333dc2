//! Judges the cases of a run, and adds the verdicts to its reports.

use std::cmp::Reverse;
use std::collections::{BTreeMap, HashMap, HashSet};
use std::path::Path;
use std::{fmt, fs};

use anyhow::Context;
use maud::{Markup, html};
use serde::Serialize;
use serde_json::{Map, Value};

use super::model::Model;
use super::{Judge, Kind, Pair, Verdict};
use crate::mask::masked;
use crate::record::{self, Record};
use crate::report::page::JUDGE_SLOT;
use crate::report::panes::panes;
use crate::text::pattern;

const PRINTED: usize = 20;
const ON_PAGE: usize = 100;

#[derive(Serialize)]
pub struct Ranking {
    judge: String,
    /// The cases that removed content and broke no rule.
    cases: usize,
    /// For each reason, the outputs left without a verdict.
    no_verdict: BTreeMap<String, usize>,
    tokens_spent: u64,
    /// The likeliest over-filtering first.
    verdicts: Vec<Ranked>,
}

#[derive(Serialize)]
struct Ranked {
    case: String,
    filter: String,
    command: String,
    #[serde(flatten)]
    verdict: Verdict,
    /// How many other cases had the same output and view.
    same_cases: usize,
}

pub fn add_to_run(judge: &Judge, folder: &Path) -> anyhow::Result<Ranking> {
    let hint = || format!("{} is not the --out folder of a `tare-lab run`", folder.display());
    let records = record::load(folder).with_context(hint)?;
    let (json, page) = (folder.join("report.json"), folder.join("report.html"));
    let mut report: Map<String, Value> =
        serde_json::from_slice(&fs::read(&json).with_context(hint)?).with_context(hint)?;
    let html = fs::read_to_string(&page).with_context(hint)?;
    let (start, rest) = html.split_once(JUDGE_SLOT).with_context(hint)?;
    let (_, end) = rest.split_once(JUDGE_SLOT).with_context(hint)?;

    let ranking = rank(judge, &records)?;
    report.insert("judge".to_owned(), serde_json::to_value(&ranking)?);
    fs::write(json, serde_json::to_string_pretty(&report)? + "\n")?;
    fs::write(page, [start, &ranking.section(&records).into_string(), end].join(JUDGE_SLOT))?;
    Ok(ranking)
}

fn rank(judge: &Judge, records: &[Record]) -> anyhow::Result<Ranking> {
    let mut groups = BTreeMap::<_, Vec<&Record>>::new();
    for record in records.iter().filter(|it| it.removes_content && it.breaches.is_empty()) {
        groups.entry((masked(&record.raw), masked(&record.view))).or_default().push(record);
    }
    let mut groups = Vec::from_iter(groups.into_values());
    if matches!(judge.0, Kind::Endpoint(_)) {
        // A budget should go to the likeliest cases. Bits order like the values, for positive floats.
        let model = Model::embedded()?;
        groups.sort_by_cached_key(|group| {
            Reverse(model.judge(&pair(group[0])).probability.to_bits())
        });
    }
    let answers = judge.judge_all(&Vec::from_iter(groups.iter().map(|group| pair(group[0]))))?;
    let (mut verdicts, mut no_verdict) = (Vec::new(), BTreeMap::new());
    for (group, answer) in groups.iter().zip(answers) {
        match answer {
            Ok(verdict) => verdicts.push(Ranked {
                case: group[0].id.clone(),
                filter: group[0].filter().to_owned(),
                command: group[0].command.clone(),
                verdict,
                same_cases: group.len() - 1,
            }),
            Err(reason) => *no_verdict.entry(reason).or_default() += 1,
        }
    }
    verdicts.sort_by(|a, b| b.verdict.probability.total_cmp(&a.verdict.probability));
    let cases = groups.iter().map(Vec::len).sum();
    Ok(Ranking {
        judge: judge.name(),
        cases,
        no_verdict,
        tokens_spent: judge.tokens_spent(),
        verdicts,
    })
}

fn pair(record: &Record) -> Pair<'_> {
    Pair {
        command: &record.command,
        exit_code: record.exit_code,
        raw: &record.raw,
        view: &record.view,
    }
}

impl Ranking {
    /// Only the first verdict on each loss, since one filter drops the same line in many cases.
    fn distinct(&self) -> impl Iterator<Item = &Ranked> {
        let mut seen = HashSet::new();
        self.verdicts.iter().filter(move |it| {
            let loss = it.verdict.missed.first().map_or(&it.case, |missed| &missed.text);
            seen.insert((&it.filter, pattern!("[0-9]+").replace_all(loss, "0")))
        })
    }

    fn section(&self, records: &[Record]) -> Markup {
        let records: HashMap<&str, &Record> =
            records.iter().map(|it| (it.id.as_str(), it)).collect();
        html! {
            h2 #judge { "The judge's verdicts " span.badge { "advisory" } }
            p.quiet {
                "The probability of over-filtering, by " (self.judge) ", for the " (self.cases)
                " cases that removed content and broke no rule. These are no findings, and no part of the gate."
                " Up to " (ON_PAGE) " different losses are here, and every verdict is in report.json."
            }
            @for (reason, count) in &self.no_verdict { p { "No verdict on " (count) ": " (reason) } }
            .scroll { @for ranked in self.distinct().take(ON_PAGE) {
                details.finding.verdict {
                    summary {
                        span.badge.minor { (format!("{:.2}", ranked.verdict.probability)) } " "
                        b { (ranked.filter) } " " code { (ranked.command) }
                    }
                    p.quiet {
                        "Case " code { (ranked.case) }
                        @if ranked.same_cases > 0 { ", and " (ranked.same_cases) " more with the same output" }
                    }
                    h3 { "Lines it would miss most" }
                    pre.command { @for it in &ranked.verdict.missed { span.gone { (it.line) ": " (it.text) } } }
                    (panes(records[ranked.case.as_str()], ranked.verdict.missed.first().map(|it| it.line), None))
                }
            } }
        }
    }
}

impl fmt::Display for Ranking {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        for Ranked { case, filter, verdict, .. } in self.distinct().take(PRINTED) {
            writeln!(out, "{:.2}  {filter}  {}", verdict.probability, printable(case))?;
            for missed in verdict.missed.iter().take(2) {
                writeln!(out, "      {}: {}", missed.line, printable(missed.text.trim()))?;
            }
        }
        let Self { judge, cases, verdicts, .. } = self;
        writeln!(
            out,
            "{} verdicts by {judge} on {cases} cases, added to the reports",
            verdicts.len()
        )?;
        write_costs(out, &self.no_verdict, self.tokens_spent)
    }
}

pub fn write_costs(
    out: &mut fmt::Formatter,
    no_verdict: &BTreeMap<String, usize>,
    tokens: u64,
) -> fmt::Result {
    for (reason, count) in no_verdict {
        writeln!(out, "No verdict on {count}: {reason}")?;
    }
    if tokens > 0 { writeln!(out, "Spent {tokens} tokens") } else { Ok(()) }
}

/// One short line that cannot steer a terminal.
pub fn printable(text: &str) -> String {
    text.chars().take(160).map(|it| if it.is_control() { ' ' } else { it }).collect()
}
