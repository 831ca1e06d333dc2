//! Counts an original's lines by their fate, those that the page does not show included.

use std::collections::{BTreeMap, HashMap};

use super::marks::Marks;

/// The fate of a line that is gone for no known reason.
pub const CHANGED: &str = "changed";

pub type Tally = BTreeMap<&'static str, u64>;

/// Adds the lines between the two ends. `shown` has, in order, the number of each line at the ends
/// and whether it was kept.
pub fn add_middle(
    tally: &mut Tally,
    (raw, view): (&[u8], &[u8]),
    shown: &[(u64, bool)],
    marks: &Marks,
) {
    let mut unclaimed = HashMap::<_, u64>::new();
    lines(view).for_each(|(_, line)| *unclaimed.entry(line).or_default() += 1);
    let mut claim = |line| unclaimed.get_mut(line).filter(|left| **left > 0).map(|left| *left -= 1);
    let kept = |number| shown.binary_search_by_key(&number, |it| it.0).ok().map(|at| shown[at].1);
    for (_, line) in lines(raw).filter(|(number, _)| kept(*number) == Some(true)) {
        claim(line);
    }
    for (number, line) in lines(raw).filter(|(number, _)| kept(*number).is_none()) {
        if marks.has_changed(number) || claim(line).is_none() {
            *tally
                .entry(marks.of_missing(number).map_or(CHANGED, |mark| mark.fate))
                .or_default() += 1;
        }
    }
}

fn lines(text: &[u8]) -> impl Iterator<Item = (u64, &[u8])> {
    (1..).zip(text.split_inclusive(|byte| *byte == b'\n').map(<[u8]>::trim_ascii_end))
}
