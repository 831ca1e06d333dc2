//! Follows notes that point back as a model must: with nothing but the request to go by.

use std::sync::LazyLock;

use regex::{Captures, Regex};
use tare_engine::SPARSE_NUMBERS_NOTE;

use crate::conversation::Step;

static NOTE: LazyLock<Regex> = LazyLock::new(|| {
    let pattern = r"(?x) ^\[tare:\s (lines?\s(?<from>\d+)(-(?<to>\d+))? | (?<count>\d+)\slines?)
        \ssame\sas\s (?<place>in | all\sof | between\sthese\stwo\slines\sin | lines?\s(?<there>\d+)(-\d+)?\sof)
        \s ((?<field>\w+)\sof\s)? the\s ((?<back>\d+)\w\w\s)? (previous|last)\s (?<tool>\w+)\s (of\slines?\s(?<span>[\d-]+)\s)?
        (of\sthis\sfile | call\slike\sthis\sone | of\s(?<name>[\w/.]+) | `(?<words>.+)`)
        (;\stare\srecall\s\w+)? \]$";
    Regex::new(pattern).unwrap()
});

/// A line of a file, and its number if the tool gives one.
pub type Line = (Option<usize>, String);

/// The lines of `text`, a result of `tool`. Those below a mark such as `[20]` count on from it.
pub fn lines(tool: &str, text: &str) -> Vec<Line> {
    let (mut lines, mut next) = (Vec::new(), None);
    for line in text.strip_prefix(SPARSE_NUMBERS_NOTE).unwrap_or(text).split('\n') {
        let mark =
            line.strip_prefix('[').and_then(|it| it.trim_end().strip_suffix(']')?.parse().ok());
        let numbered = line.split_once('\t').and_then(|(n, rest)| Some((n.parse().ok()?, rest)));
        let (number, rest) = match (mark, next, numbered) {
            _ if tool != "Read" || line.starts_with("[tare: ") => (None, line),
            (Some(number), ..) if line.contains('\t') => {
                (Some(number), line.split_once('\t').unwrap().1)
            }
            (Some(number), ..) => {
                next = Some(number);
                continue;
            }
            (_, None, Some((number, rest))) => (Some(number), rest),
            _ => (next, line),
        };
        next = next.map(|number| number + 1);
        lines.push((number, rest.to_owned()));
    }
    lines
}

/// The first and last line number of a result, as a note names them.
fn span(step: &Step) -> String {
    let of = |(number, text): &Line| match NOTE.captures(text) {
        Some(note) => {
            ["from", "to"].iter().filter_map(|it| note.name(it)?.as_str().parse().ok()).collect()
        }
        None => Vec::from_iter(*number),
    };
    let numbers: Vec<usize> = lines(step.tool, &step.result).iter().flat_map(of).collect();
    format!("{}-{}", numbers[0], numbers[numbers.len() - 1])
}

/// The last step's result with each note replaced by the lines that it points to.
pub fn restore(steps: &[Step]) -> Vec<Line> {
    let here = steps.last().unwrap();
    let shown = lines(here.tool, &here.result);
    let restore = |(at, line): (usize, &Line)| {
        if !line.1.starts_with("[tare: ") {
            return vec![line.clone()];
        }
        let note = NOTE.captures(&line.1).unwrap_or_else(|| panic!("unreadable: {}", line.1));
        let figure = |name| note.name(name).map(|it| it.as_str().parse::<usize>().unwrap());
        let from = figure("from");
        let count = from.map_or_else(
            || figure("count").unwrap(),
            |from| figure("to").unwrap_or(from) + 1 - from,
        );
        let source = source(steps, &note);
        let find = |fits: &dyn Fn(&Line) -> bool| source.iter().position(fits).unwrap();
        let start = match &note["place"] {
            "all of" => 0,
            "between these two lines in" => {
                let only = |line: &Line| {
                    assert_eq!(source.iter().filter(|it| it.1 == line.1).count(), 1, "{line:?}");
                    find(&|it| it.1 == line.1)
                };
                let start = only(&shown[at - 1]) + 1;
                assert_eq!(start + count, only(&shown[at + 1]));
                start
            }
            _ => find(&|it| it.0 == figure("there").or(from)),
        };
        let texts = source[start..start + count].iter().enumerate();
        texts.map(|(n, (_, text))| (from.map(|from| from + n), text.clone())).collect()
    };
    shown.iter().enumerate().flat_map(restore).collect()
}

fn source(steps: &[Step], note: &Captures) -> Vec<Line> {
    let subject = |step: &Step| {
        step.input["file_path"].as_str().or(step.input["command"].as_str()).unwrap().to_owned()
    };
    let (here, earlier) = steps.split_last().unwrap();
    let fits = |step: &&Step| {
        step.tool == &note["tool"]
            && note.name("span").is_none_or(|it| span(step) == it.as_str())
            && match (note.name("name"), note.name("words")) {
                (Some(name), _) => subject(step).ends_with(&format!("/{}", name.as_str())),
                (_, Some(words)) => subject(step) == words.as_str(),
                _ => subject(step) == subject(here),
            }
    };
    let back = note.name("back").map_or(1, |it| it.as_str().parse().unwrap());
    let step = earlier.iter().rev().filter(fits).nth(back - 1).unwrap();
    match note.name("field") {
        Some(field) => lines("", step.input[field.as_str()].as_str().unwrap()),
        None => lines(step.tool, &step.result),
    }
}
