//! What the default judge learns from. What a recorded view drops is harmless; a blind cut into the view is not.

use std::collections::HashSet;

use super::features::describe;
use super::loss::{Fate, Line, align};
use super::model::Example;
use super::plant::{self, Capture};

/// Every other one cuts a milder view.
const TURNS: usize = 60;
/// The uncut view of so many turns is a example too.
const HARMLESS_TURNS: usize = 12;
/// A faulty filter tends to drop all lines of a sort, so one turn in so many does that as well.
const TURNS_PER_SWEEP: usize = 6;

/// A capture's harmless examples weigh as much as its harmful ones. A family's weight grows with
/// the root of its number of captures, so that no tool sets the taste.
pub fn examples(captures: &[Capture]) -> Vec<Example<'_>> {
    let mut all = Vec::new();
    for capture in captures {
        let mut examples = examples_of(capture);
        let kin = captures.iter().filter(|it| it.family() == capture.family()).count();
        let harmful = examples.iter().filter(|it| it.is_harmful).count();
        let harmless = examples.len() - harmful;
        for example in &mut examples {
            let alike = if example.is_harmful { harmful } else { harmless };
            example.weight = (alike as f32 * (kin as f32).sqrt()).recip();
        }
        all.extend(examples);
    }
    let mean = all.iter().map(|it| it.weight).sum::<f32>() / all.len() as f32;
    all.iter_mut().for_each(|it| it.weight /= mean);
    all
}

fn examples_of(capture: &Capture) -> Vec<Example<'_>> {
    let (mut examples, mut seen, mut random) = (Vec::new(), HashSet::new(), capture.random());
    let example =
        |lines, is_harmful| Example { family: capture.family(), lines, is_harmful, weight: 1.0 };
    for turn in 0..TURNS {
        let restored = if turn % 2 == 0 { Vec::new() } else { capture.some_dropped(&mut random) };
        let fair = capture.edited(&restored, &(0..0), "");
        let before = align(&capture.raw, &fair);
        if turn < HARMLESS_TURNS && seen.insert(fair.clone()) {
            examples.push(example(describe(&capture.with(&fair), &before), false));
        }
        let cut = capture.blind_cut(&mut random).filter(|cut| !capture.undoes(&restored, cut));
        let cut = cut.map(|cut| capture.edited(&restored, &cut, ""));
        let sweep = (turn % TURNS_PER_SWEEP == 0).then(|| plant::blind_sweep(&fair, &mut random));
        for view in
            cut.into_iter().chain(sweep).filter(|view| *view != fair && seen.insert(view.clone()))
        {
            let after = align(&capture.raw, &view);
            let hit =
                after.iter().zip(&before).filter(|(after, before)| harm(after) > harm(before));
            let hit = HashSet::<usize>::from_iter(hit.map(|(line, _)| line.number));
            let mut lines = describe(&capture.with(&view), &after);
            lines.retain(|it| hit.contains(&it.line));
            examples.push(example(lines, true));
        }
    }
    examples.retain(|it| !it.lines.is_empty());
    examples
}

/// Tells which raw lines a cut has hit.
fn harm(line: &Line) -> usize {
    line.lost().map(|term| 1 + usize::from(term.fate == Fate::Gone)).sum()
}
