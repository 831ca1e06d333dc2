//! Shows the user what a plan would change.

use std::io::{self, Write};
use std::path::Path;

use tare_agents::install::Plan;

use crate::terminal::{diff, short_path};

/// A row for each file, and the changed lines of those that the user edits too.
pub fn write(out: &mut impl Write, plan: &Plan, home: &Path) -> io::Result<()> {
    for change in &plan.changes {
        let verb = match (&change.before, &change.after) {
            (None, _) => "create",
            (_, None) => "remove",
            _ if change.is_whole => "replace",
            _ => "edit",
        };
        writeln!(out, "  {verb} {}", short_path(&change.path, home))?;
        if let (false, Some(after)) = (change.is_whole, &change.after) {
            diff::write(out, change.before.as_deref().unwrap_or_default(), after)?;
        }
    }
    Ok(())
}
