//! The verbs that filter stdin: `pipe` and `diff -`.

use std::ffi::OsString;
use std::io;
use std::path::Path;
use std::process::ExitCode;

use anyhow::Context as _;
use clap::Parser;
use tare_core::Context;
use tare_engine::Stage;

use super::{argv, feed, log, parse, program};

/// The names that say too little of the command, with the one whose output is meant.
const COMMANDS: [(&str, &str); 5] = [
    ("cargo", "cargo test"),
    ("cargo-test", "cargo test"),
    ("grep", "grep -rn"),
    ("ruff-check", "ruff check"),
    ("vitest", "vitest run"),
];

/// Print the view of the output on stdin
#[derive(Parser)]
#[command(name = "pipe")]
struct Args {
    /// What printed it, such as pytest or git-log, or a name from `tare filters`. By default the
    /// text tells
    #[arg(short, long, value_name = "NAME")]
    filter: Option<String>,
    /// Copy stdin as it is
    #[arg(long)]
    passthrough: bool,
}

pub fn run(args: &[OsString], context: &Context) -> anyhow::Result<ExitCode> {
    let (Args { filter, passthrough }, stdin) = (parse(args), Path::new("-"));
    if passthrough {
        io::copy(&mut io::stdin(), &mut io::stdout())?;
        return Ok(ExitCode::SUCCESS);
    }
    let Some(name) = filter else { return feed::show_file(context, &["rtk", "pipe"], stdin) };
    if name == "log" {
        return log::show(stdin, context);
    }
    if let Some(command) = command_for(&name) {
        return feed::show_file(context, &command.split(' ').collect::<Vec<_>>(), stdin);
    }
    let own =
        context.settings_without_pipelines().filters.into_iter().find(|own| own.name() == name);
    let stage = own.map(Stage::custom).or_else(|| Stage::built_in(&name));
    let stage =
        stage.with_context(|| format!("no filter is named `{name}`; see `tare filters`"))?;
    feed::show_file(&context.with_stages(vec![stage]), &["rtk", "pipe", "-f", &name], stdin)
}

fn command_for(name: &str) -> Option<&'static str> {
    let listed = COMMANDS.iter().find(|(known, _)| *known == name).map(|(_, command)| *command);
    let mut known = tare_engine::tools().flat_map(|tool| tool.commands).copied();
    listed.or_else(|| known.find(|command| command.replace(' ', "-") == name))
}

pub fn diff(args: &[OsString], context: &Context) -> anyhow::Result<ExitCode> {
    match args {
        [only] if only == "-" => feed::show_file(context, &["git", "diff"], only.as_ref()),
        _ => Ok(program::run(argv(&["diff"], args), context)),
    }
}
