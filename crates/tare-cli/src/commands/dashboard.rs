//! `tare dashboard`: serves the ledger and the originals to a browser on this computer.

use std::io::{self, Write};

use tare_core::Context;

use crate::dashboard::Dashboard;

/// Serve a live local page of the bill and the savings, with each original beside its view
#[derive(clap::Args)]
pub struct Args {
    /// The port on 127.0.0.1 [default: any free one]
    #[arg(long)]
    port: Option<u16>,
}

pub fn run(args: Args, _context: &Context) -> anyhow::Result<()> {
    // The page chooses the project, so the folder that this was typed in must not count.
    std::env::set_current_dir("/")?;
    let dashboard = Dashboard::bind(args.port.unwrap_or(0))?;
    writeln!(io::stderr(), "Open this link, and keep it to yourself. Ctrl-C stops the dashboard.")?;
    // Not handed to a browser: its arguments, and so the token, would show in `ps`.
    writeln!(io::stdout(), "{}", dashboard.link()?)?;
    Ok(dashboard.serve()?)
}
