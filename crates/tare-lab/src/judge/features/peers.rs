//! What became of a lost line's look-alikes. A filter treats like alike, so an exception is suspect.

use std::collections::{HashMap, HashSet};

use super::{LineInfo, Measures, mean, size};
use crate::judge::loss::{COMMON_TERM_LINES, Fate, share};
use crate::judge::terms::Form;
use crate::text::pattern;

/// The ways in which two lines can be alike.
const LIKENESSES: [&str; 5] = ["start", "shape", "first word", "margin", "text"];
/// The ways in which two terms can be alike.
const TERM_LIKENESSES: [&str; 2] = ["punctuation", "column"];

#[derive(Default)]
pub struct Peers<'a> {
    /// For each line, its group for each likeness.
    groups: Vec<[usize; LIKENESSES.len()]>,
    /// For each term of each line, its group for each likeness.
    term_groups: Vec<Vec<[usize; TERM_LIKENESSES.len()]>>,
    /// For each group, its members and their total damage.
    tallies: Vec<(usize, f32)>,
    /// For each term, the first lines that hold it.
    holders: HashMap<&'a str, Vec<usize>>,
}

impl<'a> Peers<'a> {
    pub fn of(rows: &[LineInfo<'a>]) -> Self {
        let (mut peers, mut known) = (Self::default(), HashMap::new());
        let mut join = |key: String, damage: f32| {
            let next = known.len();
            let group = *known.entry(key).or_insert(next);
            peers.tallies.resize(known.len(), (0, 0.0));
            let (members, total) = &mut peers.tallies[group];
            (*members, *total) = (*members + 1, *total + damage);
            group
        };
        for (index, row) in rows.iter().enumerate() {
            let text = &row.line.text;
            let shape = shape(text);
            let start = String::from_iter(shape.chars().take(6));
            let word =
                row.line.terms.iter().find(|it| [Form::Word, Form::Capitals].contains(&it.form));
            let keys = [
                format!("start {start}"),
                format!("shape {shape}"),
                format!("word {:?}", word.map(|it| &it.text)),
                format!("margin {} {:?}", row.indent, shape.trim_start().chars().next()),
                format!("text {}", pattern!("[0-9]+").replace_all(text.trim(), "0")),
            ];
            peers.groups.push(keys.map(|key| join(key, row.damage)));
            let mut groups = Vec::new();
            for (column, term) in row.line.terms.iter().enumerate() {
                let form = if term.form == Form::Zero { Form::Number } else { term.form };
                let keys = [
                    format!("between {:?} {form:?}", row.around(term)),
                    format!("column {column} {form:?} {start}"),
                ];
                groups.push(keys.map(|key| join(key, term.is_lost().into())));
                let holders = peers.holders.entry(&term.text).or_default();
                if holders.last() != Some(&index) && holders.len() < COMMON_TERM_LINES {
                    holders.push(index);
                }
            }
            peers.term_groups.push(groups);
        }
        peers
    }

    /// One over the number of lines that hold the term.
    pub fn rarity(&self, term: &str) -> f32 {
        share(1, self.holders[term].len())
    }

    pub fn measure(&self, rows: &[LineInfo], index: usize, out: &mut Measures) {
        let row = &rows[index];
        for (likeness, group) in LIKENESSES.into_iter().zip(self.groups[index]) {
            let (members, total) = self.tallies[group];
            out.add_of("lines alike in", likeness, size(members - 1));
            // With no peers, this is a half.
            let damage = (total - row.damage + 0.25) / (members as f32 - 0.5);
            out.add_of("damage of lines alike in", likeness, damage);
        }
        self.measure_terms(row, &self.term_groups[index], out);
        self.measure_nearest(rows, index, out);
    }

    fn measure_terms(
        &self,
        row: &LineInfo,
        groups: &[[usize; TERM_LIKENESSES.len()]],
        out: &mut Measures,
    ) {
        let terms = row.line.terms.iter().zip(&row.fillers).zip(groups);
        let lost = Vec::from_iter(terms.filter(|((term, _), _)| term.is_lost()));
        let mut own = HashMap::<usize, usize>::new();
        lost.iter().flat_map(|it| it.1).for_each(|group| *own.entry(*group).or_default() += 1);
        let survival = |group: usize, left_out: usize| {
            let (members, lost) = self.tallies[group];
            (members as f32 - lost + 0.5) / (members - left_out + 1) as f32
        };
        for (at, likeness) in TERM_LIKENESSES.into_iter().enumerate() {
            let groups = lost.iter().map(|it| it.1[at]).filter(|it| self.tallies[*it].0 > own[it]);
            let rates = groups.map(|group| survival(group, own[&group]));
            let most = rates.clone().reduce(f32::max);
            out.add_of("most kept of terms alike in", likeness, most.unwrap_or(0.5));
            out.add_of("mean kept of terms alike in", likeness, mean(rates).unwrap_or(0.5));
        }
        for (name, fate) in [("lost", Fate::RewrittenLine), ("absent", Fate::KeptLine)] {
            let substance =
                lost.iter().filter(|((term, it), _)| it.is_substance() && term.fate >= fate);
            let rates =
                substance.filter_map(|it| mean(it.1.iter().map(|group| survival(*group, 1))));
            out.add_of("oddest substance", name, rates.fold(0.0, f32::max));
        }
    }

    /// Whether the line that shares most terms with it fared better, or as badly.
    fn measure_nearest(&self, rows: &[LineInfo], index: usize, out: &mut Measures) {
        let row = &rows[index];
        let mut shared = HashMap::<usize, usize>::new();
        for term in HashSet::<&str>::from_iter(row.line.terms.iter().map(|it| &*it.text)) {
            let others = self.holders[term].iter().filter(|other| **other != index);
            others.for_each(|other| *shared.entry(*other).or_default() += 1);
        }
        let [kept, lost] = [true, false].map(|is_better| {
            let others = shared.iter().map(|(other, count)| (&rows[*other], *count));
            others
                .filter(|(other, _)| (other.damage < 0.6 * row.damage) == is_better)
                .map(|(other, count)| {
                    share(count, row.line.terms.len().max(other.line.terms.len()))
                })
                .fold(0.0, f32::max)
        });
        out.add("nearest kept line", kept);
        out.add("nearest lost line", lost);
        out.add("nearer to kept lines", kept - lost);
    }
}

/// The line with its words and numbers made alike.
fn shape(line: &str) -> String {
    let line = pattern!(r"[A-Za-z_][\w./-]*").replace_all(line, "a");
    let line = pattern!(r"[0-9]+").replace_all(&line, "0");
    let line = pattern!(r" +").replace_all(&line, " ");
    pattern!(r"a( a)+").replace_all(&line, "a a").into_owned()
}
