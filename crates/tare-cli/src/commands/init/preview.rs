//! Shows the user what a plan would change.

use std::io::{self, Write};
use std::path::Path;

use similar::{ChangeTag, TextDiff};
use tare_agents::install::Plan;

use crate::terminal::short_path;

/// A row for each file, and the changed lines of those that the user edits too. Lines that stay are
/// not shown, since settings can hold keys.
pub fn write(out: &mut impl Write, plan: &Plan, home: &Path) -> io::Result<()> {
    for change in &plan.changes {
        let verb = match (&change.before, &change.after) {
            (None, _) => "create",
            (_, None) => "remove",
            _ if change.is_whole => "replace",
            _ => "edit",
        };
        writeln!(out, "  {verb} {}", short_path(&change.path, home))?;
        let (false, Some(after)) = (change.is_whole, &change.after) else { continue };
        let (before, after) = (rows(change.before.as_deref().unwrap_or_default()), rows(after));
        let (old, new) = (without_commas(&before), without_commas(&after));
        for row in TextDiff::from_slices(&old, &new).iter_all_changes() {
            match (row.tag(), row.old_index(), row.new_index()) {
                (ChangeTag::Delete, Some(index), _) => writeln!(out, "    - {}", before[index])?,
                (ChangeTag::Insert, _, Some(index)) => writeln!(out, "    + {}", after[index])?,
                _ => {}
            }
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
