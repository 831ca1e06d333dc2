//! What the gateway sends for each tool result, so that it can send the same bytes ever after.

use std::time::Duration;

use rusqlite::{Connection, OptionalExtension, Row, params};
use xxhash_rust::xxh3::Xxh3;

use crate::time::{MILLIS_PER_DAY, millis};
use crate::{Entry, Error, Handle, Origin, Recording, Result, Store};

/// A decision is marked as idle when no request has used it for this long.
const IDLE_TIME: Duration = Duration::from_hours(30 * 24);
/// It is deleted if the mark stands for this long.
const GRACE: Duration = Duration::from_hours(7 * 24);
/// After a holiday, each round of upkeep deletes this many.
const EXPIRY_BATCH: u32 = 2000;

/// The text that is sent in place of a result.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Rewrite {
    /// The ID under which the unshortened result is saved.
    pub handle: Handle,
    /// What is sent.
    pub text: String,
    /// The gateway's names for the earlier texts that this one points to.
    pub targets: Vec<u128>,
}

/// What was settled for one result.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Decision {
    /// `None` if the result is sent unchanged.
    pub rewrite: Option<Rewrite>,
    /// It was last marked as used over a day ago. See [`Store::renew`].
    pub is_due_for_renewal: bool,
    /// Its original is gone, or will be within a day. See [`Store::restore`].
    pub needs_original: bool,
}

impl Store {
    /// The decision for each key, all read at one moment. A damaged one is an error.
    pub fn decisions(&self, keys: &[u128]) -> Result<Vec<Option<Decision>>> {
        self.patiently(|connection| {
            let reading = connection.unchecked_transaction()?;
            keys.iter().map(|&key| self.decision(&reading, key)).collect()
        })
    }

    /// Settles that the results with these keys are sent as they came, unless another request
    /// has settled one first. Returns the decisions that stand.
    pub fn decide_unchanged(&self, keys: &[u128]) -> Result<Vec<Decision>> {
        self.write(|connection| {
            let sql = "INSERT OR IGNORE INTO decisions (key, time) VALUES (?, ?)";
            let mut insert = connection.prepare_cached(sql)?;
            let decide = |&key: &u128| {
                insert.execute(params![key.to_be_bytes(), self.now()])?;
                self.decision(connection, key)?.ok_or(Error::DamagedDecision)
            };
            keys.iter().map(decide).collect()
        })
    }

    /// Marks decisions as used now, which puts off their expiry.
    pub fn renew(&self, keys: &[u128]) -> Result<()> {
        self.write(|connection| {
            let mut update = connection.prepare("UPDATE decisions SET time = ? WHERE key = ?")?;
            for key in keys {
                update.execute(params![self.now(), key.to_be_bytes()])?;
            }
            Ok(())
        })
    }

    /// Makes a rewrite's handle recall `raw` for another full term.
    pub fn restore(&self, rewrite: &Rewrite, origin: &Origin, name: &str, raw: &str) -> Result<()> {
        let renew = || {
            let sql = "UPDATE originals SET time = ?, complete = 1 WHERE handle = ?";
            self.write(|connection| {
                Ok(connection.execute(sql, params![self.now(), rewrite.handle])?)
            })
        };
        if renew()? == 0 {
            let mut recording = self.begin_as(rewrite.handle, origin.clone(), name);
            recording.append_raw(raw.as_bytes());
            recording.append_view(rewrite.text.as_bytes());
            recording.save()?;
            renew()?;
        }
        Ok(())
    }

    fn decision(&self, connection: &Connection, key: u128) -> Result<Option<Decision>> {
        let sql = "SELECT d.time, o.time, d.handle, checksum, targets, text
                   FROM decisions d LEFT JOIN originals o ON o.handle = d.handle WHERE key = ?";
        let mut statement = connection.prepare_cached(sql)?;
        let read =
            |row: &Row| Ok((row.get::<_, i64>(0)?, row.get::<_, Option<i64>>(1)?, rewrite(row)));
        let Some((used, saved, rewrite)) =
            statement.query_row([key.to_be_bytes()], read).optional()?
        else {
            return Ok(None);
        };
        let rewrite = rewrite?;
        let notice = MILLIS_PER_DAY.min(millis(self.limits.max_age) / 2);
        let is_lapsing = saved.is_none_or(|time| time < self.expiry_cutoff() + notice);
        Ok(Some(Decision {
            is_due_for_renewal: used < 0 || (used - self.now()).abs() > MILLIS_PER_DAY,
            needs_original: rewrite.is_some() && is_lapsing,
            rewrite,
        }))
    }
}

impl Recording {
    /// Like [`finish`](Self::finish), and settles in the same transaction that `text` is sent for
    /// `key`. If another request has settled that key first, no ledger row is written. Returns the
    /// decision that stands.
    pub fn decide(
        self,
        key: u128,
        text: &str,
        targets: &[u128],
        entry: &Entry,
    ) -> Result<Decision> {
        let (store, handle) = (self.store.clone(), self.handle());
        let targets: Vec<u8> = targets.iter().flat_map(|tag| tag.to_be_bytes()).collect();
        let (text, sum) = (text.as_bytes(), checksum(text.as_bytes(), &targets));
        let written = self.finish_with(entry, &|connection| {
            let sql = "INSERT INTO decisions VALUES (?, ?, ?, ?, ?, ?)";
            let values = params![key.to_be_bytes(), store.now(), handle, sum, targets, text];
            Ok(connection.prepare_cached(sql)?.execute(values).map(drop)?)
        });
        let stands = store.patiently(|connection| store.decision(connection, key))?;
        stands.ok_or_else(|| written.err().unwrap_or(Error::DamagedDecision))
    }
}

/// Deletes some of the decisions that have been idle for too long.
///
/// One reading of the clock cannot tell a long pause from a jump. So a decision is first marked,
/// which a request undoes, and is deleted only by a later reading. A marked decision's `time` is
/// the negated time of the mark.
pub(crate) fn expire(connection: &Connection, now: i64) -> Result<()> {
    let some = "rowid IN (SELECT rowid FROM decisions WHERE time BETWEEN ?1 AND ?2 LIMIT ?3)";
    let sql = format!("DELETE FROM decisions WHERE {some}");
    connection.execute(&sql, params![millis(GRACE) - now, -1, EXPIRY_BATCH])?;
    // A use is marked only once a day, so the last may be a day later than it seems.
    let (idle, future) = (now - millis(IDLE_TIME) - MILLIS_PER_DAY, now + MILLIS_PER_DAY);
    let mut set = connection.prepare(&format!("UPDATE decisions SET time = ?4 WHERE {some}"))?;
    // After the clock went back, what seems to lie ahead begins a new term.
    for (from, to, time) in [(0, idle, -now), (future, i64::MAX, now), (i64::MIN, -future, now)] {
        set.execute(params![from, to, EXPIRY_BATCH, time])?;
    }
    Ok(())
}

fn rewrite(row: &Row) -> Result<Option<Rewrite>> {
    let blob = |column: usize| row.get::<_, Option<Vec<u8>>>(column);
    match (row.get(2)?, row.get::<_, Option<i64>>(3)?, blob(4)?, blob(5)?) {
        (None, None, None, None) => Ok(None),
        // SQLite does not notice damage inside a blob.
        (Some(handle), Some(sum), Some(targets), Some(text))
            if checksum(&text, &targets) == sum =>
        {
            let text = String::from_utf8(text).map_err(|_| Error::DamagedDecision)?;
            let targets =
                targets.as_chunks().0.iter().map(|&tag| u128::from_be_bytes(tag)).collect();
            Ok(Some(Rewrite { handle, text, targets }))
        }
        _ => Err(Error::DamagedDecision),
    }
}

fn checksum(text: &[u8], targets: &[u8]) -> i64 {
    let mut hasher = Xxh3::new();
    hasher.update(text);
    hasher.update(targets);
    hasher.digest().cast_signed()
}
