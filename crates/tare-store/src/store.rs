//! Opening a store, and the one way in to its connection.

use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::thread;
use std::time::{Duration, SystemTime};

use rusqlite::config::DbConfig;
use rusqlite::{Connection, OpenFlags, Transaction, TransactionBehavior};

use crate::time::epoch_millis;
use crate::{Error, Result, files, schema};

/// How much a store keeps, and how long it waits.
#[derive(Clone, Copy, Debug)]
pub struct Limits {
    /// An original expires this long after its last write.
    pub max_age: Duration,
    /// The oldest originals expire when all together take more than this, compressed.
    pub total_bytes: u64,
    /// One output that takes more than this, compressed, keeps its two ends.
    pub original_bytes: u64,
    /// How long to wait for a lock whose holder writes nothing. A queue that moves is waited for
    /// five times as long.
    pub lock_wait: Duration,
}

impl Default for Limits {
    fn default() -> Self {
        Self {
            max_age: Duration::from_hours(7 * 24),
            total_bytes: 512 << 20,
            original_bytes: 64 << 20,
            lock_wait: Duration::from_secs(2),
        }
    }
}

/// An open store. Clones share one connection, and may go to other threads.
#[derive(Clone)]
pub struct Store {
    connection: Arc<Mutex<Connection>>,
    clock: Arc<dyn Fn() -> SystemTime + Send + Sync>,
    folder: PathBuf,
    file: Option<files::Identity>,
    pub(crate) limits: Limits,
}

impl Store {
    /// Opens the store in `folder` for writing, and creates it if need be.
    ///
    /// Fails if it is read-only, damaged, another user's or from a later release, so that the
    /// caller can try another folder.
    pub fn open(
        folder: &Path,
        clock: impl Fn() -> SystemTime + Send + Sync + 'static,
    ) -> Result<Self> {
        files::create(folder)?;
        let store = Self::connect(folder, Arc::new(clock))?;
        if store.connection().is_readonly(rusqlite::MAIN_DB)? {
            return Err(Error::ReadOnly);
        }
        Ok(store)
    }

    /// Opens the store in `folder` if there is one, even if it can only be read.
    pub fn open_existing(
        folder: &Path,
        clock: impl Fn() -> SystemTime + Send + Sync + 'static,
    ) -> Result<Option<Self>> {
        let database = folder.join(files::DATABASE);
        if !database.exists() {
            return Ok(None);
        }
        files::check_owner(folder)?;
        files::check_owner(&database)?;
        Self::connect(folder, Arc::new(clock)).map(Some)
    }

    /// Replaces the default limits.
    #[must_use]
    pub fn with_limits(self, limits: Limits) -> Self {
        Self { limits, ..self }
    }

    /// The folder that holds the store.
    pub fn folder(&self) -> &Path {
        &self.folder
    }

    /// Whether its file was deleted or replaced since it was opened. SQLite would write on, to a
    /// file that no other process can find.
    pub fn is_removed(&self) -> bool {
        files::identity(&self.folder) != self.file
    }

    fn connect(folder: &Path, clock: Arc<dyn Fn() -> SystemTime + Send + Sync>) -> Result<Self> {
        let flags = OpenFlags::SQLITE_OPEN_READ_WRITE | OpenFlags::SQLITE_OPEN_NO_MUTEX;
        let connection = Connection::open_with_flags(folder.join(files::DATABASE), flags)?;
        // SQLite's own wait does not cover the switch to WAL, so `patiently` does all the waiting.
        connection.busy_timeout(Duration::ZERO)?;
        // A checkpoint syncs the disk, which would cost each command more than all the rest.
        connection.set_db_config(DbConfig::SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, true)?;
        let store = Self {
            connection: Arc::new(Mutex::new(connection)),
            clock,
            folder: folder.to_owned(),
            file: files::identity(folder),
            limits: Limits::default(),
        };
        store.patiently(|connection| {
            // Expired output may hold secrets, so it must not linger in free pages.
            connection.execute_batch(
                "PRAGMA secure_delete = ON; PRAGMA synchronous = NORMAL; PRAGMA temp_store = MEMORY",
            )?;
            schema::migrate(connection)
        })?;
        Ok(store)
    }

    /// Milliseconds since the epoch.
    pub(crate) fn now(&self) -> i64 {
        epoch_millis((self.clock)())
    }

    pub(crate) fn connection(&self) -> MutexGuard<'_, Connection> {
        self.connection.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Runs `work` in one write transaction.
    pub(crate) fn write<T>(&self, mut work: impl FnMut(&Connection) -> Result<T>) -> Result<T> {
        self.patiently(|connection| {
            let writing = self.begin_writing(connection)?;
            let value = work(&writing)?;
            writing.commit()?;
            Ok(value)
        })
    }

    /// A gateway or a long command may outlive its store, or the release that it belongs to.
    pub(crate) fn begin_writing<'c>(&self, connection: &'c Connection) -> Result<Transaction<'c>> {
        if self.is_removed() {
            return Err(Error::Removed);
        }
        let writing = Transaction::new_unchecked(connection, TransactionBehavior::Immediate)?;
        schema::pending(&writing)?;
        Ok(writing)
    }

    /// Runs `work` again while the store is locked, within [`Limits::lock_wait`].
    pub(crate) fn patiently<T>(&self, mut work: impl FnMut(&Connection) -> Result<T>) -> Result<T> {
        const LONGEST_PAUSE: Duration = Duration::from_millis(25);
        let mut pause = Duration::from_micros(500);
        let (mut waited, mut stalled) = (Duration::ZERO, Duration::ZERO);
        let mut log = None;
        loop {
            let result = work(&self.connection());
            if result.as_ref().is_err_and(Error::reports_damage) {
                return Err(files::mark_damaged(&self.folder));
            }
            let limit = self.limits.lock_wait;
            let spent = stalled >= limit || waited >= limit.saturating_mul(5);
            if spent || !matches!(result, Err(Error::Locked)) {
                return result;
            }
            thread::sleep(pause);
            let before = std::mem::replace(&mut log, files::log_state(&self.folder));
            stalled = if before == log { stalled + pause } else { Duration::ZERO };
            waited += pause;
            pause = LONGEST_PAUSE.min(pause * 2);
        }
    }
}

#[cfg(test)]
mod tests {
    use std::fs::File;

    use super::*;

    /// After a checkpoint, other writers fill the log from its start, so it does not grow.
    #[test]
    fn a_lock_is_waited_for_longer_while_the_log_is_written() {
        let folder = tempfile::tempdir().unwrap();
        let limits = Limits { lock_wait: Duration::from_millis(50), ..Limits::default() };
        let store = Store::open(folder.path(), SystemTime::now).unwrap().with_limits(limits);
        let log = File::open(folder.path().join("tare.db-wal")).unwrap();
        let tries = |is_written: bool| {
            let mut tries = 0;
            let _ = store.patiently(|_| {
                tries += 1;
                if is_written {
                    log.set_modified(SystemTime::UNIX_EPOCH + Duration::from_secs(tries))?;
                }
                Err::<(), _>(Error::Locked)
            });
            tries
        };
        let (stalled, moving) = (tries(false), tries(true));
        assert!(moving >= stalled + 8, "{stalled} tries, and {moving} with progress");
    }
}
