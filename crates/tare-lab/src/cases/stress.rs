//! What makes an output hard to filter. `cases/stress.toml` explains the fields.

use std::time::Duration;

use serde::Deserialize;

/// How many bytes of an output tare assumes that an unknown agent shows.
pub const DEFAULT_CAP: usize = 30_000;
/// The name of the file that a reader shows.
pub const SHOWN_FILE: &str = "expected.txt";
/// Longer than tare waits before it shows what a quiet command has printed.
pub const PAUSE: Duration = Duration::from_secs(2);

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Reader {
    pub line: String,
    #[serde(default)]
    pub is_first: bool,
    #[serde(default)]
    pub needs_git: bool,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Lookalike {
    pub command: String,
    pub keep: String,
    pub text: String,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct LongOutput {
    pub name: String,
    pub command: String,
    #[serde(default)]
    pub exit: i32,
    pub parts: Vec<Part>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Part {
    pub text: String,
    pub times: Option<usize>,
}
