//! What every agent's reader of transcripts is built from.

mod event;
mod rows;
mod sink;
mod usage;

use std::io;
use std::path::Path;
use std::time::SystemTime;

use serde_json::Value;

pub use self::event::{Call, Event, Outcome, Whole, text_of};
pub use self::rows::{MAX_ROW_BYTES, Rows};
pub(crate) use self::sink::Sink;
pub use self::usage::{Limit, Request, Tokens};
use crate::site::Home;

/// How one agent records its sessions.
#[derive(Debug)]
pub(crate) struct Format {
    /// The folder that `files` are under, where that is not the agent's folder of settings.
    pub home: Option<Home>,
    /// Glob patterns.
    pub files: &'static [&'static str],
    pub layout: Layout,
    /// Takes the file, and the key that picks a session out of a database.
    pub read: fn(&Path, &str, &mut Sink) -> io::Result<()>,
}

#[derive(Debug)]
pub(crate) enum Layout {
    /// A file of JSON lines for each session. The test finds a row that no other agent writes.
    Lines(fn(&Value) -> bool),
    /// One SQLite file. The function lists its sessions.
    Database(fn(&Path) -> io::Result<Vec<KeyAndTime>>),
}

/// What picks a session out of its file, and when it last changed.
pub(crate) type KeyAndTime = (String, SystemTime);
