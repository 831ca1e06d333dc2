//! One command's output on its way through the engine, the store and the ledger.
//!
//! Every way in shares this, and with it one rule: a view that cuts something goes out only once
//! its original is saved. No fault of the store is reported, since none is the command's.

mod original;
mod print;
mod tally;
mod weave;

use std::time::{Duration, Instant};

use tare_engine::{Engine, Report, Settings, View};
use tare_shell::CommandLine;
use tare_store::{Entry, Way};

use self::original::Original;
pub use self::print::print_view;
pub use self::tally::Tally;
use crate::context::Context;

/// As long as a real handle, for a view that is only measured.
pub const SAMPLE_HANDLE: &str = "00000000";

/// Takes the views as they become ready.
pub trait Deliver {
    /// Takes the next piece of the view of `stream`.
    fn deliver(&mut self, stream: usize, view: &[u8]);
}

/// One of the engine's ways to give up what it holds.
type Release = fn(&mut Engine) -> Vec<u8>;

/// What a capture is of.
pub struct Source<'a> {
    /// The line whose output this is. It chooses the filters.
    pub command: &'a CommandLine,
    /// How the output reached tare. [`Way::Proxy`] output is measured and nothing more.
    pub way: Way,
    /// 2 where stdout and stderr stay apart, else 1. They share one original and one ledger row.
    pub streams: usize,
}

/// Output that is being filtered, saved and measured.
pub struct Capture<'a> {
    context: &'a Context,
    source: Source<'a>,
    settings: Settings,
    /// One for each stream; none for output that is only measured.
    engines: Vec<Engine>,
    original: Original,
    /// A copy of each stream, until the first release. It lets a quick command save its original
    /// and its ledger row in one write, and still show all if that write fails.
    whole: Option<Vec<Vec<u8>>>,
    /// Of the streams that hold output, the one that began to first.
    leading: usize,
    raw: Tally,
    shown: Tally,
    started: Instant,
}

impl<'a> Capture<'a> {
    pub fn begin(context: &'a Context, source: Source<'a>, settings: Settings) -> Self {
        let started = Instant::now();
        let is_filtered = source.way != Way::Proxy;
        let original = Original::begin(context, &source);
        let handle = original.handle();
        let engine = |stream| new_engine(source.command, stream, handle.as_deref(), &settings);
        let engines: Vec<_> = (0..source.streams).filter(|_| is_filtered).map(engine).collect();
        let whole = Some(vec![Vec::new(); engines.len()]);
        let (raw, shown) = (Tally::new(settings.cap), Tally::new(settings.cap));
        Self {
            context,
            source,
            settings,
            engines,
            original,
            whole,
            leading: 0,
            raw,
            shown,
            started,
        }
    }

    /// Takes output. Its view is held back, unless a full piece has come together.
    pub fn feed(&mut self, stream: usize, bytes: &[u8], out: &mut impl Deliver) {
        self.raw.add(bytes);
        if self.engines.is_empty() {
            return self.show(stream, bytes, out);
        }
        if !self.is_holding() {
            self.leading = stream;
        }
        self.original.append_raw(stream, bytes);
        if let Some(whole) = &mut self.whole {
            whole[stream].extend_from_slice(bytes);
        }
        self.engines[stream].feed(bytes);
        if self.engines[stream].is_full() {
            self.show_next(stream, Engine::release_full, out);
        }
    }

    /// Whether any output is held back.
    pub fn is_holding(&self) -> bool {
        self.engines.iter().any(Engine::is_holding)
    }

    /// Delivers the view of all that is held, though more may follow.
    pub fn release(&mut self, out: &mut impl Deliver) {
        self.show_held(Engine::release, out);
    }

    /// Like [`release`](Self::release), for a command that is still printing.
    pub fn release_glimpse(&mut self, out: &mut impl Deliver) {
        self.show_held(Engine::release_progress, out);
    }

    /// Delivers the rest of the view, writes the ledger row, and gives each stream's report.
    pub fn finish(mut self, status: Option<i32>, out: &mut impl Deliver) -> Vec<Report> {
        let duration = self.started.elapsed();
        if let Some(reader) = self.context.agent() {
            self.lower_cap(reader.agent.view_cap(self.raw.total_bytes(), status));
        }
        if self.whole.is_none() {
            self.save();
        }
        let order = self.streams_in_order();
        let mut deliver = |views: &[View]| {
            order.iter().for_each(|&stream| out.deliver(stream, &views[stream].text));
        };
        let mut views = Engine::finish_together(std::mem::take(&mut self.engines), status);
        order.iter().for_each(|&stream| self.note_shown(&views[stream].text));
        let entry = self.entry(&views, status, duration);
        match self.whole.take().filter(|_| views.iter().any(|view| view.report.has_cuts)) {
            Some(whole) => {
                if !self.original.finish(self.context, &self.source, &entry) {
                    let uncut = |stream: usize| self.uncut_view(stream, &whole[stream], status);
                    views = (0..whole.len()).map(uncut).collect();
                }
                deliver(&views);
            }
            // Nothing in these views depends on the store, so they do not wait for it.
            None => {
                deliver(&views);
                self.original.finish(self.context, &self.source, &entry);
            }
        }
        views.into_iter().map(|view| view.report).collect()
    }

    fn show_held(&mut self, release: Release, out: &mut impl Deliver) {
        for stream in self.streams_in_order() {
            if self.engines[stream].is_holding() {
                self.show_next(stream, release, out);
            }
        }
    }

    fn show_next(&mut self, stream: usize, release: Release, out: &mut impl Deliver) {
        self.save();
        let claimed: usize = self.engines.iter().map(Engine::reserved_bytes).sum();
        let engine = &mut self.engines[stream];
        engine.leave_room(claimed - engine.reserved_bytes());
        let view = release(engine);
        self.show(stream, &view, out);
    }

    fn lower_cap(&mut self, cap: usize) {
        self.settings.cap = self.settings.cap.min(cap);
        self.engines.iter_mut().for_each(|engine| engine.lower_cap(cap));
    }

    fn streams_in_order(&self) -> Vec<usize> {
        let count = self.engines.len();
        (0..count).map(|offset| (self.leading + offset) % count).collect()
    }

    /// Saves the output so far, or else keeps the engines from cutting any more.
    fn save(&mut self) {
        self.whole = None;
        if !self.original.save() {
            self.engines.iter_mut().for_each(Engine::forbid_cuts);
        }
    }

    fn show(&mut self, stream: usize, view: &[u8], out: &mut impl Deliver) {
        self.note_shown(view);
        out.deliver(stream, view);
    }

    fn note_shown(&mut self, view: &[u8]) {
        self.shown.add(view);
        self.original.append_view(view);
    }

    fn uncut_view(&self, stream: usize, raw: &[u8], status: Option<i32>) -> View {
        let mut engine = new_engine(self.source.command, stream, None, &self.settings);
        engine.feed(raw);
        engine.finish(status)
    }

    fn entry(&self, views: &[View], status: Option<i32>, duration: Duration) -> Entry {
        let mut filters = Vec::new();
        for name in views.iter().flat_map(|view| &view.report.filters).map(ToString::to_string) {
            if !filters.contains(&name) {
                filters.push(name);
            }
        }
        let agent = self.context.agent().map(|reader| reader.agent);
        Entry {
            filters,
            status,
            raw_bytes: self.raw.total_bytes(),
            baseline: self.raw.received_by(agent, status),
            shown: self.shown.received_by(agent, status),
            duration,
            ..Entry::new(self.source.way)
        }
    }
}

fn new_engine(
    command: &CommandLine,
    stream: usize,
    handle: Option<&str>,
    settings: &Settings,
) -> Engine {
    let settings = Settings { is_stderr: stream == 1, ..settings.clone() };
    let mut engine = Engine::new(command, handle.unwrap_or_default(), &settings);
    if handle.is_none() {
        engine.forbid_cuts();
    }
    engine
}
