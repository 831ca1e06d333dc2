//! Describes each lost line by numbers. Nothing here names a tool.

mod content;
mod filler;
mod layout;
mod looks;
mod peers;

use std::collections::HashSet;

use self::filler::Filler;
use self::layout::Layout;
use self::looks::Looks;
use self::peers::Peers;
use super::Pair;
use super::loss::{Line, Term, align, share};

/// A line that the view drops or rewrites.
pub struct Features {
    /// Counts from 1.
    pub line: usize,
    pub numbers: Vec<f32>,
}

/// `lines` are the pair's, aligned.
pub fn describe(pair: &Pair, lines: &[Line]) -> Vec<Features> {
    let mut all = Vec::new();
    measure(pair, lines, |row, measures| {
        let numbers = measures.0.iter().map(|it| it.2).collect();
        all.push(Features { line: row.line.number, numbers });
    });
    all
}

/// The name of each number, in order.
pub fn names() -> Vec<String> {
    let pair = Pair { command: "", exit_code: 0, raw: "word", view: "" };
    let mut names = Vec::new();
    measure(&pair, &align(pair.raw, pair.view), |_, measures| {
        names.extend(measures.0.iter().map(|(name, of, _)| format!("{name} {of}").trim().into()));
    });
    names
}

fn measure(pair: &Pair, lines: &[Line], mut take: impl FnMut(&LineInfo, Measures)) {
    let typed =
        pair.command.split(|it: char| !it.is_alphanumeric()).map(str::to_lowercase).collect();
    let rows = Vec::from_iter(lines.iter().map(|line| LineInfo::of(line, &typed)));
    let (peers, layout) = (Peers::of(&rows), Layout::of(&rows));
    for (index, row) in rows.iter().enumerate() {
        let Some(loss) = &row.line.loss else { continue };
        let mut out = Measures::default();
        content::measure(row, loss, &peers, &mut out);
        peers.measure(&rows, index, &mut out);
        layout.measure(&rows, index, &mut out);
        row.looks.each().for_each(|(name, has)| out.add_of("looks like", name, has));
        let lost_typed = row.line.lost().filter(|it| typed.contains(&it.text.to_lowercase()));
        out.add("lost what was typed", share(lost_typed.count(), row.line.lost().count()));
        out.add("failed", pair.exit_code != 0);
        take(row, out);
    }
}

/// A line, with what several measures need to know of it.
struct LineInfo<'a> {
    line: &'a Line,
    damage: f32,
    indent: usize,
    looks: Looks,
    /// One for each term.
    fillers: Vec<Filler>,
    /// The share of its terms that are no filler.
    substance: f32,
}

impl<'a> LineInfo<'a> {
    fn of(line: &'a Line, typed: &HashSet<String>) -> Self {
        let looks = Looks::of(&line.text);
        let fillers = Filler::of(line, looks.is_alarming(), typed);
        let substance = share(fillers.iter().filter(|it| it.is_substance()).count(), fillers.len());
        let indent = line.text.len() - line.text.trim_start().len();
        Self { line, damage: line.damage(), indent, looks, fillers, substance }
    }

    fn substance(&self) -> impl Iterator<Item = &Term> + Clone {
        self.line.terms.iter().zip(&self.fillers).filter(|it| it.1.is_substance()).map(|it| it.0)
    }

    /// The characters before and after a term, with a line break for none.
    fn around(&self, term: &Term) -> (char, char) {
        let before = self.line.text.get(..term.span.start).and_then(|it| it.chars().next_back());
        let after = self.line.text.get(term.span.end..).and_then(|it| it.chars().next());
        (before.unwrap_or('\n'), after.unwrap_or('\n'))
    }
}

/// Numbers, each with a name in two parts.
#[derive(Default)]
struct Measures(Vec<(&'static str, &'static str, f32)>);

impl Measures {
    fn add(&mut self, name: &'static str, value: impl Into<f32>) {
        self.add_of(name, "", value);
    }

    fn add_of(&mut self, name: &'static str, of: &'static str, value: impl Into<f32>) {
        self.0.push((name, of, value.into()));
    }
}

fn size(count: usize) -> f32 {
    (count as f32).ln_1p()
}

fn mean(values: impl Iterator<Item = f32>) -> Option<f32> {
    let (count, sum) = values.fold((0, 0.0), |(count, sum), value| (count + 1, sum + value));
    (count > 0).then(|| sum / count as f32)
}
