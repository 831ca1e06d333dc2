//! The work that one command in many does for the others: expiry, sums and the checkpoint.

use rusqlite::{Connection, OptionalExtension};

use crate::time::millis;
use crate::{Result, Store, decisions, files, sums};

/// A process that finds the store idle reads the whole log, so the log must stay short.
const LOG_BYTES: u64 = 512 << 10;
/// Originals that expire one by one are gathered for this long, to be deleted together.
const EXPIRY_SLACK_MILLIS: i64 = 3_600_000;
/// After a holiday everything has expired. Each command then deletes about this much.
const EXPIRY_BATCH_BYTES: u64 = 8 << 20;
/// A clock that is only being adjusted goes back by less.
const CLOCK_SLACK_MILLIS: i64 = 60_000;

impl Store {
    /// Deletes some of what has expired, for a store that nothing may be writing to. Says whether
    /// all is done.
    pub fn sweep(&self) -> bool {
        self.tidy_if_due();
        !self.is_overdue(&self.connection())
    }

    /// Never waits and never fails: what is not done now is still due for the next command.
    pub(crate) fn tidy_if_due(&self) {
        let connection = self.connection();
        let cutoff = self.expiry_cutoff();
        let is_long = files::log_state(self.folder()).is_some_and(|(bytes, _)| bytes > LOG_BYTES);
        if is_long || self.is_overdue(&connection) {
            let _ = self.tidy(&connection, cutoff);
            // Only the second kind locks writers out, so the first does the wait for the disk.
            let _ = connection
                .execute_batch("PRAGMA wal_checkpoint(PASSIVE); PRAGMA wal_checkpoint(TRUNCATE)");
        }
    }

    fn tidy(&self, connection: &Connection, cutoff: i64) -> Result<()> {
        let writing = self.begin_writing(connection)?;
        decisions::expire(&writing, self.now())?;
        if time_span(&writing).is_some_and(|span| self.is_confirmed_ahead(span)) {
            // What is dated ahead would never expire. It goes just behind the latest of the rest.
            let sql =
                "UPDATE originals SET time = (SELECT max(time) - 1 FROM originals WHERE time <= ?1)
                       WHERE time > ?1";
            writing.execute(sql, [self.present()])?;
        }
        let cutoff = end_of_batch(&writing, cutoff)?;
        let cutoff = cutoff.max(oldest_that_fits(&writing, self.limits.total_bytes)?);
        writing.execute(
            "DELETE FROM chunks WHERE handle IN (SELECT handle FROM originals WHERE time < ?)",
            [cutoff],
        )?;
        writing.execute("DELETE FROM originals WHERE time < ?", [cutoff])?;
        sums::add_new_rows(&writing)?;
        Ok(writing.commit()?)
    }

    fn is_overdue(&self, connection: &Connection) -> bool {
        let slack = EXPIRY_SLACK_MILLIS.min(millis(self.limits.max_age));
        let is_expired = |(oldest, _)| oldest < self.expiry_cutoff().saturating_sub(slack);
        time_span(connection).is_some_and(|span| is_expired(span) || self.is_confirmed_ahead(span))
    }

    /// Whether originals are dated ahead of a clock that has had time to be put right. Dating them
    /// by a clock that is wrong for a moment would expire them all on its return.
    fn is_confirmed_ahead(&self, (oldest, newest): (i64, i64)) -> bool {
        newest > self.present() && oldest < self.now() - EXPIRY_SLACK_MILLIS
    }

    /// Originals dated after this were written before the clock went back.
    pub(crate) fn present(&self) -> i64 {
        self.now() + CLOCK_SLACK_MILLIS
    }

    /// Originals last written before this time have expired, even if they are still on disk.
    pub(crate) fn expiry_cutoff(&self) -> i64 {
        self.now() - millis(self.limits.max_age)
    }
}

/// The times of the oldest original and the newest.
fn time_span(connection: &Connection) -> Option<(i64, i64)> {
    let sql = "SELECT (SELECT min(time) FROM originals), (SELECT max(time) FROM originals)";
    connection.query_row(sql, [], |row| row.try_into()).ok()
}

/// The time before which the expired originals come to one batch.
fn end_of_batch(connection: &Connection, cutoff: i64) -> Result<i64> {
    let sql = "SELECT time, stored_bytes FROM originals WHERE time < ? ORDER BY time";
    let mut statement = connection.prepare(sql)?;
    let mut batch = 0;
    for row in statement.query_map([cutoff], |row| <(i64, u64)>::try_from(row))? {
        let (time, bytes) = row?;
        batch += bytes;
        if batch >= EXPIRY_BATCH_BYTES {
            return Ok(time + 1);
        }
    }
    Ok(cutoff)
}

/// The time before which originals must go to meet the bound. The newest always stays.
fn oldest_that_fits(connection: &Connection, total_bytes: u64) -> Result<i64> {
    let sql = "SELECT coalesce(sum(stored_bytes), 0) FROM originals";
    if connection.query_row(sql, [], |row| row.get::<_, u64>(0))? <= total_bytes {
        return Ok(0);
    }
    // Freeing a fiftieth more spares the next commands this slower query.
    let sql = "SELECT min(time + 1, (SELECT max(time) FROM originals))
               FROM (SELECT time, sum(stored_bytes) OVER (ORDER BY time DESC) AS kept
                     FROM originals)
               WHERE kept > ? ORDER BY time DESC LIMIT 1";
    let time = connection.query_row(sql, [total_bytes / 50 * 49], |row| row.get(0));
    Ok(time.optional()?.unwrap_or(0))
}
