//! `tare import`: brings over what another tool has gathered. That tool's files are only read.

mod filters;
mod history;
mod settings;

use std::io::{self, Write};
use std::process::ExitCode;

use clap::ValueEnum;
use tare_core::Context;

pub use self::history::file as history_file;

/// Bring over rtk's history, settings and filters. Running it again adds only what is new
#[derive(clap::Args)]
pub struct Args {
    /// The tool to import from
    from: Tool,
}

#[derive(Clone, Copy, ValueEnum)]
enum Tool {
    Rtk,
}

/// Imports one kind of thing, and says what came of it.
type Part = fn(&Context) -> anyhow::Result<String>;

pub fn run(Args { from: Tool::Rtk }: Args, context: &Context) -> anyhow::Result<ExitCode> {
    let parts: [(&str, Part); 3] = [
        ("History", history::import),
        ("Settings", settings::import),
        ("Filters", filters::import),
    ];
    let mut status = ExitCode::SUCCESS;
    for (title, import) in parts {
        // One damaged file is no reason to leave the others out.
        match import(context) {
            Ok(outcome) => writeln!(io::stdout(), "{title}: {outcome}")?,
            Err(error) => {
                log::warn!("{} not imported: {error:#}", title.to_lowercase());
                status = ExitCode::FAILURE;
            }
        }
    }
    Ok(status)
}
