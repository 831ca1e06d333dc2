//! `tare filter`: the view of output that has already been printed.

use std::ffi::OsString;
use std::io::{self, BufReader, Write};

use anyhow::Context as _;
use tare_core::Context;
use tare_shell::CommandLine;

use crate::runner::print_view;

const READ_BYTES: usize = 64 << 10;

/// Print the view of the output on stdin
#[derive(clap::Args)]
pub struct Args {
    /// The shell line that printed the output
    #[arg(long, value_name = "LINE", allow_hyphen_values = true)]
    command: OsString,
    /// The status that it ended with
    #[arg(long, value_name = "N", allow_negative_numbers = true)]
    exit_code: Option<i32>,
    /// Say on stderr what was dropped, reshaped or cut, and why
    #[arg(long)]
    explain: bool,
}

pub fn run(args: Args, context: &Context) -> anyhow::Result<()> {
    let command = CommandLine::parse(&args.command.to_string_lossy());
    let mut core = context.core();
    core.settings.explain = args.explain;
    let mut input = BufReader::with_capacity(READ_BYTES, io::stdin());
    let reports = print_view(&core, &command, args.exit_code, |out| {
        io::copy(&mut input, out).map(drop).context("cannot read stdin")
    })?;
    for step in reports.iter().flat_map(|report| &report.steps) {
        writeln!(io::stderr(), "{step}")?;
    }
    Ok(())
}
