//! Removing saved output on request, so that no file of the store holds a trace of it.

use rusqlite::Connection;

use crate::{Error, Handle, Result, Store};

/// Which outputs are meant.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Selection<'a> {
    /// The one with this ID.
    One(Handle),
    /// Those of the project with this root.
    Project(&'a str),
    /// Every one.
    All,
}

/// How much a store holds of a [`Selection`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Holdings {
    /// Originals, each with its view and its command line. Expired ones count while on disk.
    pub outputs: u64,
    /// What they take, compressed.
    pub bytes: u64,
    /// Decisions of the gateway that hold a text.
    pub decisions: u64,
}

const OUTPUTS: &str = "(?1 IS NULL OR handle = ?1) AND (?2 IS NULL OR project = ?2)";
/// A decision outlives its original, so the ledger too may have to tell its project.
const DECISIONS: &str = "(?1 IS NULL OR handle = ?1) AND (?2 IS NULL OR handle IN (
    SELECT handle FROM originals WHERE project = ?2
    UNION SELECT handle FROM ledger WHERE way = 'gateway' AND project = ?2))";

impl<'a> Selection<'a> {
    fn values(self) -> (Option<Handle>, Option<&'a str>) {
        match self {
            Self::One(handle) => (Some(handle), None),
            Self::Project(root) => (None, Some(root)),
            Self::All => (None, None),
        }
    }
}

impl std::ops::AddAssign for Holdings {
    fn add_assign(&mut self, other: Self) {
        self.outputs += other.outputs;
        self.bytes += other.bytes;
        self.decisions += other.decisions;
    }
}

impl Store {
    /// What [`forget`](Self::forget) would find.
    pub fn holdings(&self, selection: Selection) -> Result<Holdings> {
        self.patiently(|connection| holdings(connection, selection))
    }

    /// Removes the outputs, and the gateway's decisions for them too if `with_decisions` is set.
    /// Their bytes are overwritten and the file shrinks. The ledger stays. Returns what was found.
    pub fn forget(&self, selection: Selection, with_decisions: bool) -> Result<Holdings> {
        let found = self.write(|connection| {
            let (found, values) = (holdings(connection, selection)?, selection.values());
            if with_decisions {
                connection.execute(&format!("DELETE FROM decisions WHERE {DECISIONS}"), values)?;
            }
            let handles = format!("SELECT handle FROM originals WHERE {OUTPUTS}");
            connection
                .execute(&format!("DELETE FROM chunks WHERE handle IN ({handles})"), values)?;
            connection.execute(&format!("DELETE FROM originals WHERE {OUTPUTS}"), values)?;
            Ok(found)
        })?;
        // The zeroed pages must reach their places before the file gives those places up.
        self.empty_log()?;
        // A page that was once rearranged may hold stale copies of rows, so all are written anew.
        // SQLite's working copy goes to an unlinked file, since it is as large as what remains.
        self.patiently(|connection| {
            Ok(connection.execute_batch("PRAGMA temp_store = FILE; VACUUM")?)
        })?;
        self.empty_log()?;
        Ok(found)
    }

    /// The write-ahead log holds earlier versions of each page until it is truncated.
    pub(crate) fn empty_log(&self) -> Result<()> {
        self.patiently(|connection| {
            let is_busy: bool =
                connection.query_row("PRAGMA wal_checkpoint(TRUNCATE)", [], |it| it.get(0))?;
            if is_busy { Err(Error::Locked) } else { Ok(()) }
        })
    }
}

fn holdings(connection: &Connection, selection: Selection) -> Result<Holdings> {
    let sql = format!(
        "SELECT count(), coalesce(sum(stored_bytes), 0),
             (SELECT count() FROM decisions WHERE handle NOT NULL AND {DECISIONS})
         FROM originals WHERE {OUTPUTS}"
    );
    let (outputs, bytes, decisions) =
        connection.query_row(&sql, selection.values(), |row| row.try_into())?;
    Ok(Holdings { outputs, bytes, decisions })
}
