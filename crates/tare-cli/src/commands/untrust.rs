//! `tare untrust`: withdraws the approval of a project's filters.

use std::io::{self, Write};

use tare_core::Context;

/// Stop using this project's filters
#[derive(clap::Args)]
pub struct Args {}

pub fn run(_: Args, context: &Context) -> anyhow::Result<()> {
    let removed = context.user_filters().approvals()?.remove_project(context.project())?;
    if removed.is_empty() {
        writeln!(io::stdout(), "No filters were trusted in {}.", context.project().display())?;
    }
    for file in removed {
        writeln!(io::stdout(), "No longer trusted: {file}")?;
    }
    Ok(())
}
