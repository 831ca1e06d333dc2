//! Reads what a view's notes claim.

use crate::text::pattern;

/// Matches a note. One that fills its line may hold brackets, as a test's name does.
pub fn note() -> &'static regex::Regex {
    pattern!(r"(?m)\[tare: (?:[^\n]*\]$|[^\]\n]*\])")
}

/// How many errors or failures the notes say that the view leaves out.
pub fn errors_left_out(view: &str) -> usize {
    let count = pattern!(r"([0-9]+) (?:[a-z]+ ){0,2}(?:error|failure|problem|finding)");
    let counts = note().find_iter(view).flat_map(|note| count.captures_iter(note.as_str()));
    counts.filter_map(|found| found[1].parse::<usize>().ok()).sum()
}

/// The most lines that `note` claims to stand for.
pub fn lines_claimed(note: &str) -> usize {
    let counts = pattern!(r"([0-9]+) lines").captures_iter(note);
    counts.filter_map(|found| found[1].parse().ok()).max().unwrap_or_default()
}
