//! Judges a piece's view against its original. It trusts no filter.

use std::cell::LazyCell;

use rustc_hash::FxHashSet;

use crate::line::{Fate, Line};
use crate::signal;
use crate::tokens::{estimate_tokens, sample_tokens};

/// Why the raw text went out instead of the view.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Objection {
    /// The saving was too small to be sure of.
    #[error("the view was not clearly smaller")]
    NotSmaller,
    /// This line's error or location was gone, with no note.
    #[error("an error or a location was gone with no note: {0}")]
    LostSignal(String),
    /// The command failed, and the view did not say why.
    #[error("the command failed and the view showed no reason")]
    NoReason,
    /// The filter of this name panicked.
    #[error("the filter {0} panicked")]
    Panicked(String),
}

/// `owed` is the text of a note that will be written later, and counts towards the view.
pub(crate) fn check_size(raw: &[u8], view: &[u8], owed: &[u8]) -> Result<(), Objection> {
    compare_sizes(raw, view, owed, estimate_tokens, 1)
}

/// Little of a flood is ever shown, so samples settle it, with a margin for their error.
pub(crate) fn check_size_in_flood(raw: &[u8], view: &[u8], owed: &[u8]) -> Result<(), Objection> {
    compare_sizes(raw, view, owed, sample_tokens, 15)
}

fn compare_sizes(
    raw: &[u8],
    view: &[u8],
    owed: &[u8],
    tokens: fn(&[u8]) -> usize,
    margin_percent: usize,
) -> Result<(), Objection> {
    let has_fewer_tokens = || {
        let before = tokens(raw);
        tokens(view) + tokens(owed) + 3 + before * margin_percent / 100 <= before
    };
    let is_smaller = view.len() + owed.len() <= raw.len() && view != raw && has_fewer_tokens();
    if is_smaller { Ok(()) } else { Err(Objection::NotSmaller) }
}

/// Every error and location that was dropped or reshaped must still be somewhere in the view.
pub(crate) fn check_signal(lines: &[Line], view: &[u8]) -> Result<(), Objection> {
    let shown = LazyCell::new(|| signal::words(view).collect::<FxHashSet<_>>());
    let has_words = |fact: &str| signal::words(fact.as_bytes()).all(|word| shown.contains(word));
    let mut previous = "";
    for line in lines {
        let original = line.0.original;
        let left = match line.fate() {
            Fate::Noise | Fate::Merged => "",
            // What an edit took from a line before it was cut is in the recall too.
            Fate::Cut { .. } => continue,
            _ if line.is_edited() => line.text(),
            _ => continue,
        };
        if original.is_empty() || std::mem::replace(&mut previous, original) == original {
            continue;
        }
        let survives = |fact: &str| left.contains(fact) || has_words(fact);
        let is_whole = error_facts(original).all(survives)
            && signal::locations(original).all(|(file, number)| survives(file) && survives(number));
        if !is_whole {
            return Err(Objection::LostSignal(original.to_owned()));
        }
    }
    Ok(())
}

/// An error's name and message. Folders and figures may be reshaped away, and so may a bare mark
/// such as `FAILED`, which a heading can stand for.
fn error_facts(line: &str) -> impl Iterator<Item = &str> {
    let mark = signal::error_marks(line.as_bytes()).next();
    let message = mark.and_then(|mark| {
        let is_bare = line.as_bytes()[mark.clone()].iter().all(u8::is_ascii_uppercase);
        let has_subject = mark.start > 0 || mark.end < line.len();
        line.get(if is_bare && has_subject { mark.end } else { mark.start }..)
    });
    let parts = message.into_iter().flat_map(str::split_whitespace);
    parts
        // The tool itself clipped this word, so it is no whole word anywhere.
        .filter(|part| !part.ends_with("..."))
        .filter_map(|part| part.rsplit('/').next())
        .flat_map(|part| part.split(|c: char| !c.is_ascii_alphanumeric() && c != '_'))
        .filter(|word| word.trim_start_matches('_').starts_with(|c: char| c.is_ascii_alphabetic()))
}

/// Undoes the cut of a failed run's last line, where no error is left to explain the failure.
/// When a test runner is killed, the last test that passed shows where it hung. A filter that left
/// nothing at all has not understood the output, and gets no such help.
pub(crate) fn keep_last_line(lines: &[Line]) {
    let shown = || lines.iter().rev().filter(|line| !line.is_removed() && !line.is_blank());
    if let Some(last) = lines.iter().rfind(|line| !line.is_blank())
        && matches!(last.fate(), Fate::Cut { .. })
        && shown().next().is_some()
        && !shown().any(|line| signal::is_error(line.text()))
    {
        last.keep();
    }
}

/// After a failure the view must show an error, or else the output's last line.
pub(crate) fn check_reason(lines: &[Line], view: &[u8]) -> Result<(), Objection> {
    if signal::error_marks(view).next().is_some() {
        return Ok(());
    }
    let is_gone = |line: &Line| line.is_removed() && line.fate() != Fate::Merged;
    let mut with_text = lines.iter().filter(|line| !line.0.original.trim_ascii().is_empty());
    let lost_the_end = with_text.next_back().is_some_and(is_gone);
    let cut_an_error = with_text
        .any(|line| matches!(line.fate(), Fate::Cut { .. }) && signal::is_error(line.0.original));
    if lost_the_end || cut_an_error { Err(Objection::NoReason) } else { Ok(()) }
}
