//! `tare rewrite`: puts tare into a shell line.

use std::ffi::OsString;
use std::io::{self, Write};
use std::process::ExitCode;

use tare_core::Context;

use super::SUBCOMMANDS;

/// Print a shell line with tare put in; or print nothing and exit 1, if it is best left as it is
#[derive(clap::Args)]
pub struct Args {
    /// The whole line, as one argument
    #[arg(allow_hyphen_values = true)]
    line: OsString,
}

impl Args {
    /// Reads the usual call without clap, which is slow to start.
    pub fn recognize(args: &[OsString]) -> Option<Self> {
        let [_, verb, line] = args else { return None };
        let is_option = line.as_encoded_bytes().starts_with(b"-");
        (verb == "rewrite" && !is_option).then(|| Self { line: line.clone() })
    }
}

pub fn run(args: Args, context: &Context) -> anyhow::Result<ExitCode> {
    let Some(line) =
        args.line.to_str().and_then(|line| SUBCOMMANDS.rewriter(context).rewrite(line))
    else {
        return Ok(ExitCode::FAILURE);
    };
    writeln!(io::stdout(), "{line}")?;
    Ok(ExitCode::SUCCESS)
}
