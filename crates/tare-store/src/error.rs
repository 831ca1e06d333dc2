//! What can go wrong in the store.

use std::io;
use std::path::PathBuf;

use rusqlite::ErrorCode;

use crate::Handle;

/// The result of a store operation.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// A fault in the store. None of them is a reason to stop the user's command.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The folder or the file could not be made or read, or a chunk could not be coded.
    #[error(transparent)]
    Io(#[from] io::Error),
    /// Someone else could read what is written there, or could have planted what is read.
    #[error("{} belongs to another user", .0.display())]
    ForeignOwner(PathBuf),
    /// The file cannot be written.
    #[error("the store is read-only")]
    ReadOnly,
    /// Another process held the lock for longer than [`Limits::lock_wait`](crate::Limits).
    #[error("the store is locked by another process")]
    Locked,
    /// A later release has migrated the file.
    #[error("a newer tare wrote the store (format {found}; this one reads up to {known})")]
    Newer {
        /// The file's format.
        found: usize,
        /// The last format this release knows.
        known: usize,
    },
    /// The file is gone from its folder.
    #[error("the store was deleted while it was in use")]
    Removed,
    /// Part of the recording was lost to an earlier fault.
    #[error("part of the output could not be saved")]
    Unsaved,
    /// The text is not a handle.
    #[error("`{0}` is not a recall ID, which has six hex digits, such as 3f9a1c")]
    BadHandle(String),
    /// No original was kept under this handle.
    #[error("no output was saved as {0}")]
    Unknown(Handle),
    /// The original was dropped for its age, to make room, or on request.
    #[error("the output saved as {0} has expired or was removed; run the command again")]
    Expired(Handle),
    /// Only its command line was kept. See [`Recording::withhold`](crate::Recording::withhold).
    #[error("the output {0} was shown whole and not saved, since it may hold a secret")]
    Withheld(Handle),
    /// A chunk does not match its checksum.
    #[error("the output saved as {0} is damaged; run the command again")]
    Damaged(Handle),
    /// A decision does not match its checksum.
    #[error("a stored decision is damaged")]
    DamagedDecision,
    /// SQLite has met damage inside this file.
    #[error("{} is damaged; delete its folder to start a new store", .0.display())]
    Corrupt(PathBuf),
    /// Any other fault that SQLite reports, such as a full disk or a file of another kind.
    #[error(transparent)]
    Database(Box<dyn std::error::Error + Send + Sync>),
}

impl Error {
    pub(crate) fn reports_damage(&self) -> bool {
        let Self::Database(cause) = self else { return false };
        let code = cause.downcast_ref().and_then(rusqlite::Error::sqlite_error_code);
        code == Some(ErrorCode::DatabaseCorrupt)
    }
}

impl From<rusqlite::Error> for Error {
    fn from(error: rusqlite::Error) -> Self {
        match error.sqlite_error_code() {
            // The last is SQLite giving up on a race to recover the log.
            Some(ErrorCode::DatabaseBusy | ErrorCode::FileLockingProtocolFailed) => Self::Locked,
            Some(ErrorCode::ReadOnly) => Self::ReadOnly,
            _ => Self::Database(error.into()),
        }
    }
}

impl std::str::FromStr for Handle {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        Self::parse(text).ok_or_else(|| Error::BadHandle(text.to_owned()))
    }
}
