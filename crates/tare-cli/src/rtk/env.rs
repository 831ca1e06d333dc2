//! `rtk env`: the environment, with what looks like a secret masked.

use std::ffi::OsString;
use std::process::ExitCode;

use clap::Parser;
use clap::error::ErrorKind;
use regex::Regex;
use tare_core::Context;

use super::{argv, feed, parser_input, program};

const SECRET_NAME: &str = r"(?i-u)key|secret|token|passw|passphrase|credential|auth|private|cookie|jwt|dsn|webhook|_(pass|pwd|pat)$";
/// A password in an address, or a parameter of a query or a connection string.
const SECRET_PART: &str =
    r"(?i)(://)[^/\s]+(@)|((?:key|secret|token|password|pwd|sig|signature)=)[^&;\s]+";
const MASK: &str = "***";

/// Print the environment with secrets masked. With any other argument, this runs the program env
#[derive(Parser)]
#[command(name = "env")]
struct Args {
    /// Only the variables with TEXT in their name, in any case
    #[arg(short, long, value_name = "TEXT")]
    filter: Option<String>,
    /// Mask nothing
    #[arg(long)]
    show_all: bool,
}

pub fn run(args: &[OsString], context: &Context) -> anyhow::Result<ExitCode> {
    let Args { filter, show_all } = match Args::try_parse_from(parser_input::<Args>(args)) {
        Ok(args) => args,
        Err(error) if error.kind() == ErrorKind::UnknownArgument => {
            return Ok(program::run(argv(&["env"], args), context));
        }
        Err(error) => error.exit(),
    };
    let wanted = filter.unwrap_or_default().to_lowercase();
    let (secret_name, secret_part) = (Regex::new(SECRET_NAME)?, Regex::new(SECRET_PART)?);
    let mut variables: Vec<_> = std::env::vars_os().collect();
    variables.sort();
    feed::show(&context.with_stages(Vec::new()), &["rtk", "env"], |out| {
        for (name, value) in &variables {
            let (name, value) = (name.to_string_lossy(), value.to_string_lossy());
            let value = match () {
                () if !name.to_lowercase().contains(&wanted) => continue,
                () if show_all || value.is_empty() => value,
                () if secret_name.is_match(&name) => MASK.into(),
                () => secret_part.replace_all(&value, format!("${{1}}${{3}}{MASK}${{2}}")),
            };
            writeln!(out, "{name}={value}")?;
        }
        Ok(())
    })
}
