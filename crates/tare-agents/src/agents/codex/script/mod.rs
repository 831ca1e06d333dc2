//! Reads a script of Codex's, which runs commands from JavaScript and may compute with their output.
//!
//! The script is followed without being run, to see where each output goes. Only a small part of
//! the language is known. A script that uses any other part is taken to parse what it gets.

mod calls;
mod expressions;
mod statements;
mod syntax;
mod value;

use self::value::Value;

/// What a script does that does nothing with any command's output but print it.
#[derive(Debug, Default, PartialEq)]
pub(super) struct Script {
    pub commands: Vec<Command>,
    /// It reads on from a command that is already running.
    pub polls: bool,
    /// It calls other tools too, whose results it may print.
    pub has_other_results: bool,
}

/// A command that a script may start.
#[derive(Debug, PartialEq)]
pub(super) struct Command {
    pub line: String,
    /// How long Codex waits before it returns what there is, if the script says.
    pub yield_time_ms: Option<u64>,
}

/// Follows a script. Each step gives `None` for what it cannot vouch for.
struct Trace<'a> {
    source: &'a str,
    /// The names in scope, the innermost last.
    names: Vec<(&'a str, Value)>,
    depth: usize,
    script: Script,
}

impl Script {
    /// `None` if the script may compute with an output, or if its commands cannot be told.
    pub fn read(source: &str) -> Option<Self> {
        let tree = syntax::parse(source)?;
        let mut trace = Trace { source, names: Vec::new(), depth: 0, script: Self::default() };
        trace.block(tree.root_node())?;
        Some(trace.script)
    }
}

/// The lines that a script runs, if its result is their output and no other tool's.
pub(super) fn lines(source: &str) -> Option<String> {
    let script = Script::read(source).filter(|it| !it.polls && !it.has_other_results)?;
    let lines = Vec::from_iter(script.commands.into_iter().map(|command| command.line));
    (!lines.is_empty()).then(|| lines.join("\n"))
}

#[cfg(test)]
mod tests;
