//! Lays an original beside its view.

use std::time::{Duration, Instant};

use serde::Serialize;
use similar::{Algorithm, DiffTag, capture_diff_slices_deadline};
use tare_core::Context;
use tare_store::Original;
use tare_store::report::Run;

use super::excerpt::{Excerpt, Line};
use super::marks::{Mark, Marks};
use super::tally::{self, CHANGED, Tally};

/// After this, the lines that are not yet paired are shown unpaired.
const PAIRING_TIME: Duration = Duration::from_secs(5);

#[derive(Serialize)]
pub struct Comparison {
    /// Whether the marks are certain.
    is_exact: bool,
    /// How many of the original's lines met each fate but being kept.
    tally: Tally,
    /// False for a text so long that only its ends were counted.
    is_tally_whole: bool,
    blocks: Vec<Block>,
}

/// Lines that stand side by side.
#[derive(Serialize)]
struct Block {
    /// Whether the two sides look the same, line for line.
    is_kept: bool,
    original: Vec<MarkedLine>,
    view: Vec<Line>,
}

#[derive(Serialize)]
struct MarkedLine {
    #[serde(flatten)]
    line: Line,
    mark: Option<Mark>,
}

impl Comparison {
    pub fn of(
        original: &Original,
        run: Option<&Run>,
        context: &Context,
    ) -> tare_store::Result<Self> {
        let (raw, view) = (Excerpt::read(original.raw())?, Excerpt::read(original.view())?);
        let texts = raw.whole.as_deref().zip(view.whole.as_deref());
        let marks = texts.map(|it| Marks::replay(original, run, it, context)).unwrap_or_default();
        let blocks = blocks(raw.lines, view.lines, &marks);
        let (mut tally, mut shown) = (Tally::new(), Vec::new());
        for Block { is_kept, original, .. } in &blocks {
            shown.extend(original.iter().map(|it| (it.line.number, *is_kept)));
            for MarkedLine { mark, .. } in original.iter().filter(|_| !is_kept) {
                *tally.entry(mark.as_ref().map_or(CHANGED, |mark| mark.fate)).or_default() += 1;
            }
        }
        let has_middle = shown.last().is_some_and(|(number, _)| *number > shown.len() as u64);
        if let Some(texts) = texts.filter(|_| has_middle) {
            tally::add_middle(&mut tally, texts, &shown, &marks);
        }
        let is_tally_whole = !has_middle || texts.is_some();
        Ok(Self { is_exact: marks.is_exact, tally, is_tally_whole, blocks })
    }
}

fn blocks(original: Vec<Line>, view: Vec<Line>, marks: &Marks) -> Vec<Block> {
    let pairs = pairs(&original, &view, marks);
    let mut original = original.into_iter().enumerate().peekable();
    let mut view = view.into_iter().enumerate().peekable();
    let mut blocks = Vec::<Block>::new();
    // Moves the lines before these two indices into the last block, or a new one.
    let mut take_until = |(left, right): (usize, usize), is_kept: bool| {
        let mark = |(_, line): (_, Line)| {
            let mark = if is_kept { None } else { marks.of_missing(line.number) };
            MarkedLine { line, mark }
        };
        let lefts = std::iter::from_fn(|| original.next_if(|(at, _)| *at < left).map(mark));
        let rights = std::iter::from_fn(|| Some(view.next_if(|(at, _)| *at < right)?.1));
        let mut block = blocks.pop_if(|last| last.is_kept == is_kept).unwrap_or(Block {
            is_kept,
            original: Vec::new(),
            view: Vec::new(),
        });
        block.original.extend(lefts);
        block.view.extend(rights);
        if !(block.original.is_empty() && block.view.is_empty()) {
            blocks.push(block);
        }
    };
    for (left, right) in pairs {
        take_until((left, right), false);
        take_until((left + 1, right + 1), true);
    }
    take_until((usize::MAX, usize::MAX), false);
    blocks
}

/// The indices of the lines that the view has kept, on both sides.
fn pairs(original: &[Line], view: &[Line], marks: &Marks) -> Vec<(usize, usize)> {
    // A line that is known to be gone must not be paired with another that looks like it.
    let may_be_kept =
        |(_, line): &(usize, &Line)| line.is_redrawn() || !marks.has_changed(line.number);
    let candidates = original.iter().enumerate().filter(may_be_kept);
    let (indices, lefts): (Vec<_>, Vec<_>) =
        candidates.map(|(index, line)| (index, line.likeness())).unzip();
    let rights: Vec<_> = view.iter().map(Line::likeness).collect();
    let deadline = Some(Instant::now() + PAIRING_TIME);
    capture_diff_slices_deadline(Algorithm::Myers, &lefts, &rights, deadline)
        .into_iter()
        .filter(|change| change.tag() == DiffTag::Equal)
        .flat_map(|same| same.old_range().map(|at| indices[at]).zip(same.new_range()))
        .collect()
}
