//! Oracles of how much the model reads, and of what it can get back.

use super::{Evidence, Fault, plain, survival};
use crate::mask::{masked, without_escapes};
use crate::process::Status;
use crate::text::{count_tokens, excerpt, pattern};

pub fn never_worse(evidence: &Evidence) -> Option<String> {
    if evidence.raw_text == evidence.view {
        return None;
    }
    let texts = [&evidence.raw_text, &evidence.view];
    let [raw, view] = texts.map(|it| count_tokens(it));
    // A slower run of the same command may print a longer time, which is no fault of the view.
    let grows_without_times = || count_tokens(&masked(texts[1])) > count_tokens(&masked(texts[0]));
    (view > raw && grows_without_times()).then(|| format!("{raw} tokens became {view}"))
}

pub fn within_cap(evidence: &Evidence) -> Option<String> {
    let (cap, size) = (evidence.case.expected.cap?, evidence.view.len());
    (size > cap).then(|| format!("the view has {size} bytes, and the agent shows {cap}"))
}

pub fn stream_fidelity(evidence: &Evidence) -> Option<Fault> {
    let (raw, seen) = (&evidence.raw.output, &evidence.filtered.run.output);
    let (stderr, first) = (raw.err(), raw.out().lines().count());
    let is_silenced = !plain(&stderr).trim().is_empty() && seen.stderr.is_empty();
    if is_silenced && raw.status != Status::SUCCESS && raw.out().trim().is_empty() {
        let fate = if seen.out().trim().is_empty() { "is gone" } else { "gave way to stdout" };
        let detail = format!("the failure's stderr {fate}: {}", excerpt(&stderr));
        return Some(Fault::in_raw(first, detail));
    }
    let (index, moved) = first_loss(evidence, &stderr, &seen.err())?;
    Some(match first_loss(evidence, &stderr, &evidence.view) {
        Some((index, lost)) => Fault::in_raw(first + index, format!("stderr lost {lost}")),
        None => Fault::in_raw(first + index, format!("{moved} moved from stderr to stdout")),
    })
}

pub fn signal_survival(evidence: &Evidence) -> Option<Fault> {
    let (raw, view) = evidence.plain.as_ref()?;
    survival::missing_from_view(raw, view, evidence.case.expected.cap).or_else(|| {
        let (index, lost) = first_loss(evidence, &evidence.raw_text, &evidence.view)?;
        Some(Fault::in_raw(index, format!("no note leads to {lost}")))
    })
}

/// A fact of `raw` that is neither in `view` nor behind a note, after the index of its line.
fn first_loss(evidence: &Evidence, raw: &str, view: &str) -> Option<(usize, String)> {
    let reachable = format!("{view}\n{}", evidence.recalled);
    // A recall is often the whole original, and looking for each fact in it would take long.
    if reachable.contains(raw) {
        return None;
    }
    let (whole_raw, whole) = (without_escapes(raw), without_escapes(&reachable));
    let mut lost = evidence.case.expected.kept.iter().filter(|text| !whole.contains(*text));
    let text = lost.find_map(|text| {
        let above = whole_raw.split_once(text)?.0.matches('\n').count();
        Some((above, format!("the text {}", excerpt(text))))
    });
    text.or_else(|| survival::unreachable(&plain(raw), &plain(&reachable)))
}

pub fn recovery(evidence: &Evidence) -> Option<String> {
    let recalls = &evidence.filtered.recalls;
    let mut cuts = pattern!(r"\[tare: cut [^\n]*").find_iter(&evidence.view);
    if let Some(cut) = cuts.find(|cut| !evidence.raw_text.contains(cut.as_str()))
        && recalls.is_empty()
    {
        return Some(format!("{} has no way back", excerpt(cut.as_str())));
    }
    let raw = &evidence.raw.output;
    let raw_lines = sorted_lines(&evidence.raw_text);
    // Each command of a list has its own original, as has a pipeline's last stage.
    let is_one_command = !pattern!(r"[;&|\n]").is_match(&evidence.case.line);
    // A form adds only what the shell prints, which is shown as it is.
    let reachable = evidence
        .case
        .form
        .map(|_| sorted_lines(&format!("{}\n{}", evidence.view, evidence.recalled)));
    let is_whole = reachable.is_none_or(|lines| is_among(&raw_lines, &lines));
    recalls.iter().find_map(|recall| {
        let (line, output) = (&recall.line, &recall.output);
        if output.status != Status::SUCCESS || output.stdout.is_empty() {
            return Some(format!("`{line}` gave nothing: {}", excerpt(&output.err())));
        }
        let lines = sorted_lines(&output.out());
        let is_right = if !recall.is_by_handle {
            // Whether it holds enough is a matter for the facts.
            true
        } else if let Some(conversation) = &evidence.filtered.reply.conversation {
            conversation.is_original(&conversation.steps[0], &output.out())
        } else if evidence.case.interface.is_passive() {
            // JSON, which hooks speak, cannot carry a byte that is not UTF-8.
            output.stdout == raw.stdout || output.stdout == raw.out().as_bytes()
        } else if is_one_command {
            lines == raw_lines
        } else {
            is_whole && is_among(&lines, &raw_lines)
        };
        (!is_right).then(|| format!("`{line}` does not give the original"))
    })
}

fn is_among(lines: &[String], sorted: &[String]) -> bool {
    lines.iter().all(|line| sorted.binary_search(line).is_ok())
}

/// Two streams may be saved in either order.
fn sorted_lines(text: &str) -> Vec<String> {
    let mut lines: Vec<String> = masked(text).lines().map(str::to_owned).collect();
    lines.sort_unstable();
    lines
}

pub fn declared_behaviour(evidence: &Evidence) -> Option<String> {
    let declared = evidence.case.expected.declared.as_ref()?;
    // A test spells a cut with a marker, and a view with a note.
    let is_text =
        |line: &&str| !pattern!(r"^(\[tare: .*\]|\.\.\. \(\d+ lines \w+\))$").is_match(line);
    let [declared, shown] = [declared, &evidence.view]
        .map(|text| text.lines().filter(is_text).collect::<Vec<_>>().join("\n"));
    (declared != shown).then(|| {
        format!("its inline test expects {}, and it shows {}", excerpt(&declared), excerpt(&shown))
    })
}
