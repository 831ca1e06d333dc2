//! `tare manpages`: the manual, made from the definitions of the arguments.
//!
//! It is not called `man`, since `tare man git` runs that program.

use std::fs;
use std::io::{self, Write};
use std::path::PathBuf;

use anyhow::Context as _;
use clap::CommandFactory;
use tare_core::Context;

use super::Cli;

/// Write the man pages: tare(1), and one for each command
#[derive(clap::Args)]
pub struct Args {
    /// The folder to write them to, such as ~/.local/share/man/man1
    #[arg(value_name = "DIR", value_hint = clap::ValueHint::DirPath)]
    folder: PathBuf,
}

pub fn run(Args { folder }: Args, _context: &Context) -> anyhow::Result<()> {
    fs::create_dir_all(&folder)
        .and_then(|()| clap_mangen::generate_to(Cli::command(), &folder))
        .with_context(|| format!("cannot write the man pages to {}", folder.display()))?;
    Ok(writeln!(io::stdout(), "Wrote the man pages to {}", folder.display())?)
}
