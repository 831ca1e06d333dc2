//! Shows how a file would change.

use std::io::{self, Write};

use similar::{ChangeTag, TextDiff};

/// Lines that stay are not shown, since settings can hold keys.
pub fn write(out: &mut impl Write, before: &str, after: &str) -> io::Result<()> {
    let (before, after) = (rows(before), rows(after));
    let (old, new) = (without_commas(&before), without_commas(&after));
    for row in TextDiff::from_slices(&old, &new).iter_all_changes() {
        match (row.tag(), row.old_index(), row.new_index()) {
            (ChangeTag::Delete, Some(index), _) => writeln!(out, "    - {}", before[index])?,
            (ChangeTag::Insert, _, Some(index)) => writeln!(out, "    + {}", after[index])?,
            _ => {}
        }
    }
    Ok(())
}

fn rows(text: &str) -> Vec<&str> {
    text.lines().flat_map(|line| line.split('\r')).collect()
}

/// A line that only gains a comma has not changed.
fn without_commas<'a>(rows: &[&'a str]) -> Vec<&'a str> {
    rows.iter().map(|row| row.trim_end_matches(',')).collect()
}
