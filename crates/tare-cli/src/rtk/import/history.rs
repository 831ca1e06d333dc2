//! rtk's `history.db`. Its figures and times come over, and its command lines do not.

use std::fs;
use std::io::ErrorKind;
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

use anyhow::{Context as _, ensure};
use jiff::Timestamp;
use rusqlite::{Connection, Row};
use tare_core::{Context, project_root};
use tare_store::{Entry, Origin, Size, Way};

use crate::rtk::settings::{self, RtkConfig};

/// Where rtk would look for its history.
pub fn file(context: &Context) -> anyhow::Result<PathBuf> {
    if let Some(file) = context.var("RTK_DB_PATH") {
        return Ok(file.into());
    }
    // rtk falls back on its defaults too when the file does not load.
    let config = RtkConfig::load(&RtkConfig::path()?).unwrap_or_default();
    match config.history_file() {
        Some(file) => Ok(file.to_owned()),
        None => Ok(settings::data_dir()?.join("history.db")),
    }
}

pub fn import(context: &Context) -> anyhow::Result<String> {
    let file = file(context)?;
    if !file.exists() {
        ensure!(context.var("RTK_DB_PATH").is_none(), "RTK_DB_PATH names no file");
        return Ok(format!("none at {}.", file.display()));
    }
    add_rows(&file, context).with_context(|| file.display().to_string())
}

fn add_rows(file: &Path, context: &Context) -> anyhow::Result<String> {
    let folder = tempfile::tempdir()?;
    let connection = open_copy(file, folder.path())?;
    let mut query = connection.prepare("SELECT * FROM commands ORDER BY timestamp")?;
    let (mut read, mut damaged, mut fault) = (0, 0, None);
    let rows = query.query_map([], |row| Ok(convert(row)))?;
    let rows = rows.map_while(|row| row.map_err(|error| fault = Some(error)).ok()).inspect(|row| {
        read += 1;
        damaged += u64::from(row.is_none());
    });
    let added = context.stores().writable()?.import(rows.flatten())?;
    fault.map_or(Ok(()), Err)?;
    let skipped = if damaged > 0 { format!(" Unreadable rows: {damaged}.") } else { String::new() };
    Ok(format!(
        "{added} new of {read} in {}.{skipped} `tare gain` shows them apart, as rtk's own figures.",
        file.display()
    ))
}

/// Even a reader leaves files beside a database in WAL mode, so it gets a copy, with the log.
fn open_copy(file: &Path, folder: &Path) -> anyhow::Result<Connection> {
    let (file, copy) = (fs::canonicalize(file)?, folder.join("history"));
    fs::copy(&file, &copy)?;
    let mut log = file.into_os_string();
    log.push("-wal");
    match fs::copy(log, folder.join("history-wal")) {
        Err(error) if error.kind() != ErrorKind::NotFound => Err(error.into()),
        _ => Ok(Connection::open(copy)?),
    }
}

fn convert(row: &Row) -> Option<(SystemTime, Origin, Entry)> {
    let time: Timestamp = row.get::<_, String>("timestamp").ok()?.parse().ok()?;
    let time = SystemTime::UNIX_EPOCH + Duration::try_from(time.as_duration()).ok()?;
    (time <= SystemTime::now()).then_some(())?;
    let figure = |name| row.get::<_, u32>(name).ok().map(u64::from);
    let (input, saved) = (figure("input_tokens")?, figure("saved_tokens")?);
    // Old files lack these two columns.
    let duration = Duration::from_millis(figure("exec_time_ms").unwrap_or(0));
    let folder: String = row.get("project_path").unwrap_or_default();
    let project = if folder.is_empty() { folder.into() } else { project_root(folder.as_ref()) };
    // rtk counts no bytes, and no loss where its output was the longer.
    let size = |tokens| Size { bytes: 0, tokens };
    let (baseline, shown) = (size(input), size(input.saturating_sub(saved)));
    let entry = Entry { baseline, shown, duration, ..Entry::new(Way::Rtk) };
    Some((time, Origin::project(project.to_string_lossy()), entry))
}
