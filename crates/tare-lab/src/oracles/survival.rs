//! Which facts must stand in the view itself, and which may be behind a note.

use std::collections::{HashMap, HashSet};

use super::Fault;
use super::facts::{Fact, Reading, facts, figures};
use super::notes;
use crate::text::pattern;

/// Half of the least that any agent shows of a failure. It stands in where the cap is not known.
const LEAST_ROOM: usize = 3_400;
/// What an error takes in a view besides its message: a place, a name and a count.
const BYTES_AROUND_ERROR: usize = 60;

/// An error, with the place that the output gives for it.
struct Failure<'a> {
    index: usize,
    fact: Fact<'a>,
    text: &'a str,
    place: Option<Fact<'a>>,
}

/// The first error, place of an error or total of `raw` that `view` does not show.
///
/// If all failures fit half of the cap, each must be there. Otherwise each distinct message must
/// be, with one of its places. If even those do not fit, a note must say how many are left out.
pub fn missing_from_view(raw: &str, view: &str, cap: Option<usize>) -> Option<Fault> {
    let (facts, reading) = (facts(raw), Reading::of(view));
    let room = cap.map_or(LEAST_ROOM, |cap| cap / 2);
    let failures = failures(raw, &facts);
    let lacks = |index, fact: &Fact| Fault::in_raw(index, format!("the view lacks {fact}"));
    let fits = |size: usize| size <= room || raw.len() <= room * 2;
    let lost = if fits(failures.iter().map(Failure::size).sum()) {
        failures.iter().find_map(|it| Some(lacks(it.index, it.missing(&reading)?)))
    } else {
        let causes = causes(&failures);
        let is_shown = |same: &&Vec<&Failure>| same.iter().any(|it| it.missing(&reading).is_none());
        let mut left_out = causes.iter().filter(|same| !is_shown(same)).map(|same| same[0]);
        let fault = left_out.clone().find_map(|it| Some(lacks(it.index, it.missing(&reading)?)));
        let (count, stated) = (left_out.by_ref().count(), notes::errors_left_out(view));
        match fault {
            _ if fits(causes.iter().map(|same| same[0].size()).sum()) => fault,
            Some(fault) if stated < count => {
                let detail =
                    format!("{count} distinct errors are left out, and notes count {stated}");
                Some(Fault { detail, ..fault })
            }
            _ => None,
        }
    };
    let mut totals = totals(&facts).into_iter();
    lost.or_else(|| totals.find(|it| !reading.has(&it.1)).map(|(index, it)| lacks(index, &it)))
}

/// The first fact of `raw` that is not in `reachable`, which is a view with all that it leads to.
pub fn unreachable(raw: &str, reachable: &str) -> Option<(usize, String)> {
    let (reading, mut seen) = (Reading::of(reachable), HashSet::new());
    let lost = facts(raw).into_iter().find(|(_, fact)| seen.insert(*fact) && !reading.has(fact));
    lost.map(|(index, fact)| (index, fact.to_string()))
}

impl<'a> Failure<'a> {
    fn size(&self) -> usize {
        self.text.len() + BYTES_AROUND_ERROR
    }

    fn missing(&self, view: &Reading) -> Option<&Fact<'a>> {
        [&self.fact].into_iter().chain(&self.place).find(|fact| !view.has(fact))
    }
}

fn failures<'a>(raw: &'a str, facts: &[(usize, Fact<'a>)]) -> Vec<Failure<'a>> {
    let lines = Vec::from_iter(raw.lines());
    let failure = |&(index, fact): &(usize, Fact<'a>)| match fact {
        Fact::Error(text) => Some(Failure { index, fact, text, place: place(&lines, index) }),
        Fact::FailedTest(text) => Some(Failure { index, fact, text, place: None }),
        _ => None,
    };
    facts.iter().filter_map(failure).collect()
}

/// The location in an error's line, or else the one that a compiler or a trace puts next to it.
fn place<'a>(lines: &[&'a str], index: usize) -> Option<Fact<'a>> {
    let location = |line: &'a str| {
        let library = pattern!(r"/(usr|opt|rustc|lib|vendor|node_modules|site-packages)/|node:");
        let is_location = |fact: &Fact| matches!(fact, Fact::Location { .. });
        figures(line).into_iter().find(is_location).filter(|_| !library.is_match(line))
    };
    let (above, below) = (lines[..index].iter().rev(), lines[index + 1..].iter());
    let is_pytest = lines[index].starts_with("E   ");
    let beside = if is_pytest {
        let mut rest = below.skip_while(|line| line.starts_with("E ") || line.is_empty());
        rest.next().filter(|line| pattern!(r"^\S+:\d+: \w+$").is_match(line))
    } else {
        let frame = below.take(1).find(|line| pattern!(r"^\s+(-->|at) ").is_match(line));
        let is_trace = |line: &&&str| pattern!(r#"^  File "|panicked at \S+:$"#).is_match(line);
        frame.or_else(|| {
            above.take(if lines[index].starts_with(' ') { 1 } else { 3 }).find(is_trace)
        })
    };
    location(lines[index]).or_else(|| location(beside?))
}

/// The errors, grouped by their message. Messages that differ only in numbers have one cause.
fn causes<'f, 'a>(failures: &'f [Failure<'a>]) -> Vec<Vec<&'f Failure<'a>>> {
    let mut groups = HashMap::<_, Vec<_>>::new();
    for failure in failures.iter().filter(|it| matches!(it.fact, Fact::Error(_))) {
        groups.entry(pattern!("[0-9]+").replace_all(failure.text, "0")).or_default().push(failure);
    }
    let mut groups = Vec::from_iter(groups.into_values());
    for same in &mut groups {
        // A summary repeats a message without its place, and must not stand in for it.
        if same.iter().any(|it| it.place.is_some()) {
            same.retain(|it| it.place.is_some());
        }
    }
    groups.sort_by_key(|same| same[0].index);
    groups
}

/// The last count of each thing. Earlier ones are of a part of the run.
fn totals<'a>(facts: &[(usize, Fact<'a>)]) -> Vec<(usize, Fact<'a>)> {
    let mut seen = HashSet::new();
    let is_last =
        |it: &(usize, Fact<'a>)| matches!(it.1, Fact::Count { of, .. } if seen.insert(of));
    facts.iter().copied().rev().filter(is_last).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    const NOTE: &str = "[tare: cut 99 lines; tare recall 3f9a1c]\n";

    fn fault(raw: &str, view: &str) -> Option<String> {
        missing_from_view(raw, &format!("{NOTE}{view}"), Some(2_000)).map(|it| it.detail)
    }

    #[test]
    fn each_format_of_an_error_needs_its_message_and_its_place() {
        for raw in [
            "src/a.c:41:2: error: no such lamp\n",
            "error[E0425]: no such lamp\n  --> src/a.rs:41:2\n",
            "TypeError: no such lamp\n    at light (src/a.js:41:2)\n",
            "  File \"src/a.py\", line 41, in light\n    on()\nKeyError: no such lamp\n",
            "E       no such lamp\nE       more\n\nsrc/a.py:41: AssertionError\n",
            "thread 'a' panicked at src/a.rs:41:2:\nno such lamp\n",
            "--- FAIL: TestLight\n    a_test.go:41: no such lamp\n",
        ] {
            assert_eq!(fault(raw, raw), None);
            let lost = |text| fault(raw, &raw.replace(text, "")).unwrap_or_default();
            assert!(lost("lamp").contains("the error"), "{raw}");
            assert!(lost("41").contains("the location"), "{raw}");
        }
    }

    #[test]
    fn warnings_library_frames_and_partial_counts_may_be_behind_a_note() {
        let raw =
            "a.c:1:1: warning: dim\n7 passed\nError: dark\n  at /usr/lib/b.js:9:1\n8 passed\n";
        assert_eq!(fault(raw, "Error: dark\n8 passed\n"), None);
        assert_eq!(fault(raw, "Error: dark\n").unwrap(), "the view lacks the count `8 passed`");
    }

    #[test]
    fn words_that_are_spread_over_the_view_are_no_error() {
        assert!(fault("error: lamp is off\n", "error: lamp is hot\nfan is off\n").is_some());
    }

    #[test]
    fn equal_failures_may_be_said_once_but_a_rare_one_must_be_said() {
        let error = |line| format!("a.c:{line}:1: error: lamp {line} is off\n");
        let rare = "b.c:5:1: error: the fuse is gone\n";
        let raw = String::from_iter((100..200).map(error)) + rare;
        assert_eq!(fault(&raw, &(error(150) + rare)), None);
        let excuse = error(150) + "[tare: cut 100 more errors]\n";
        assert_eq!(
            fault(&raw, &excuse).unwrap(),
            "the view lacks the error `error: the fuse is gone`"
        );
        assert!(fault(&(error(100) + &error(101)), &error(100)).is_some());
    }

    #[test]
    fn errors_that_cannot_fit_must_be_counted() {
        let error = |length| format!("error: no {}\n", "x".repeat(length));
        let raw = String::from_iter((1..=80).map(error));
        let with_note = |note| fault(&raw, &format!("{}[tare: cut {note}]\n", error(1)));
        assert_eq!(with_note("79 more errors"), None);
        assert_eq!(
            with_note("79 lines").unwrap(),
            "79 distinct errors are left out, and notes count 0"
        );
        assert!(with_note("20 other failures").is_some());
    }
}
