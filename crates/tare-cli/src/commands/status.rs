//! `tare status`: a row for each agent's wiring, and one for the name `rtk`.

use std::io::{self, Write};

use tare_agents::Agent;
use tare_core::Context;

use crate::rtk::link;
use crate::wiring::{Finding, State, survey};

/// Check each agent's wiring, by running what is installed
#[derive(clap::Args)]
pub struct Args {}

pub fn run(_args: Args, context: &Context) -> anyhow::Result<()> {
    show(context, |_| true)
}

/// Prints a row for each agent that `is_wanted` picks.
pub fn show(context: &Context, is_wanted: impl Fn(&Agent) -> bool) -> anyhow::Result<()> {
    for Finding { title, state, detail } in survey(context, is_wanted)? {
        let mark = if state == State::Wired { "ok" } else { "--" };
        writeln!(io::stdout(), "[{mark}] {title}: {detail}")?;
    }
    link::write_status(context)
}
