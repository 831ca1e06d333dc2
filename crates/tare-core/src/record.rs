//! One output's original, view and ledger row, on their way to the store.
//!
//! A view that cuts something may go out only once this says that its original is saved. No fault
//! of the store is reported, since none is the command's.
//!
//! This is also where secrets are kept out. A command line is masked, and an output that holds a
//! secret is written only once a note has promised it.

use std::borrow::Cow;
use std::time::Instant;

use tare_store::{Entry, Recording, Way};

use crate::core::Core;
use crate::interleave::Interleaver;
use crate::secrets;
use crate::tally::Tally;

pub(crate) struct Record<'a> {
    core: &'a Core,
    command: Cow<'a, str>,
    way: Way,
    /// `None` if the original is not being saved, or the store has failed.
    pub recording: Option<Recording>,
    is_saved: bool,
    /// Whether a view has named the original, which must then be kept whatever it holds.
    is_cut: bool,
    content: Content,
    streams: Interleaver,
    pub raw: Tally,
    shown: Tally,
    started: Instant,
}

/// What is known of an original that no view has cut.
#[derive(Clone, Copy, PartialEq)]
enum Content {
    /// So many bytes were searched, and hold no secret.
    Harmless(u64),
    /// So many bytes have come, and none from the secret on is written.
    Secret(u64),
    /// It came too fast to be searched before it was written.
    Unknown,
}

impl<'a> Record<'a> {
    pub fn begin(core: &'a Core, command: &'a str, way: Way, streams: usize) -> Self {
        let started = Instant::now();
        let is_saved = way != Way::Proxy && core.policy.may_save(command);
        let command = secrets::mask(command);
        let store = core.store.as_ref().filter(|_| is_saved);
        let recording = store.and_then(|store| store.begin(core.origin.clone(), &command).ok());
        let (raw, shown) = (Tally::new(core.settings.cap), Tally::new(core.settings.cap));
        let streams = Interleaver::new(streams);
        let (is_cut, content) = (false, Content::Harmless(0));
        Self {
            core,
            command,
            way,
            recording,
            is_saved,
            is_cut,
            content,
            streams,
            raw,
            shown,
            started,
        }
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
        self.is_cut = self.is_cut || self.is_named_in(view);
        if let Some(recording) = &mut self.recording {
            recording.append_view(view);
        }
    }

    /// Writes all that was added, and says whether a view may cut it. A secret waits in memory:
    /// while [`may_wait`](Self::may_wait), each view must pass [`cover`](Self::cover) too.
    pub fn save(&mut self) -> bool {
        self.end_lines();
        self.search();
        if self.is_cut || !matches!(self.content, Content::Secret(_)) {
            self.recording.take_if(|recording| recording.save().is_err());
        }
        self.recording.is_some()
    }

    /// Whether [`save`](Self::save) may still leave something unwritten.
    pub fn may_wait(&self) -> bool {
        self.recording.is_some() && !self.is_cut && self.content != Content::Unknown
    }

    /// Says whether `view` may go out, after writing any secret that it is the first to cut.
    pub fn cover(&mut self, view: &[u8]) -> bool {
        if !self.is_named_in(view) {
            return true;
        }
        self.is_cut = true;
        self.save()
    }

    /// Counts the output as shown whole. `is_wanted` says whether a recall should find it.
    pub fn finish_unchanged(mut self, status: Option<i32>, is_wanted: bool) {
        self.is_saved &= is_wanted;
        self.add_view(&self.raw.received.clone());
        let entry = self.entry(Vec::new(), status);
        self.finish(&Entry { shown: entry.baseline, ..entry });
    }

    /// Writes the ledger row and the rest of the original, and says whether that is saved.
    pub fn finish(mut self, entry: &Entry) -> bool {
        let Core { policy, origin, store, .. } = self.core;
        if self.is_saved {
            self.search();
            let Some(recording) = self.recording else { return false };
            if self.is_cut || matches!(self.content, Content::Harmless(_)) {
                return recording.finish(entry).is_ok();
            }
            let _ = recording.withhold(entry);
            return false;
        }
        if let Some(store) = store.as_ref().filter(|_| policy.keeps_ledger) {
            let _ = store.record(origin, &self.command, entry);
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

    /// Whether `view` has a note that promises the original.
    pub fn is_named_in(&self, view: &[u8]) -> bool {
        let note = self.handle().map(|handle| format!("tare recall {handle}"));
        note.is_some_and(|note| memchr::memmem::find(view, note.as_bytes()).is_some())
    }

    /// Looks for secrets in what has come since the last time. Most long output is cut, and so is
    /// never searched.
    fn search(&mut self) {
        let Some(recording) = self.recording.as_ref().filter(|_| !self.is_cut) else { return };
        let (held, written) = recording.unwritten();
        let total = written + held.len() as u64;
        self.content = match self.content {
            Content::Harmless(seen) if seen >= written => {
                let has_secret = secrets::are_in(&held[(seen - written) as usize..]);
                if has_secret { Content::Secret(total) } else { Content::Harmless(total) }
            }
            Content::Secret(seen) if seen >= written => Content::Secret(total),
            _ => Content::Unknown,
        };
    }

    fn end_lines(&mut self) {
        if let Some(recording) = &mut self.recording {
            self.streams.flush(|begun| recording.append_raw(begun));
        }
    }
}
