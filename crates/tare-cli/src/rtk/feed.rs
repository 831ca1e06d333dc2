//! Prints the view of text that a verb reads or makes itself, with no program behind it.

use std::fs::File;
use std::io::{self, Read, Write};
use std::path::Path;
use std::process::ExitCode;

use anyhow::Context as _;
use tare_core::Context;
use tare_engine::Stage;
use tare_shell::CommandLine;

use crate::runner::print_view;

/// Shows all that `produce` writes, as the output of `command`, even if it then fails.
pub fn show(
    context: &Context,
    command: &[&str],
    produce: impl FnOnce(&mut dyn Write) -> anyhow::Result<()>,
) -> anyhow::Result<ExitCode> {
    if !context.policy().is_on {
        return produce(&mut io::stdout()).map(|()| ExitCode::SUCCESS);
    }
    let words: Vec<String> = command.iter().map(ToString::to_string).collect();
    let command = CommandLine::from_argv(&words);
    print_view(&context.core(), &command, None, produce).map(|_| ExitCode::SUCCESS)
}

/// Shows the file at `path` as it is, but for the filters.
pub fn show_file(context: &Context, command: &[&str], path: &Path) -> anyhow::Result<ExitCode> {
    let mut input = open(path)?;
    show(context, command, |out| {
        io::copy(&mut input, out).map(drop).with_context(|| path.display().to_string())
    })
}

/// The file at `path`, or stdin for `-`.
pub fn open(path: &Path) -> anyhow::Result<Box<dyn Read>> {
    Ok(match path.to_str() {
        Some("-") => Box::new(io::stdin()),
        _ => Box::new(File::open(path).with_context(|| path.display().to_string())?),
    })
}

/// The built-in stages with these names.
pub fn stages(names: &[&str]) -> Vec<Stage> {
    names.iter().filter_map(|name| Stage::built_in(name)).collect()
}
