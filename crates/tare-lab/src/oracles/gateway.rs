//! Oracles of a conversation through the gateway or a plugin.

use super::{Evidence, plain, survival};
use crate::interfaces::Step;
use crate::interfaces::gateway::{Exchange, Message};
use crate::text::{count_tokens, excerpt, pattern};

pub fn stable_history(evidence: &Evidence) -> Option<String> {
    let exchanges = &evidence.filtered.reply.conversation.as_ref()?.exchanges;
    let sent: Vec<Vec<&str>> = exchanges.iter().filter_map(|it| it.results().ok()).collect();
    sent.iter().zip(sent.iter().skip(1)).find_map(|(before, now)| {
        let index = before.iter().zip(now).position(|(before, now)| before != now)?;
        let (before, now) = (excerpt(before[index]), excerpt(now[index]));
        Some(format!("result {} was sent as {before}, and then as {now}", index + 1))
    })
}

pub fn untouched_bytes(evidence: &Evidence) -> Option<String> {
    evidence.filtered.reply.conversation.as_ref()?.exchanges.iter().find_map(|exchange| {
        let Exchange { request, response, forwarded, relayed, .. } = exchange;
        let is_refused =
            forwarded.is_none() && relayed.as_ref().is_some_and(|it| it.start == "503");
        if is_refused && evidence.case.setup.is_some_and(|setup| setup.breaks_store) {
            return None;
        }
        let change =
            exchange.results().err().or_else(|| changed_head(request, forwarded.as_ref()?));
        let change = change.or_else(|| match relayed {
            None => Some("no response came back".to_owned()),
            Some(it) if it.body != response.body => {
                Some(format!("the response became {}", excerpt(&it.body)))
            }
            Some(it) => changed_head(response, it),
        });
        Some(format!("{}: {}", request.start, change?))
    })
}

fn changed_head(sent: &Message, got: &Message) -> Option<String> {
    if sent.start != got.start {
        return Some(format!("`{}` became `{}`", sent.start, got.start));
    }
    let mut headers = sent.headers.iter().chain(&got.headers);
    let (name, _) = headers.find(|it| !sent.headers.contains(it) || !got.headers.contains(it))?;
    Some(format!("the header {name} differs"))
}

/// Each step, with its view and all that the provider had been sent by then.
fn steps<'a>(evidence: &'a Evidence) -> Vec<(&'a Step, String, String)> {
    let Some(conversation) = &evidence.filtered.reply.conversation else { return Vec::new() };
    let views = conversation.views();
    let steps = conversation.steps.iter().zip(&views).enumerate();
    steps.map(|(index, (step, view))| (step, view.clone(), views[..=index].join("\n"))).collect()
}

pub fn lost_in_later_results(evidence: &Evidence) -> Option<String> {
    let recalls = &evidence.filtered.reply.conversation.as_ref()?.recalls;
    let recalled: String = recalls.iter().map(|it| it.output.out() + "\n").collect();
    let mut runs = steps(evidence).into_iter().skip(1).filter(|(step, ..)| !step.is_file);
    runs.find_map(|(step, _, sent)| {
        let (raw, sent) = (plain(&step.output), plain(&sent));
        let missing = survival::missing_from_view(&raw, &sent, None);
        // A user's filter that keeps only some lines cuts an error too, behind a note.
        let is_users_cut = evidence.case.expected.declared.is_some();
        let lost = missing.filter(|_| !is_users_cut).map(|it| it.detail).or_else(|| {
            let is_recalled = recalled.contains(step.output.trim());
            let reachable = (!is_recalled).then(|| format!("{sent}\n{}", plain(&recalled)))?;
            let (_, lost) = survival::unreachable(&raw, &reachable)?;
            Some(format!("no note leads to {lost}"))
        });
        Some(format!("in a repeated run, {}", lost?))
    })
}

pub fn grown_later_result(evidence: &Evidence) -> Option<String> {
    let mut changed =
        steps(evidence).into_iter().skip(1).filter(|(step, view, _)| step.result != *view);
    changed.find_map(|(step, view, _)| {
        let (raw, view) = (count_tokens(&step.result), count_tokens(&view));
        (view > raw).then(|| format!("a later result's {raw} tokens became {view}"))
    })
}

pub fn wrong_later_recall(evidence: &Evidence) -> Option<String> {
    let conversation = evidence.filtered.reply.conversation.as_ref()?;
    let is_original =
        |text: &str| conversation.steps.iter().any(|it| conversation.is_original(it, text));
    let wrong = conversation.recalls.iter().find(|it| !is_original(&it.output.out()));
    let wrong = wrong.map(|it| format!("`{}` gives none of the originals", it.line));
    wrong.or_else(|| {
        let has_note = |text: &str| pattern!(r"\[tare: (cut|.* same as) ").is_match(text);
        let mut steps = steps(evidence).into_iter();
        steps.find(|(step, view, _)| {
            has_note(view) && !has_note(&step.result) && !view.contains(" recall ")
        })?;
        Some("a later result's note has no way back".to_owned())
    })
}
