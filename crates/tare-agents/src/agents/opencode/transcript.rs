//! OpenCode's transcripts: one SQLite file, with a row of JSON for each part of a message.

use std::path::Path;
use std::time::{Duration, SystemTime};
use std::{fs, io};

use rusqlite::{Connection, OpenFlags};
use serde_json::Value;

use crate::reader::{Format, Layout, MAX_ROW_BYTES, Outcome, Sink, Whole};
use crate::site::Home;
use crate::values::{exit_code, text};

pub(super) static FORMAT: Format = Format {
    home: Some(Home {
        usual: ".local/share/opencode",
        moved_by: Some(("XDG_DATA_HOME", "opencode")),
    }),
    files: &["opencode.db"],
    layout: Layout::Database(|path| sessions(&open(path)?).map_err(io::Error::other)),
    read: |path, id, sink| read(&open(path)?, id, sink).map_err(io::Error::other),
};

/// In the order of the indexes, so that nothing is sorted. A part that is too long comes as null.
const PARTS: &str = "
    SELECT iif(octet_length(part.data) <= ?2, part.data, NULL), part.time_updated,
        iif(json_valid(message.data), message.data ->> 'role' IS 'assistant', false)
    FROM message JOIN part ON part.message_id = message.id
    WHERE message.session_id = ?1 ORDER BY message.time_created, message.id, part.id";

/// Even a read-only connection would create the log and write to its index. With no log, OpenCode
/// is not running, and the file is complete as it stands.
fn open(path: &Path) -> io::Result<Connection> {
    let path = fs::canonicalize(path)?.to_string_lossy().into_owned();
    let option = if fs::exists(format!("{path}-wal"))? { "readonly_shm" } else { "immutable" };
    let path = path.replace('%', "%25").replace('?', "%3f").replace('#', "%23");
    let flags = OpenFlags::SQLITE_OPEN_READ_ONLY | OpenFlags::SQLITE_OPEN_URI;
    Connection::open_with_flags(format!("file:{path}?{option}=1"), flags).map_err(io::Error::other)
}

fn sessions(database: &Connection) -> rusqlite::Result<Vec<(String, SystemTime)>> {
    let mut statement = database.prepare("SELECT id, time_updated FROM session")?;
    statement.query_map([], |row| Ok((row.get(0)?, from_millis(row.get(1)?))))?.collect()
}

fn read(database: &Connection, id: &str, sink: &mut Sink) -> rusqlite::Result<()> {
    let folder: String =
        database.query_row("SELECT directory FROM session WHERE id = ?", [id], |row| row.get(0))?;
    sink.session(id, Some(&folder));
    let mut statement = database.prepare(PARTS)?;
    let mut rows = statement.query((id, MAX_ROW_BYTES as i64))?;
    while !sink.is_stopped
        && let Some(row) = rows.next()?
    {
        sink.time = Some(from_millis(row.get(1)?));
        let part = row.get_ref(0)?.as_bytes().ok().and_then(crate::json::parse);
        match part {
            Some(part) if row.get(2)? => read_part(&part, sink),
            Some(_) => {}
            None => sink.skipped += 1,
        }
    }
    Ok(())
}

fn read_part(part: &Value, sink: &mut Sink) {
    let (id, state) = (text(&part["callID"]), &part["state"]);
    match text(&part["type"]) {
        "text" => sink.said(text(&part["text"])),
        "tool" => {
            sink.called(id, text(&part["tool"]), state["input"].clone());
            match text(&state["status"]) {
                "completed" => sink.returned(id, |_| outcome(state)),
                "error" => sink.returned(id, |_| Outcome::refusal(text(&state["error"]))),
                _ => {}
            }
        }
        _ => {}
    }
}

fn outcome(state: &Value) -> Outcome {
    let (output, details) = (text(&state["output"]), &state["metadata"]);
    let output = if output == "(no output)" { "" } else { output };
    // The details stay as they were when a plugin replaces the output.
    let is_cut = |_: &Whole| output.contains("Full output saved to: ");
    let whole = Whole::saved_in(&details["outputPath"]).filter(is_cut).unwrap_or_default();
    Outcome { whole, ..Outcome::of(output, exit_code(&details["exit"])) }
}

fn from_millis(millis: i64) -> SystemTime {
    SystemTime::UNIX_EPOCH + Duration::from_millis(millis.try_into().unwrap_or(0))
}
