//! `tare trust`: a person approves a project's filters.

use std::io::{self, IsTerminal, Write};
use std::process::ExitCode;

use anyhow::ensure;
use tare_core::Context;
use tare_core::user_filters::{self, Source};

/// Approve the exact content of this project's filters, at a terminal
#[derive(clap::Args)]
pub struct Args {
    /// List the files that have been approved
    #[arg(long)]
    list: bool,
}

pub fn run(args: Args, context: &Context) -> anyhow::Result<ExitCode> {
    let mut approvals = context.user_filters().approvals()?;
    if args.list {
        approvals.files().try_for_each(|file| writeln!(io::stdout(), "{file}"))?;
        return Ok(ExitCode::SUCCESS);
    }
    let mut sources = context.user_filters().sources;
    sources.retain(|source| source.is_in_project);
    ensure!(!sources.is_empty(), "{} has no .tare/filters.toml", context.project().display());
    // An agent can be given a terminal too.
    let is_a_person =
        io::stdin().is_terminal() && io::stdout().is_terminal() && context.agent().is_none();
    ensure!(
        is_a_person,
        "a person must approve a project's filters: run `tare trust` in your own terminal"
    );

    let mut status = ExitCode::SUCCESS;
    for source in sources {
        let text = source.read()?;
        user_filters::parse(&source.path, &text)?;
        if is_approved(&source, &text)? {
            approvals.add(&source.path, &text)?;
            writeln!(io::stdout(), "Trusted, until its content changes.")?;
        } else {
            writeln!(io::stdout(), "Left as it was.")?;
            status = ExitCode::FAILURE;
        }
    }
    Ok(status)
}

fn is_approved(source: &Source, text: &str) -> io::Result<bool> {
    let mut out = io::stdout();
    for line in text.lines() {
        writeln!(out, "  {}", line.chars().map(visible).collect::<String>())?;
    }
    let path = source.path.display();
    crate::terminal::confirm(format_args!(
        "\nThese filters can hide output from your agent. Trust {path}?"
    ))
}

/// Control and direction characters could hide part of the file from the person who reads it.
fn visible(character: char) -> String {
    match character {
        '\t' | '\\' | '"' | '\'' => character.to_string(),
        _ => character.escape_debug().to_string(),
    }
}
