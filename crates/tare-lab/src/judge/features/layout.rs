//! Where a lost line stands, and what became of the lines around it.

use std::ops::Range;

use super::{LineInfo, Measures, mean, size};
use crate::judge::loss::share;

/// How many lines to each side count as near.
const NEAR: usize = 8;

pub struct Layout {
    /// For each line, the run of mostly lost lines that it is in, or else itself.
    runs: Vec<Range<usize>>,
    /// For each line, the last one before it with less indent.
    parents: Vec<Option<usize>>,
    /// For each line, the damage of those whose parent it is.
    children: Vec<Vec<f32>>,
    is_in_hunk: Vec<bool>,
    /// Shares of all lines.
    whole: [(&'static str, f32); 3],
}

impl Layout {
    pub fn of(rows: &[LineInfo]) -> Self {
        let mut runs = Vec::new();
        for run in rows.chunk_by(|a, b| a.damage > 0.5 && b.damage > 0.5) {
            let range = runs.len()..runs.len() + run.len();
            runs.resize(range.end, range);
        }
        let (mut parents, mut children) = (Vec::new(), vec![Vec::new(); rows.len()]);
        let (mut open, mut is_in_hunk, mut is_hunk_open) = (Vec::new(), Vec::new(), false);
        for (index, row) in rows.iter().enumerate() {
            while open.pop_if(|above: &mut usize| rows[*above].indent >= row.indent).is_some() {}
            parents.push(open.last().copied());
            if let Some(parent) = open.last() {
                children[*parent].push(row.damage);
            }
            open.push(index);
            is_hunk_open &= row.line.text.starts_with([' ', '+', '-', '\\']);
            is_in_hunk.push(is_hunk_open);
            is_hunk_open |= row.line.text.trim_start().starts_with("@@");
        }
        let part =
            |is_in: fn(&&LineInfo) -> bool| share(rows.iter().filter(is_in).count(), rows.len());
        let whole = [
            ("damage", mean(rows.iter().map(|row| row.damage)).unwrap_or_default()),
            ("rewriting", part(|row| row.line.loss.is_some() && row.damage <= 0.5)),
            ("alarm", part(|row| row.looks.is_alarming())),
        ];
        Self { runs, parents, children, is_in_hunk, whole }
    }

    pub fn measure(&self, rows: &[LineInfo], index: usize, out: &mut Measures) {
        let (row, above, below) = (&rows[index], &rows[..index], &rows[index + 1..]);
        let near = |reach| above.iter().rev().take(reach).chain(below.iter().take(reach));
        let parent = self.parents[index].map(|it| &rows[it]);
        for (name, damage) in [
            ("above", above.last().map(|it| it.damage)),
            ("below", below.first().map(|it| it.damage)),
            ("close by", mean(near(3).map(|it| it.damage))),
            ("near", mean(near(NEAR).map(|it| it.damage))),
            ("of its parent", parent.map(|it| it.damage)),
            ("of its children", mean(self.children[index].iter().copied())),
        ] {
            out.add_of("damage", name, damage.unwrap_or(0.5));
        }

        let run = &self.runs[index];
        let others = (run.start.max(index.saturating_sub(NEAR))..run.end.min(index + NEAR + 1))
            .filter(|other| *other != index)
            .map(|other| &rows[other]);
        out.add("run", size(run.len()));
        out.add("substance of its run", mean(others.clone().map(|it| it.substance)).unwrap_or(0.7));
        out.add("filler lines in its run", size(others.filter(|it| it.substance < 0.3).count()));

        let is_alarming = |row: &LineInfo| row.looks.is_alarming();
        let alarm_above = above.iter().rev().take(NEAR).position(is_alarming);
        let alarm_below = below.iter().take(NEAR).position(is_alarming);
        out.add("lines to an alarm above", alarm_above.unwrap_or(NEAR) as f32);
        out.add("lines to an alarm below", alarm_below.unwrap_or(NEAR) as f32);
        out.add("alarming parent", parent.is_some_and(is_alarming));

        let is_apart = |other: &LineInfo| other.line.number.abs_diff(row.line.number) > 1;
        out.add("gap above", above.last().is_none_or(is_apart));
        out.add("gap below", below.first().is_none_or(is_apart));
        out.add("deeper than above", above.last().is_some_and(|it| row.indent > it.indent));
        out.add("indent", size(row.indent));
        out.add("in a hunk", self.is_in_hunk[index]);
        out.add(
            "changed by a hunk",
            self.is_in_hunk[index] && row.line.text.starts_with(['+', '-']),
        );
        out.add("place", share(index, rows.len() - 1));
        out.add("lines above", size(above.len()));
        out.add("lines below", size(below.len()));
        out.add("lines", size(rows.len()));
        self.whole.iter().for_each(|(name, value)| out.add_of("overall", name, *value));
    }
}
