//! Finds all of an output that the agent has cut before a plugin sees it.
//!
//! A command can print the agent's words on a cut itself, and another plugin may have masked what is
//! shown. So a file counts only if it is the agent's own and holds the text that is shown.

use std::fs::File;
use std::io::{Read, Seek, SeekFrom};
use std::path::{Path, PathBuf};

use crate::frame::Frame;

/// Where one agent has a command's whole output.
#[derive(Debug)]
#[non_exhaustive]
pub struct WholeOutput {
    /// The file that a result of this session names. The frame loses any words on the cut.
    pub named: fn(&mut Frame, &str) -> Option<PathBuf>,
    /// The folder in which a session's running commands print to files that are then deleted. It
    /// is given a way to look up variables.
    pub running: fn(&str, Lookup) -> Option<PathBuf>,
    /// For an output that was cut from such a file: the text at its start, and a later part.
    pub parts: fn(&str) -> Option<(&str, &str)>,
}

type Lookup<'a> = &'a dyn Fn(&str) -> Option<String>;

/// No agent shows anything from further into a file than this, unless it shows the end.
pub(crate) const SHOWN_BYTES: usize = 1 << 20;

impl WholeOutput {
    pub(crate) const NONE: Self =
        Self { named: |_, _| None, running: |_, _| None, parts: |_| None };

    /// Whether `shown` was cut from `file`.
    pub fn is_cut_from(&self, shown: &str, file: &File) -> bool {
        (self.parts)(shown).is_some_and(|(start, later)| begins_with(file, start, later))
    }
}

/// Whether `file` starts with `start`, and has `later` after that.
pub(crate) fn begins_with(file: &File, start: &str, later: &str) -> bool {
    let text = read_at(file, 0, SHOWN_BYTES).unwrap_or_default();
    let rest = text.trim_start().strip_prefix(start.trim()).filter(|_| !start.trim().is_empty());
    rest.is_some_and(|rest| rest.contains(later.trim()))
}

/// Whether `file` ends with `end`, but for the white space that agents trim.
pub(crate) fn ends_with(file: &File, end: &str) -> bool {
    let (end, length) = (end.trim_end(), file.metadata().map_or(0, |file| file.len()));
    let bytes = end.len() + 1024;
    let text = read_at(file, length.saturating_sub(bytes as u64), bytes).unwrap_or_default();
    !end.is_empty() && text.trim_end().ends_with(end)
}

/// Opens a plain file. A link could lead anywhere, and a named pipe could block for ever.
pub fn open_plain(path: &Path) -> Option<File> {
    path.symlink_metadata().ok()?.is_file().then(|| File::open(path).ok())?
}

fn read_at(mut file: &File, start: u64, bytes: usize) -> Option<String> {
    let mut part = Vec::new();
    file.seek(SeekFrom::Start(start)).ok()?;
    file.take(bytes as u64).read_to_end(&mut part).ok()?;
    Some(String::from_utf8_lossy(&part).into_owned())
}
