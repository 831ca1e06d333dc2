//! OpenCode's transcripts: one SQLite file, with a row of JSON for each part of a message.

use std::path::Path;
use std::time::SystemTime;
use std::{fs, io};

use rusqlite::{Connection, OpenFlags, Row};
use serde_json::Value;

use crate::reader::{Format, Layout, MAX_ROW_BYTES, Outcome, Request, Sink, Tokens, Whole};
use crate::site::Home;
use crate::values::{count, exit_code, from_millis, text};

pub(super) static FORMAT: Format = Format {
    home: Some(Home {
        usual: ".local/share/opencode",
        moved_by: Some(("XDG_DATA_HOME", "opencode")),
    }),
    files: &["opencode.db"],
    layout: Layout::Database(|path| sessions(&open(path)?).map_err(io::Error::other)),
    read: |path, id, sink| read(&open(path)?, id, sink).map_err(io::Error::other),
};

/// In the order of the indexes, so that nothing is sorted. A row that is too long comes as null.
const MESSAGES: &str = "
    SELECT iif(octet_length(data) <= ?2, data, NULL), id FROM message
    WHERE session_id = ?1 ORDER BY time_created, id";
const PARTS: &str = "
    SELECT iif(octet_length(data) <= ?2, data, NULL), time_updated FROM part
    WHERE message_id = ?1 ORDER BY id";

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
    let time = |millis| from_millis(millis).unwrap_or(SystemTime::UNIX_EPOCH);
    statement.query_map([], |row| Ok((row.get(0)?, time(row.get(1)?))))?.collect()
}

fn read(database: &Connection, id: &str, sink: &mut Sink) -> rusqlite::Result<()> {
    let folder: String =
        database.query_row("SELECT directory FROM session WHERE id = ?", [id], |row| row.get(0))?;
    sink.session(id, Some(&folder));
    let mut statement = database.prepare(MESSAGES)?;
    let mut messages = statement.query((id, MAX_ROW_BYTES as i64))?;
    while !sink.is_stopped
        && let Some(row) = messages.next()?
    {
        if let Some(message) = data(row, sink).filter(|it| it["role"] == "assistant") {
            sink.billed(request(&message));
            read_parts(database, &row.get::<_, String>(1)?, sink)?;
        }
    }
    Ok(())
}

fn read_parts(database: &Connection, message: &str, sink: &mut Sink) -> rusqlite::Result<()> {
    let mut statement = database.prepare_cached(PARTS)?;
    let mut parts = statement.query((message, MAX_ROW_BYTES as i64))?;
    while let Some(row) = parts.next()? {
        sink.time = from_millis(row.get(1)?);
        if let Some(part) = data(row, sink) {
            read_part(&part, sink);
        }
    }
    Ok(())
}

/// The JSON in a row's first column. A row without any counts as skipped.
fn data(row: &Row, sink: &mut Sink) -> Option<Value> {
    let data = row.get_ref(0).ok()?.as_bytes().ok().and_then(crate::json::parse);
    sink.skipped += u64::from(data.is_none());
    data
}

fn request(message: &Value) -> Request {
    let (usage, time) = (&message["tokens"], &message["time"]);
    let mut tokens = Tokens {
        fresh: count(&usage["input"]),
        cache_read: count(&usage["cache"]["read"]),
        cache_write: count(&usage["cache"]["write"]),
        output: count(&usage["output"]),
        ..Tokens::default()
    };
    // Some releases count the thinking within the output too, which the total shows.
    if count(&usage["total"]) != tokens.input() + tokens.output {
        tokens.output += count(&usage["reasoning"]);
    }
    Request {
        // A fork gives its copies new IDs, and keeps their times.
        id: time.to_string(),
        model: text(&message["modelID"]).to_owned(),
        tokens,
        // The time of completion is that of the message's last tool.
        time: time["created"].as_i64().and_then(from_millis),
        ..Request::default()
    }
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
