//! The ledger's latest rows, one by one and by session.

use std::cmp::Reverse;
use std::collections::HashMap;
use std::path::PathBuf;
use std::time::{Duration, SystemTime};

use rusqlite::{OptionalExtension, Row, params};

use super::{Scope, Totals};
use crate::time::{MILLIS_PER_DAY, from_epoch_millis};
use crate::{Entry, Handle, Origin, Original, Result, Size, Store};

/// What `read_run` reads, from the ledger as `l` and the originals as `o`.
const RUN_COLUMNS: &str = "l.time, l.project, agent, session, way, filters, status, l.raw_bytes,
    millis, baseline_bytes, baseline_tokens, shown_bytes, shown_tokens, o.handle, command";

/// One command, recall or bypass.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Run {
    /// When it ended.
    pub time: SystemTime,
    /// Where it ran.
    pub origin: Origin,
    /// What the ledger has for it.
    pub entry: Entry,
    /// What [`Store::original`] finds its original and its view by, until they expire.
    pub handle: Option<Handle>,
    /// Its command line, until that expires with the original.
    pub command: Option<String>,
    /// The folder of the store that has it.
    pub store: PathBuf,
}

/// Which runs to list.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Runs {
    /// Commands, recalls and bypasses.
    All,
    /// Commands that printed something which no filter knew.
    Unfiltered,
    /// Recalls and bypasses.
    Undoing,
    /// Commands whose exit status was not zero.
    Failed,
}

/// The latest `limit` runs, newest first.
pub fn recent(stores: &[Store], scope: &Scope, which: Runs, limit: u32) -> Result<Vec<Run>> {
    search(stores, scope, which, "", limit)
}

/// The same, of those that have `text` in their command line, filters or handle, in either case.
pub fn search(
    stores: &[Store],
    scope: &Scope,
    which: Runs,
    text: &str,
    limit: u32,
) -> Result<Vec<Run>> {
    let condition = match which {
        Runs::All => "way NOT IN ('instructions', 'rtk')",
        Runs::Unfiltered => {
            "filters = '' AND l.raw_bytes > 0 AND way IN ('wrapper', 'filter', 'hook')"
        }
        Runs::Undoing => "way IN ('recall', 'bypass')",
        Runs::Failed => "status != 0 AND way != 'rtk'",
    };
    // A handle is free again once it expires. An original younger than the row has only reused it.
    let sql = format!(
        "SELECT {RUN_COLUMNS} FROM ledger l
         LEFT JOIN originals o ON o.handle = l.handle AND entry <= id AND o.time >= ?4
         WHERE l.time >= ?1 AND (?2 IS NULL OR l.project = ?2) AND {condition}
             AND (?5 = '' OR instr(lower(concat_ws(' ', command, filters,
                 iif(o.handle IS NULL, NULL, format('%06x', o.handle)))), lower(?5)))
         ORDER BY id DESC LIMIT ?3"
    );
    let mut runs = Vec::new();
    for store in stores {
        let since = scope.first_day(store) * MILLIS_PER_DAY;
        let values = params![since, scope.project, limit, store.expiry_cutoff(), text];
        runs.append(&mut store.patiently(|connection| {
            Ok(connection
                .prepare(&sql)?
                .query_map(values, |row| read_run(row, store))?
                .collect::<Result<_, _>>()?)
        })?);
    }
    runs.sort_by_key(|run| Reverse(run.time));
    runs.truncate(limit as usize);
    Ok(runs)
}

/// The run that printed `original`. There is none until it ends, nor after the ledger is reset.
pub fn run_of(original: &Original) -> Result<Option<Run>> {
    let sql = format!(
        "SELECT {RUN_COLUMNS} FROM originals o JOIN ledger l ON id = entry WHERE o.handle = ?"
    );
    original.store().patiently(|connection| {
        Ok(connection
            .query_row(&sql, [original.handle], |row| read_run(row, original.store()))
            .optional()?)
    })
}

fn read_run(row: &Row<'_>, store: &Store) -> rusqlite::Result<Run> {
    let filters: String = row.get(5)?;
    Ok(Run {
        time: from_epoch_millis(row.get(0)?),
        origin: Origin { project: row.get(1)?, agent: row.get(2)?, session: row.get(3)? },
        entry: Entry {
            way: row.get(4)?,
            filters: filters.split_terminator('+').map(str::to_owned).collect(),
            status: row.get(6)?,
            raw_bytes: row.get(7)?,
            duration: Duration::from_millis(row.get(8)?),
            baseline: Size { bytes: row.get(9)?, tokens: row.get(10)? },
            shown: Size { bytes: row.get(11)?, tokens: row.get(12)? },
        },
        handle: row.get(13)?,
        command: row.get(14)?,
        store: store.folder().to_owned(),
    })
}

/// What went through tare in one of an agent's sessions.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Session {
    /// The agent and its ID for the session, with the project where it last worked.
    pub origin: Origin,
    /// The time of its last row.
    pub time: SystemTime,
    /// Its figures.
    pub totals: Totals,
}

/// The sessions that agents named, newest first. It reads single rows, so give `scope` some days.
pub fn sessions(stores: &[Store], scope: &Scope) -> Result<Vec<Session>> {
    let sql = "SELECT max(time), project, agent, session, way, count(), sum(first_undo),
                   sum(raw_bytes), sum(baseline_bytes), sum(shown_bytes), sum(baseline_tokens),
                   sum(shown_tokens), sum(millis)
               FROM ledger WHERE time >= ?1 AND (?2 IS NULL OR project = ?2) AND session != ''
               GROUP BY agent, session, way";
    let read = |row: &Row<'_>| {
        Ok(Session {
            time: from_epoch_millis(row.get(0)?),
            origin: Origin { project: row.get(1)?, agent: row.get(2)?, session: row.get(3)? },
            totals: Totals::read(row, 4)?.1,
        })
    };
    let mut parts: Vec<Session> = Vec::new();
    for store in stores {
        let values = params![scope.first_day(store) * MILLIS_PER_DAY, scope.project];
        parts.append(&mut store.patiently(|connection| {
            Ok(connection.prepare(sql)?.query_map(values, read)?.collect::<Result<_, _>>()?)
        })?);
    }
    parts.sort_by_key(|part| Reverse(part.time));

    let mut sessions: Vec<Session> = Vec::new();
    let mut places = HashMap::new();
    for part in parts {
        let name = (part.origin.agent.clone(), part.origin.session.clone());
        let place = *places.entry(name).or_insert(sessions.len());
        match sessions.get_mut(place) {
            Some(session) => session.totals += &part.totals,
            None => sessions.push(part),
        }
    }
    Ok(sessions)
}
