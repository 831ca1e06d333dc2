//! `tare proxy`: runs a program with its output untouched.

use std::ffi::OsString;
use std::process::ExitCode;

use tare_core::Context;
use tare_store::Way;

use crate::runner::Job;

/// Run a program unfiltered, and log only the size of its output
#[derive(clap::Args)]
pub struct Args {
    /// The program and its arguments
    #[arg(required = true, trailing_var_arg = true, value_name = "PROGRAM")]
    argv: Vec<OsString>,
}

pub fn run(args: Args, context: &Context) -> anyhow::Result<ExitCode> {
    Ok(Job::new(&args.argv, Way::Proxy).run(context))
}
