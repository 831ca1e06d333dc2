//! The log of decisions to rewrite that `RTK_HOOK_AUDIT=1` asks for.

use std::fs::{DirBuilder, File};
use std::io::Write;
use std::os::unix::fs::{DirBuilderExt, OpenOptionsExt};
use std::path::PathBuf;

use jiff::Timestamp;
use tare_core::Context;
use tare_shell::CommandLine;

pub const SEPARATOR: &str = " | ";

/// Logs what was done with `line`, if that is wanted. Arguments can hold secrets, so only the
/// program is named.
pub fn note(action: &str, line: &str, context: &Context) {
    let append = || -> anyhow::Result<()> {
        let command = CommandLine::parse(line);
        let program = command.invocations().next().map_or("?", |first| &first.program);
        let row =
            [&format!("{:.0}", Timestamp::now()), action, &program.escape_debug().to_string()];
        let path = path(context)?;
        DirBuilder::new().recursive(true).mode(0o700).create(path.with_file_name(""))?;
        let mut options = File::options();
        let mut file = options.append(true).create(true).mode(0o600).open(path)?;
        Ok(file.write_all((row.join(SEPARATOR) + "\n").as_bytes())?)
    };
    if context.is_set("RTK_HOOK_AUDIT") {
        // A log that cannot be written is no reason to hold up a command.
        let _ = append();
    }
}

pub fn path(context: &Context) -> anyhow::Result<PathBuf> {
    let folder =
        context.var("RTK_AUDIT_DIR").map_or_else(|| context.data_dir(), |it| Ok(it.into()));
    Ok(folder?.join("hook-audit.log"))
}
