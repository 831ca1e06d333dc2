//! Lines, and short blocks of lines, that repeat exactly.

use crate::line::{Line, Reason, cut_as_one};

static REPEATS: Reason =
    Reason::in_place("repeat of the lines above", "repeats of the lines above");

const LONGEST_BLOCK: usize = 8;
/// The mark that says "N times" costs about as much as this much text.
const MARK_BYTES: usize = 40;

/// Shows a repeated line once with its count, and a repeated block once with a note.
pub(crate) fn say_once(lines: &[Line]) {
    let prints: Vec<u64> = lines.iter().map(|line| fingerprint(line.text())).collect();
    let mut rest = lines;
    while let Some(first) = rest.first() {
        let prints = &prints[lines.len() - rest.len()..];
        // Only a third copy makes a repeat, and its fingerprint rules out most lines.
        let sizes = (1..=LONGEST_BLOCK).filter(|size| prints.get(2 * size) == Some(&prints[0]));
        let found = sizes.map(|size| (size, copies(rest, size))).find(|&(_, n)| n > 2);
        let (size, copies) = found.unwrap_or((1, 1));
        let again = &rest[size..size * copies];
        if size > 1 {
            again.chunks(size).for_each(|block| cut_as_one(block, &REPEATS));
        } else if !first.is_blank() && again.len() * (first.text().len() + 4) > MARK_BYTES {
            first.repeated(copies);
            again.iter().for_each(|line| line.merged());
        }
        rest = &rest[size * copies..];
    }
}

/// How many times the first `size` lines stand in a row.
fn copies(lines: &[Line], size: usize) -> usize {
    let later = lines.iter().skip(size);
    let is_same = |(a, b): &(&Line, &Line)| a.text() == b.text() && b.0.heading.get().is_none();
    1 + lines.iter().zip(later).take_while(is_same).count() / size
}

/// Equal for equal lines: their length, mixed with their middle byte and their last ones.
fn fingerprint(text: &str) -> u64 {
    let bytes = text.as_bytes();
    let sample = bytes.iter().rev().take(5).chain(bytes.get(bytes.len() / 2));
    sample.fold(bytes.len() as u64, |print, &byte| print << 8 | u64::from(byte))
}
