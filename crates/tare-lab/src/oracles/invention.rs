//! Finds text in a view that the output never held.

use std::borrow::Cow;
use std::collections::HashSet;
use std::sync::LazyLock;

use regex::Regex;

use super::facts::{Fact, Reading, figures, words};
use super::{Fault, notes};
use crate::cases::catalogue;
use crate::text::{excerpt, pattern};

/// The shortest start of a hash that stands for it.
const SHORT_HASH: usize = 7;

/// The first word, count, location or note of `view` that `raw` does not bear out.
///
/// `source` is all that a view may take its words from: the output and the command.
pub fn invented(raw: &str, source: &str, view: &str) -> Option<Fault> {
    let held: HashSet<&str> = raw.lines().collect();
    let mut new_lines =
        view.lines().enumerate().filter(|(_, line)| !held.contains(line)).peekable();
    new_lines.peek()?;
    let unescaped = without_string_escapes(source);
    let known = HashSet::from_iter(pieces(source).chain(pieces(&unescaped)));
    let reading = Reading::of(raw);
    let raw_lines = source.split(['\n', '\r']).count();
    new_lines.find_map(|(index, line)| {
        let line = without_legends(line);
        let text = without_string_escapes(&notes::note().replace_all(&line, " ")).into_owned();
        let word =
            unknown_word(&text, source, &known).map(|it| format!("the word {}", excerpt(it)));
        let is_false = |it: &Fact| !matches!(it, Fact::Path(_)) && !reading.has(it);
        let figure = || figures(&text).into_iter().find(is_false).map(|it| it.to_string());
        let detail = word.or_else(figure).map(|it| format!("the output never held {it}"));
        let mut notes = notes::note().find_iter(&line).map(|note| note.as_str());
        let detail = detail.or_else(|| notes.find_map(|note| false_note(note, raw, raw_lines)));
        Some(Fault::in_view(index, detail?))
    })
}

/// A note counts what it stands for. One without a number could only be a verdict.
fn false_note(note: &str, raw: &str, raw_lines: usize) -> Option<String> {
    if raw.contains(note) {
        None
    } else if !note.contains(|it: char| it.is_ascii_digit()) {
        Some(format!("the note {} counts nothing", excerpt(note)))
    } else {
        let is_too_many = notes::lines_claimed(note) > raw_lines;
        is_too_many.then(|| format!("the note {} counts more lines than there were", excerpt(note)))
    }
}

fn without_legends(line: &str) -> String {
    static LEGENDS: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(&catalogue().legends.join("|")).expect("the embedded legends are valid")
    });
    LEGENDS.replace_all(line, " ").into_owned()
}

fn unknown_word<'a>(text: &'a str, source: &str, known: &HashSet<&str>) -> Option<&'a str> {
    let is_shortened = |word: &str| word.len() >= SHORT_HASH && source.contains(word);
    let is_known = |word: &str| pieces(word).all(|it| known.contains(it)) || is_shortened(word);
    words(text).find(|word| !is_known(word))
}

/// Runs of letters and runs of digits.
fn pieces(text: &str) -> impl Iterator<Item = &str> {
    pattern!(r"\p{Alphabetic}+|\p{N}+").find_iter(text).map(|it| it.as_str())
}

/// In a JSON string, the letter of `\n` is no part of the word after it.
fn without_string_escapes(text: &str) -> Cow<'_, str> {
    pattern!(r"\\[nrt]").replace_all(text, " ")
}

#[cfg(test)]
mod tests {
    use super::*;

    const RAW: &str =
        "commit 135df325aa90\nsrc/a.c:3: dim\nsrc/b.c:12: dark\n12 passed, 3 failed\n";

    fn fault(view: &str) -> Option<String> {
        invented(RAW, RAW, view).map(|it| it.detail)
    }

    #[test]
    fn a_view_may_regroup_shorten_hashes_and_add_notes_and_legends() {
        let view =
            "135df32\nsrc/\na.c:3 dim [tare: 2 times]\n[tare: cut 2 lines]\nall 2 rows: dark\n";
        assert_eq!(fault(view), None);
    }

    #[test]
    fn verdicts_altered_values_and_false_notes_are_found() {
        for (view, detail) in [
            ("All fine", "the word `All`"),
            ("src/a.c:4: dim", "the word `4`"),
            ("135df326", "the word `135df326`"),
            ("3 passed", "the count `3 passed`"),
            ("12 errors", "the word `errors`"),
            ("[tare: all fine]", "counts nothing"),
            ("[tare: cut 70 lines]", "more lines than there were"),
        ] {
            assert!(fault(view).is_some_and(|it| it.contains(detail)), "{view}: {:?}", fault(view));
        }
    }
}
