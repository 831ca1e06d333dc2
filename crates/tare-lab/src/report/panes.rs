//! A case's raw output and its view, side by side, around the line in question.

use std::collections::HashSet;

use maud::{Markup, html};

use crate::mask::{masked, visible};
use crate::record::Record;

/// So many lines are shown to each side of the line in question, and at each end of a text.
const AROUND: usize = 7;
const AT_ENDS: usize = 2;
/// `cases.jsonl` has the whole text.
const SHOWN_COLUMNS: usize = 300;

struct Pane {
    lines: Vec<String>,
    /// The same lines without what varies between two runs.
    masked: Vec<String>,
    /// How many of the lines were on stdout. None if the streams were merged.
    stdout_lines: Option<usize>,
}

/// The line numbers count from 1. With neither, the panes show where the texts first differ.
pub fn panes(record: &Record, raw_line: Option<usize>, view_line: Option<usize>) -> Markup {
    let raw = Pane::new(&record.raw, record.raw_stdout_lines);
    let view = Pane::new(&record.view, record.view_stdout_lines);
    let [in_raw, in_view] = [raw_line, view_line].map(|line| line?.checked_sub(1));
    let first_difference = raw.masked.iter().zip(&view.masked).take_while(|(a, b)| a == b).count();
    let centre = |own: Option<usize>, pane: &Pane, other_line: Option<usize>, other: &Pane| {
        own.or_else(|| pane.counterpart(other, other_line?)).unwrap_or(first_difference)
    };
    html! {
        .sides {
            div {
                h3 { "Raw " span.quiet { (raw.caption(record.raw_tokens)) } }
                (raw.render(centre(in_raw, &raw, in_view, &view), in_raw, &view, "gone"))
            }
            div {
                h3 { "Filtered " span.quiet { (view.caption(record.view_tokens)) } }
                (view.render(centre(in_view, &view, in_raw, &raw), in_view, &raw, "added"))
            }
        }
    }
}

impl Pane {
    fn new(text: &str, stdout_lines: Option<usize>) -> Self {
        let text = visible(text);
        let [lines, masked] =
            [&text, &masked(&text)].map(|it| it.lines().map(String::from).collect());
        Self { lines, masked, stdout_lines }
    }

    fn caption(&self, tokens: usize) -> String {
        let streams = if self.stdout_lines.is_none() { ", stdout and stderr merged" } else { "" };
        format!("{tokens} tokens{streams}")
    }

    /// Where this pane has the line at `index` of `other`, or else the nearest one above it.
    fn counterpart(&self, other: &Self, index: usize) -> Option<usize> {
        let own = HashSet::<&String>::from_iter(&self.masked);
        let mut above = other.masked.iter().take(index + 1).rev();
        let shared = above.find(|line| !line.trim().is_empty() && own.contains(line));
        match shared {
            Some(shared) => self.masked.iter().position(|line| line == shared),
            None => Some(0),
        }
    }

    /// The lines that `other` lacks get `class`.
    fn render(&self, centre: usize, focus: Option<usize>, other: &Self, class: &str) -> Markup {
        let count = self.lines.len();
        let is_shown =
            |at: usize| at.abs_diff(centre) <= AROUND || at < AT_ENDS || at + AT_ENDS >= count;
        let (indexes, other) =
            (Vec::from_iter(0..count), HashSet::<&String>::from_iter(&other.masked));
        html! {
            .pane { @for run in indexes.chunk_by(|a, b| is_shown(*a) == is_shown(*b)) {
                @if is_shown(run[0]) || run.len() == 1 {
                    @for &at in run {
                        @let is_own = self.masked.get(at).is_some_and(|it| !other.contains(it));
                        @let is_stderr = self.stdout_lines.map(|lines| at >= lines);
                        div.line.(class)[is_own].focus[focus == Some(at)] {
                            span.number { (at + 1) }
                            @if let Some(is_stderr) = is_stderr {
                                span.stream.stderr[is_stderr] { @if is_stderr { "err" } @else { "out" } }
                            }
                            span.text { (shortened(&self.lines[at])) }
                        }
                    }
                } @else {
                    .skipped { (run.len()) " more lines are in cases.jsonl" }
                }
            } }
        }
    }
}

fn shortened(line: &str) -> String {
    let start = String::from_iter(line.chars().take(SHOWN_COLUMNS));
    if start.len() < line.len() { start + "…" } else { start }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_line_deep_in_the_output_is_shown_with_its_number_its_stream_and_its_place_in_the_view() {
        let lines = |range: std::ops::Range<usize>| {
            String::from_iter(range.map(|it| format!("<row {it}>\n")))
        };
        let (raw, view) = (lines(1..901), lines(1..400) + "[cut]\n" + &lines(600..901));
        let record = Record { raw, view, raw_stdout_lines: Some(499), ..Record::default() };
        let page = panes(&record, Some(500), None).into_string();
        let lost = r#"<div class="line gone focus"><span class="number">500</span><span class="stream stderr">err</span><span class="text">&lt;row 500&gt;"#;
        assert!(page.contains(lost) && page.contains("[cut]"), "{page}");
        assert!(
            page.contains(r#"499</span><span class="stream">out<"#) && !page.contains("row 100")
        );
        assert_eq!(page.matches("stdout and stderr merged").count(), 1);
    }
}
