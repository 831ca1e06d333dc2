//! Saving one output while it arrives.

use std::collections::VecDeque;

use rusqlite::{Connection, params};

use crate::ledger::NewRow;
use crate::{Entry, Error, Handle, Origin, Result, Store};

/// The most that one chunk holds before compression, and so the most that is held in memory.
pub(crate) const CHUNK_BYTES: usize = 1 << 20;
/// The command waits for the compressor, so speed counts for more than ratio.
const ZSTD_LEVEL: i32 = 1;
/// About what a chunk's row and index entry take beside its data.
const CHUNK_OVERHEAD: u64 = 48;

/// A flood never reads its pages again, so SQLite's usual cache of 2 MB would only take memory.
const FLOOD_CACHE: &str = "PRAGMA cache_size = -256";

type Step<'a> = dyn Fn(&Connection) -> Result<()> + 'a;

/// Which text of a recording a chunk belongs to.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Stream {
    Raw = 0,
    View = 1,
}

/// One output on its way into the store.
///
/// Appending only gathers bytes, until a chunk is full. [`save`](Self::save) and
/// [`finish`](Self::finish) say whether everything so far would outlive this process: show a view
/// that cuts something only after one of them has succeeded. After one failure, all later calls
/// fail at once.
pub struct Recording {
    pub(crate) store: Store,
    handle: Handle,
    origin: Origin,
    command: String,
    raw: Spool,
    view: Spool,
    state: State,
}

#[derive(Clone, Copy, PartialEq)]
enum State {
    Unwritten,
    Written,
    Failed,
}

impl Store {
    /// Starts a recording. Nothing is written yet.
    pub fn begin(&self, origin: Origin, command: &str) -> Result<Recording> {
        // Should two running recordings draw the same free handle, the second fails to save.
        let handle = self.patiently(|connection| {
            // A decision keeps its handle even while its original is gone.
            let sql = "SELECT 1 FROM originals WHERE handle = ?1
                       UNION ALL SELECT 1 FROM decisions WHERE handle = ?1";
            let mut taken = connection.prepare(sql)?;
            loop {
                let handle = Handle::random()?;
                if !taken.exists([handle])? {
                    return Ok(handle);
                }
            }
        })?;
        Ok(self.begin_as(handle, origin, command))
    }

    pub(crate) fn begin_as(&self, handle: Handle, origin: Origin, command: &str) -> Recording {
        Recording {
            store: self.clone(),
            handle,
            origin,
            command: command.to_owned(),
            raw: Spool::new(Stream::Raw),
            view: Spool::new(Stream::View),
            state: State::Unwritten,
        }
    }
}

impl Recording {
    /// The name by which the output will be recalled.
    pub fn handle(&self) -> Handle {
        self.handle
    }

    /// Adds what the command printed.
    pub fn append_raw(&mut self, bytes: &[u8]) {
        self.append(bytes, |recording| &mut recording.raw);
    }

    /// Adds what the model was shown.
    pub fn append_view(&mut self, bytes: &[u8]) {
        self.append(bytes, |recording| &mut recording.view);
    }

    /// Writes all that was appended.
    pub fn save(&mut self) -> Result<()> {
        if self.state != State::Failed && self.raw.held.is_empty() && self.view.held.is_empty() {
            return Ok(());
        }
        self.commit(None)
    }

    /// Writes the rest and the ledger row, in one transaction.
    pub fn finish(self, entry: &Entry) -> Result<()> {
        self.finish_with(entry, &|_| Ok(()))
    }

    /// What the command has printed since the last write, and how many bytes came before that.
    pub fn unwritten(&self) -> (&[u8], u64) {
        (&self.raw.held, self.raw.bytes)
    }

    /// Writes the ledger row and the command line, but no text, and removes any that was written.
    /// A recall then says why there is none.
    pub fn withhold(self, entry: &Entry) -> Result<()> {
        let Self { store, handle, origin, command, raw, state, .. } = &self;
        let (time, bytes) = (store.now(), raw.bytes + raw.held.len() as u64);
        store.write(|connection| {
            let row = NewRow { time, origin, entry, handle: Some(*handle) };
            let id = row.insert_run(connection, command)?;
            // This fails if the handle has become another recording's, whose chunks must stay.
            self.write_original(connection, *state, (time, bytes, 0), Some(id))?;
            Ok(connection.execute("DELETE FROM chunks WHERE handle = ?", [handle]).map(drop)?)
        })?;
        store.tidy_if_due();
        if *state == State::Written { store.empty_log() } else { Ok(()) }
    }

    /// Finishes only if `first` succeeds, in the same transaction.
    pub(crate) fn finish_with(mut self, entry: &Entry, first: &Step) -> Result<()> {
        let result = self.commit(Some((entry, first)));
        // Even after a failure, since a full store is what most needs tidying.
        self.store.tidy_if_due();
        result
    }

    fn append(&mut self, mut bytes: &[u8], spool: fn(&mut Self) -> &mut Spool) {
        while !bytes.is_empty() && self.state != State::Failed {
            let held = &mut spool(self).held;
            let (fitting, rest) = bytes.split_at(bytes.len().min(CHUNK_BYTES - held.len()));
            held.extend_from_slice(fitting);
            bytes = rest;
            if held.len() == CHUNK_BYTES {
                let _ = self.store.connection().execute_batch(FLOOD_CACHE);
                // The state keeps a failure for the next `save` or `finish` to report.
                let _ = self.commit(None);
            }
        }
    }

    fn commit(&mut self, ending: Option<(&Entry, &Step)>) -> Result<()> {
        let state = std::mem::replace(&mut self.state, State::Failed);
        if state == State::Failed {
            return Err(Error::Unsaved);
        }
        // Compress first, so that the lock is held only for the writing.
        let bound = self.store.limits.original_bytes;
        let chunks = [self.raw.seal(bound)?, self.view.seal(bound)?];
        let (time, handle) = (self.store.now(), self.handle);
        let figures = (time, self.raw.bytes, self.raw.stored() + self.view.stored());
        self.store.write(|connection| {
            let entry =
                ending.map(|(entry, first)| first(connection).map(|()| entry)).transpose()?;
            let row = |entry| NewRow { time, origin: &self.origin, entry, handle: Some(handle) };
            let id = entry.map(|e| row(e).insert_run(connection, &self.command)).transpose()?;
            self.write_original(connection, state, figures, id)?;
            chunks.iter().flatten().try_for_each(|chunk| chunk.write(connection, handle))
        })?;
        self.state = State::Written;
        Ok(())
    }

    fn write_original(
        &self,
        connection: &Connection,
        state: State,
        (time, raw_bytes, stored): (i64, u64, u64),
        entry: Option<i64>,
    ) -> Result<()> {
        let sql = if state == State::Unwritten {
            "INSERT INTO originals VALUES (?1, ?2, ?3, ?4, ?5, ?6, ?7 NOT NULL, ?7, 0)"
        } else {
            "UPDATE originals SET
                 time = ?2, raw_bytes = ?5, stored_bytes = ?6, complete = ?7 NOT NULL, entry = ?7
             WHERE handle = ?1 AND project = ?3 AND command = ?4"
        };
        let (project, stored) = (&self.origin.project, stored + self.command.len() as u64);
        let values = params![self.handle, time, project, self.command, raw_bytes, stored, entry];
        match connection.execute(sql, values)? {
            0 => Err(Error::Expired(self.handle)),
            _ => Ok(()),
        }
    }
}

/// One stream's unwritten bytes, and the account of its chunks.
struct Spool {
    stream: Stream,
    held: Vec<u8>,
    bytes: u64,
    newlines: u64,
    /// The first chunks, up to half the bound, stay whatever follows.
    head_size: u64,
    /// The start and size of each later chunk, the oldest of which give way.
    tail: VecDeque<(u64, u64)>,
    tail_size: u64,
}

impl Spool {
    fn new(stream: Stream) -> Self {
        let (held, tail) = Default::default();
        Self { stream, held, bytes: 0, newlines: 0, head_size: 0, tail, tail_size: 0 }
    }

    fn stored(&self) -> u64 {
        self.head_size + self.tail_size
    }

    /// Turns what is held into a chunk.
    fn seal(&mut self, bound: u64) -> Result<Option<Chunk>> {
        if self.held.is_empty() {
            return Ok(None);
        }
        let mut compressor = zstd::bulk::Compressor::new(ZSTD_LEVEL)?;
        // SQLite does not notice damage inside a blob, and a recall must be exact or fail.
        compressor.include_checksum(true)?;
        let data = compressor.compress(&self.held)?;
        let chunk = Chunk {
            stream: self.stream,
            start: self.bytes,
            newlines: self.newlines,
            length: self.held.len(),
            displaced: self.make_room(data.len() as u64 + CHUNK_OVERHEAD, bound),
            data,
        };
        self.bytes += self.held.len() as u64;
        self.newlines += memchr::memchr_iter(b'\n', &self.held).count() as u64;
        self.held.clear();
        Ok(Some(chunk))
    }

    /// Accounts for the next chunk, and returns the starts of those that must go.
    fn make_room(&mut self, size: u64, bound: u64) -> Vec<u64> {
        if self.head_size < bound / 2 {
            self.head_size += size;
            return Vec::new();
        }
        let mut displaced = Vec::new();
        while self.stored() + size > bound
            && let Some((start, size)) = self.tail.pop_front()
        {
            self.tail_size -= size;
            displaced.push(start);
        }
        self.tail.push_back((self.bytes, size));
        self.tail_size += size;
        displaced
    }
}

struct Chunk {
    stream: Stream,
    start: u64,
    newlines: u64,
    length: usize,
    data: Vec<u8>,
    displaced: Vec<u64>,
}

impl Chunk {
    fn write(&self, connection: &Connection, handle: Handle) -> Result<()> {
        let stream = self.stream as u8;
        for start in &self.displaced {
            let sql = "DELETE FROM chunks WHERE handle = ? AND stream = ? AND start = ?";
            connection.execute(sql, params![handle, stream, start])?;
        }
        connection
            .prepare_cached("INSERT INTO chunks VALUES (?, ?, ?, ?, ?, ?)")?
            .execute(params![handle, stream, self.start, self.newlines, self.length, self.data])?;
        Ok(())
    }
}
