//! Who reads the output of an agent's shell, and when.

use std::path::Path;
use std::time::Duration;

/// A line that an agent has given its shell.
#[derive(Clone, Copy)]
pub(crate) struct ShellCall<'a> {
    pub line: &'a str,
    /// The agent's folder of user-wide settings.
    pub folder: &'a Path,
    pub var: &'a dyn Fn(&str) -> Option<String>,
}

/// How the model comes to read a command's output.
#[derive(Default)]
#[non_exhaustive]
pub struct Audience {
    /// How long after its start the agent first reads a command that is still running, if known.
    pub first_look: Option<Duration>,
    /// Where a program may take over the reading: whether what is written now goes to the model.
    pub is_listening: Option<Box<dyn Fn() -> bool>>,
}
