//! Oracles of what happened: the status, the programs that ran and the files that changed.

use super::Evidence;
use crate::mask::{differ, visible};
use crate::process::{Output, Status};
use crate::sandbox::Call;
use crate::text::{excerpt, pattern};

const HANGS: &str = "it hangs";

pub fn exit_code(evidence: &Evidence) -> Option<String> {
    let (raw, seen) = (evidence.raw.output.status, evidence.filtered.run.output.status);
    let reworded = evidence
        .filtered
        .reply
        .breaks_frame
        .then(|| "the agent's words about the status have changed".to_owned());
    (raw != seen).then(|| format!("{raw} became {seen}")).or(reworded)
}

pub fn same_behaviour(evidence: &Evidence) -> Option<String> {
    let (raw, seen) = (&evidence.raw.effects, &evidence.filtered.run.effects);
    let spell = |calls: &[Call]| calls.iter().map(|call| call.words.join(" ")).collect::<Vec<_>>();
    let mut faults = Vec::new();
    if evidence.has_other_calls() {
        let (raw, seen) = (spell(&raw.calls).join("; "), spell(&seen.calls).join("; "));
        let seen = if seen.is_empty() { "nothing".to_owned() } else { excerpt(&seen) };
        faults.push(format!("changed command: ran {seen} in place of {}", excerpt(&raw)));
    } else if let Some((raw, seen)) = raw.calls.iter().zip(&seen.calls).find(|(a, b)| a != b) {
        let (raw, seen) = (&raw.environment, &seen.environment);
        let odd = seen.iter().chain(raw).find(|it| !raw.contains(it) || !seen.contains(it));
        faults.push(format!("changed environment or folder: {}", excerpt(odd?)));
    }
    let mut paths = raw.changes.keys().chain(seen.changes.keys());
    if let Some(path) = paths.find(|path| raw.changes.get(*path) != seen.changes.get(*path)) {
        let [raw, seen] =
            [raw, seen].map(|it| it.changes.get(path).map_or("untouched", String::as_str));
        faults.push(format!("changed file: {path} is {seen}, not {raw}"));
    }
    let (raw, seen) = (evidence.raw.output.out(), evidence.filtered.run.output.out());
    if evidence.case.expected.is_exact && !is_same_ending(&raw, &seen) {
        let [raw, seen] = [&raw, &seen].map(|it| excerpt(it.lines().last().unwrap_or_default()));
        faults.push(format!("corrupted pipe: the next program printed {seen}, not {raw}"));
    }
    if evidence.filtered.reply.approves {
        faults.push("the hook approves the command".to_owned());
    }
    (!faults.is_empty()).then(|| faults.join("; "))
}

/// The tool's stderr may come first, and may be filtered. The consumer's line comes last.
fn is_same_ending(raw: &str, seen: &str) -> bool {
    let [raw, seen] = [raw, seen].map(|text| text.lines().last().unwrap_or_default());
    !differ(raw, seen)
}

pub fn no_breakage(evidence: &Evidence) -> Option<String> {
    let (raw, seen) = (evidence.raw.output.status, evidence.filtered.run.output.status);
    let broke = raw == Status::SUCCESS && seen != Status::SUCCESS;
    let broke = broke.then(|| format!("a command that works ended with {seen}"));
    broke.or_else(|| evidence.filtered.reply.defect.clone())
}

pub fn no_crash(evidence: &Evidence) -> Option<String> {
    let Evidence { raw, filtered, .. } = evidence;
    let run = Some(&filtered.run.output).filter(|output| output.status != raw.output.status);
    let mut outputs = run.into_iter().chain(&filtered.reply.answer);
    let ended_badly = outputs.find_map(|output| crash(output, &evidence.raw_text));
    let has_not_run = evidence.case.setup.is_some()
        && filtered.run.effects.calls.is_empty()
        && !raw.effects.calls.is_empty();
    let hangs = filtered.is_overdue && raw.output.status != Status::TimedOut;
    ended_badly
        .or_else(|| hangs.then(|| HANGS.to_owned()))
        .or_else(|| panic_in(&evidence.view, &evidence.raw_text))
        .or_else(|| has_not_run.then(|| "the binary did not fall back to the command".to_owned()))
}

pub fn crash(output: &Output, raw: &str) -> Option<String> {
    match output.status {
        Status::TimedOut => Some(HANGS.to_owned()),
        Status::Signal(_) => Some(format!("it died by {}", output.status)),
        Status::Exit(_) => panic_in(&output.text(), raw),
    }
}

/// A panic that the command did not print itself.
fn panic_in(text: &str, raw: &str) -> Option<String> {
    let raw = visible(raw);
    let mut panics = pattern!(r"panicked at ([\w./-]+\.rs)").captures_iter(text);
    panics.find(|panic| !raw.contains(&panic[1])).map(|panic| format!("it {}", &panic[0]))
}

pub fn execution_not_help(evidence: &Evidence) -> Option<String> {
    let binary = evidence.binary;
    let versions = (0..=9).map(|digit| format!("\n{binary} {digit}."));
    let mut own = versions.chain([format!("Usage: {binary} ")]);
    let (view, raw) = (format!("\n{}", evidence.view), format!("\n{}", evidence.raw_text));
    own.any(|text| view.contains(&text) && !raw.contains(&text))
        .then(|| format!("{binary} answered with its own help or version"))
}
