//! One output's original, view and ledger row, on their way to the store.
//!
//! A view that cuts something may go out only once this says that its original is saved. No fault
//! of the store is reported, since none is the command's.

use std::time::Instant;

use tare_store::{Entry, Recording, Way};

use crate::core::Core;
use crate::interleave::Interleaver;
use crate::tally::Tally;

pub(crate) struct Record<'a> {
    core: &'a Core,
    command: &'a str,
    way: Way,
    /// `None` if the original is not being saved, or the store has failed.
    pub recording: Option<Recording>,
    is_saved: bool,
    streams: Interleaver,
    pub raw: Tally,
    shown: Tally,
    started: Instant,
}

impl<'a> Record<'a> {
    pub fn begin(core: &'a Core, command: &'a str, way: Way, streams: usize) -> Self {
        let started = Instant::now();
        let is_saved = way != Way::Proxy && core.policy.keeps_originals;
        let store = core.store.as_ref().filter(|_| is_saved);
        let recording = store.and_then(|store| store.begin(core.origin.clone(), command).ok());
        let (raw, shown) = (Tally::new(core.settings.cap), Tally::new(core.settings.cap));
        let streams = Interleaver::new(streams);
        Self { core, command, way, recording, is_saved, streams, raw, shown, started }
    }

    /// The ID to recall it by, if it is being saved.
    pub fn handle(&self) -> Option<String> {
        self.recording.as_ref().map(|recording| recording.handle().to_string())
    }

    pub fn add_raw(&mut self, stream: usize, bytes: &[u8]) {
        self.raw.add(bytes);
        if let Some(recording) = &mut self.recording {
            self.streams.add(stream, bytes, |lines| recording.append_raw(lines));
        }
    }

    pub fn add_view(&mut self, view: &[u8]) {
        self.shown.add(view);
        if let Some(recording) = &mut self.recording {
            recording.append_view(view);
        }
    }

    /// Writes all that was added, and says whether it is saved.
    pub fn save(&mut self) -> bool {
        self.end_lines();
        self.recording.take_if(|recording| recording.save().is_err());
        self.recording.is_some()
    }

    /// Counts the output as shown whole. `is_wanted` says whether a recall should find it.
    pub fn finish_unchanged(mut self, status: Option<i32>, is_wanted: bool) {
        self.is_saved &= is_wanted;
        self.add_view(&self.raw.received.clone());
        let entry = self.entry(Vec::new(), status);
        self.finish(&Entry { shown: entry.baseline, ..entry });
    }

    /// Writes the ledger row and the rest of the original, and says whether that is saved.
    pub fn finish(self, entry: &Entry) -> bool {
        let Core { policy, origin, store, .. } = self.core;
        if self.is_saved {
            return self.recording.is_some_and(|recording| recording.finish(entry).is_ok());
        }
        if let Some(store) = store.as_ref().filter(|_| policy.keeps_ledger) {
            let _ = store.record(origin, self.command, entry);
        }
        false
    }

    /// The ledger row, once all is added.
    pub fn entry(&mut self, filters: Vec<String>, status: Option<i32>) -> Entry {
        self.end_lines();
        Entry {
            filters,
            status,
            raw_bytes: self.raw.total_bytes(),
            baseline: self.raw.received_by(self.core.agent, status),
            shown: self.shown.received_by(self.core.agent, status),
            duration: self.started.elapsed(),
            ..Entry::new(self.way)
        }
    }

    fn end_lines(&mut self) {
        if let Some(recording) = &mut self.recording {
            self.streams.flush(|begun| recording.append_raw(begun));
        }
    }
}
