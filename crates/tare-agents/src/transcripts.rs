//! Reads what agents record of their sessions, as one neutral sequence of [`Event`]s.
//!
//! A transcript is read a row at a time, and never written to.

use std::fs::{self, File};
use std::io::{self, BufReader, Seek, SeekFrom};
use std::ops::ControlFlow;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use serde_json::Value;

use crate::Agent;
pub use crate::reader::{
    Call, Event, Limit, MAX_ROW_BYTES, Outcome, Request, Rows, Tokens, Whole, text_of,
};
use crate::reader::{Format, Layout, Sink};
use crate::values::time_of;

/// How many of a file's first rows may tell whose it is.
const TELLING_ROWS: usize = 32;

/// One recorded conversation. A subagent's is a transcript of its own.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Transcript {
    /// Who wrote it.
    pub agent: &'static Agent,
    /// The file that it is in.
    pub path: PathBuf,
    /// When it last changed.
    pub modified: SystemTime,
    /// Picks it out of a database.
    key: String,
    format: &'static Format,
}

impl Agent {
    /// Whether tare can read its transcripts.
    pub fn has_transcripts(&self) -> bool {
        self.transcripts.is_some()
    }

    /// The files that hold its transcripts, given the user's home and a way to look up variables.
    pub fn transcript_files(
        &self,
        home: &Path,
        var: impl Fn(&str) -> Option<String>,
    ) -> Vec<PathBuf> {
        let Some(format) = self.transcripts else { return Vec::new() };
        let folder = format.home.as_ref().unwrap_or(&self.home).locate(home, var);
        let folder = glob::Pattern::escape(&folder.to_string_lossy());
        let search = |files| glob::glob(&format!("{folder}/{files}")).into_iter().flatten();
        format.files.iter().flat_map(search).flatten().filter(|path| path.is_file()).collect()
    }

    /// The files of a session's subagents, where the agent keeps them in a folder beside its own.
    pub fn subagent_files(&self, transcript: &Path) -> Vec<PathBuf> {
        let folder = glob::Pattern::escape(&transcript.with_extension("").to_string_lossy());
        let patterns = self.transcripts.into_iter().flat_map(|format| format.files);
        let within = patterns.filter_map(|pattern| Some(pattern.split_once("/subagents/")?.1));
        let search =
            |files| glob::glob(&format!("{folder}/subagents/{files}")).into_iter().flatten();
        within.flat_map(search).flatten().collect()
    }

    /// The transcripts in one of its files.
    pub fn transcripts_in(&'static self, path: &Path) -> io::Result<Vec<Transcript>> {
        let Some(format) = self.transcripts else { return Ok(Vec::new()) };
        let sessions = match format.layout {
            Layout::Lines(_) => vec![(String::new(), fs::metadata(path)?.modified()?)],
            Layout::Database(list) => list(path)?,
        };
        let transcript =
            |(key, modified)| Transcript { agent: self, path: path.into(), modified, key, format };
        Ok(sessions.into_iter().map(transcript).collect())
    }
}

/// The agent whose format the file is in, going by how it starts.
pub fn author_of(path: &Path) -> io::Result<Option<&'static Agent>> {
    let mut rows = Rows::new(BufReader::new(File::open(path)?));
    let is_database = rows.starts_with(b"SQLite format 3\0")?;
    let author = |row: &Value| {
        crate::all().iter().copied().find(|agent| {
            agent.transcripts.is_some_and(|format| match format.layout {
                Layout::Lines(is_telling) => is_telling(row),
                Layout::Database(_) => is_database,
            })
        })
    };
    if is_database {
        return Ok(author(&Value::Null));
    }
    rows.take(TELLING_ROWS).find_map(|row| row.map(|row| author(&row)).transpose()).transpose()
}

impl Transcript {
    /// Gives `visit` each event in order, until it breaks. Returns how many rows were skipped,
    /// because they were damaged or longer than [`MAX_ROW_BYTES`].
    pub fn read(&self, mut visit: impl FnMut(Event) -> ControlFlow<()>) -> io::Result<u64> {
        let mut sink = Sink::new(&mut visit);
        (self.format.read)(&self.path, &self.key, &mut sink)?;
        Ok(sink.skipped)
    }

    /// The time of its last record. Copying or restoring a file changes only [`Self::modified`].
    pub fn last_active(&self) -> io::Result<SystemTime> {
        if matches!(self.format.layout, Layout::Database(_)) {
            return Ok(self.modified);
        }
        let mut file = File::open(&self.path)?;
        let length = file.metadata()?.len();
        for tail in [1 << 14, 1 << 20, MAX_ROW_BYTES as u64] {
            file.seek(SeekFrom::Start(length.saturating_sub(tail)))?;
            let rows = Rows::new(BufReader::new(&file)).map_while(Result::ok);
            if let Some(time) = rows.filter_map(|row| time_of(&row)).max() {
                return Ok(time);
            }
        }
        Ok(self.modified)
    }
}
