//! Takes output as it comes, and sends each piece through clean, choose, filter, render and guard.

use std::ops::RangeInclusive;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;

use memchr::{memchr_iter, memrchr};
use tare_shell::CommandLine;

use crate::call::SHELL_TOOL;
use crate::file_text::Position;
use crate::filter::{Context, Filter};
use crate::flood::Flood;
use crate::guard::{self, Objection};
use crate::line::{Line, LineArena};
use crate::pipeline::Pipeline;
use crate::plan::Plan;
use crate::render::Renderer;
use crate::report::{Change, Report};

/// The most that filters see at once. These two bound the engine's memory.
const PIECE_BYTES: usize = 512 * 1024;
const PIECE_LINES: usize = 16 * 1024;
/// Output that is split anyway goes in pieces that stay in the processor's cache.
const FLOOD_PIECE_LINES: usize = 2048;
/// Lines are counted this many bytes at a time. A piece may have more lines, so none is empty.
const COUNTED_BYTES: usize = 1024;
/// Shorter output is not filtered, since no view of it could be clearly smaller.
const LEAST_BYTES: usize = 24;

/// How the engine behaves.
#[derive(Clone)]
pub struct Settings {
    /// Remove noise and reshape, but cut nothing.
    pub lossless: bool,
    /// How many bytes of a command's output the agent passes on. A longer view loses its middle.
    pub cap: usize,
    /// Record each step in the report.
    pub explain: bool,
    /// The output is stderr alone, which a user's filter sees only if it asks to.
    pub is_stderr: bool,
    /// Filters that run before the built-in ones.
    pub filters: Vec<Arc<dyn Filter>>,
    /// The first of these that selects the capture decides its stages.
    pub pipelines: Vec<Pipeline>,
    /// The agent's tool that the output is from, for pipelines. See [`Call`](crate::Call).
    pub tool: String,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            lossless: false,
            cap: 30_000,
            explain: false,
            is_stderr: false,
            filters: Vec::new(),
            pipelines: Vec::new(),
            tool: SHELL_TOOL.to_owned(),
        }
    }
}

/// What the model reads, or the rest of it if some was released earlier.
#[derive(Clone, Debug)]
pub struct View {
    /// The bytes to show.
    pub text: Vec<u8>,
    /// What was done to the whole capture.
    pub report: Report,
}

/// The view of a finished command's output. Notes name `handle` as the way back to the original.
pub fn view(
    command: &CommandLine,
    output: &[u8],
    exit_code: Option<i32>,
    handle: &str,
    settings: &Settings,
) -> View {
    let mut engine = Engine::new(command, handle, settings);
    let mut text = Vec::new();
    for chunk in output.chunks(PIECE_BYTES) {
        engine.feed(chunk);
        text.append(&mut engine.release_full());
    }
    let mut view = engine.finish(exit_code);
    view.text.splice(..0, text);
    view
}

/// Why a piece is going out.
#[derive(Clone, Copy, PartialEq)]
enum Trigger {
    /// More output follows at once.
    Full,
    /// The command has gone quiet.
    Pause,
    /// The command is still printing, and its output has been held for long.
    Progress,
    End(Option<i32>),
}

/// Turns one stream of output into its view, piece by piece.
///
/// However the bytes are split between calls to [`feed`](Self::feed), the view is the same.
pub struct Engine {
    command: CommandLine,
    settings: Settings,
    plan: Plan,
    held: Vec<u8>,
    renderer: Renderer,
    flood: Flood,
    report: Report,
    lines_done: u64,
    is_first_piece: bool,
    is_mid_line: bool,
}

impl Engine {
    /// Notes name `handle` as the way back to the original, which the caller must save.
    pub fn new(command: &CommandLine, handle: &str, settings: &Settings) -> Self {
        Self {
            command: command.clone(),
            plan: Plan::new(command, settings),
            held: Vec::new(),
            renderer: Renderer::new(handle),
            flood: Flood::new(settings.cap),
            report: Report::default(),
            lines_done: 0,
            is_first_piece: true,
            is_mid_line: false,
            settings: settings.clone(),
        }
    }

    /// Holds more output. Call [`release_full`](Self::release_full) whenever it is full.
    pub fn feed(&mut self, bytes: &[u8]) {
        self.held.extend_from_slice(bytes);
    }

    /// Whether a piece is due.
    pub fn is_full(&self) -> bool {
        self.held.len() > 2 * PIECE_BYTES
    }

    /// Whether [`release`](Self::release) has anything to show.
    pub fn is_holding(&self) -> bool {
        !self.held.is_empty() || self.flood.is_holding() || self.renderer.owes_a_note()
    }

    /// Cuts nothing from here on, because the original could not be saved.
    pub fn forbid_cuts(&mut self) {
        self.settings.lossless = true;
    }

    /// How much of the cap this output has used, or may need for what is held.
    pub fn reserved_bytes(&self) -> usize {
        self.flood.budget.reserved(self.flood.withheld_bytes() + self.held.len())
    }

    /// The former name of [`reserved_bytes`](Self::reserved_bytes).
    #[deprecated = "renamed to `reserved_bytes`"]
    pub fn claim(&self) -> usize {
        self.reserved_bytes()
    }

    /// Leaves `bytes` of the cap to the command's other stream, since agents cap the two together.
    pub fn leave_room(&mut self, bytes: usize) {
        self.flood.budget.leave_to_other_stream(bytes);
    }

    /// Holds the rest of the view to a smaller cap, as some agents have for a command that failed.
    pub fn lower_cap(&mut self, cap: usize) {
        self.flood.budget.lower_cap(cap);
    }

    /// Filters the pieces that are due, and returns what can be shown so far.
    pub fn release_full(&mut self) -> Vec<u8> {
        self.drain(Trigger::Full)
    }

    /// Shows all that is held, a prompt with no line break included. The command runs on.
    pub fn release(&mut self) -> Vec<u8> {
        self.drain(Trigger::Pause)
    }

    /// Like [`release`](Self::release), for a command that is still printing. Of a flood it shows
    /// only the errors and the last lines, so that a long run leaves room for its ending.
    pub fn release_progress(&mut self) -> Vec<u8> {
        self.drain(Trigger::Progress)
    }

    /// The former name of [`release_progress`](Self::release_progress).
    #[deprecated = "renamed to `release_progress`"]
    pub fn release_glimpse(&mut self) -> Vec<u8> {
        self.release_progress()
    }

    /// Shows the rest. `exit_code` is `None` where the producer's status is unknown.
    pub fn finish(mut self, exit_code: Option<i32>) -> View {
        let text = self.drain(Trigger::End(exit_code));
        self.report.has_cuts = self.renderer.has_given_handle;
        View { text, report: self.report }
    }

    /// Finishes the streams of one command, so that together they fit the cap.
    pub fn finish_together(engines: Vec<Self>, exit_code: Option<i32>) -> Vec<View> {
        let mut reserved: usize = engines.iter().map(Self::reserved_bytes).sum();
        let mut engines: Vec<_> = engines.into_iter().enumerate().collect();
        // The larger goes last, and so gets all that the smaller turns out not to need.
        engines.sort_by_key(|(_, engine)| engine.flood.budget.shown() + engine.held.len());
        let mut views = Vec::new();
        for (stream, mut engine) in engines {
            let (others, shown) = (reserved - engine.reserved_bytes(), engine.flood.budget.shown());
            engine.leave_room(others);
            let view = engine.finish(exit_code);
            reserved = others + shown + view.text.len();
            views.push((stream, view));
        }
        views.sort_by_key(|(stream, _)| *stream);
        views.into_iter().map(|(_, view)| view).collect()
    }

    fn drain(&mut self, trigger: Trigger) -> Vec<u8> {
        let mut held = std::mem::take(&mut self.held);
        let mut rest = held.as_slice();
        let mut out = Vec::new();
        while rest.len() > if trigger == Trigger::Full { PIECE_BYTES } else { 0 } {
            let piece;
            let most_lines = if rest.len() > PIECE_BYTES { FLOOD_PIECE_LINES } else { PIECE_LINES };
            (piece, rest) = rest.split_at(piece_length(rest, most_lines));
            let trigger = if rest.is_empty() { trigger } else { Trigger::Full };
            let text = self.piece_view(piece, trigger);
            if self.is_first_piece && !matches!(trigger, Trigger::Pause | Trigger::Progress) {
                self.flood.stay_below(piece, &text);
            }
            self.pass(&text, &mut out);
            self.lines_done += memchr_iter(b'\n', piece).count() as u64;
            self.is_first_piece = false;
            self.is_mid_line = !piece.ends_with(b"\n");
        }
        held.drain(..held.len() - rest.len());
        self.held = held;
        if trigger != Trigger::Full {
            self.show_withheld(trigger, &mut out);
        }
        out
    }

    fn may_cut_floods(&self) -> bool {
        !self.settings.lossless && !self.plan.choice.prints_file_text
    }

    fn pass(&mut self, text: &[u8], out: &mut Vec<u8>) {
        if self.may_cut_floods() {
            self.flood.pass(text, out);
        } else {
            self.flood.flush(&mut self.renderer, out);
            out.extend(text);
        }
    }

    fn show_withheld(&mut self, trigger: Trigger, out: &mut Vec<u8>) {
        let mut note = Vec::new();
        self.renderer.write_note(&mut note);
        self.pass(&note, out);
        match trigger {
            Trigger::Pause => self.flood.pause(&mut self.renderer, out),
            Trigger::Progress => self.flood.progress(&mut self.renderer, out),
            _ => self.flood.finish(&mut self.renderer, out),
        }
        if self.renderer.has_cut_a_flood {
            self.report.credit("flood");
            if self.settings.explain {
                self.report.add_step(1..=self.lines_done.max(1), "flood", Change::Fitted);
            }
        }
    }

    /// The piece's view if the guard accepts it, and otherwise the piece itself.
    fn piece_view(&mut self, piece: &[u8], trigger: Trigger) -> Vec<u8> {
        if !self.plan.is_hands_off() && piece.len() >= LEAST_BYTES {
            let attempt = catch_unwind(AssertUnwindSafe(|| self.attempt(piece, trigger)));
            match attempt.unwrap_or_else(|_| Err(Objection::Panicked("engine".to_owned()))) {
                Ok(text) => return text,
                Err(objection) => self.record(objection, piece),
            }
        }
        let mut text = Vec::new();
        self.renderer.write_note(&mut text);
        text.extend(piece);
        text
    }

    fn attempt(&mut self, piece: &[u8], trigger: Trigger) -> Result<Vec<u8>, Objection> {
        let arena = LineArena::for_lines(memchr_iter(b'\n', piece).count() + 1);
        let is_last = matches!(trigger, Trigger::End(_));
        let position = Position { lines_before: self.lines_done, is_last };
        let lines = self.plan.lines(piece, &arena, position);
        self.protect_partial_lines(&lines, trigger);
        let is_whole = self.is_first_piece && matches!(trigger, Trigger::End(_));
        let context = Context {
            exit_code: if let Trigger::End(code) = trigger { code } else { None },
            is_fragment: self.plan.choice.is_trimmed || !is_whole,
            is_stderr: self.settings.is_stderr,
            ..Context::of(&self.command)
        };
        let authorship = self.plan.mark(&arena, &lines, &context)?;
        if self.settings.explain {
            for (name, cause) in &authorship.failures {
                self.report.add_step(self.line_range(piece), name, Change::Failed(cause.clone()));
            }
        }

        let has_failed = context.exit_code.is_some_and(|code| code != 0);
        if has_failed {
            guard::keep_last_line(&lines);
        }
        let mut renderer = self.renderer.clone();
        let mut text = renderer.render(&lines, !self.settings.lossless);
        if trigger != Trigger::Full || !piece.ends_with(b"\n") {
            renderer.write_note(&mut text);
        }
        let mut owed = Vec::new();
        renderer.clone().write_note(&mut owed);
        let in_full = || guard::check_size(piece, &text, &owed);
        let by_samples = || guard::check_size_in_flood(piece, &text, &owed);
        match trigger {
            _ if self.is_first_piece => in_full(),
            Trigger::Full => by_samples(),
            // A flood's end is shown, so a saving too slight for samples is still worth having.
            _ if piece.len() > self.settings.cap => by_samples().or_else(|_| in_full()),
            _ => in_full(),
        }?;
        guard::check_signal(&lines, &text)?;
        if has_failed {
            guard::check_reason(&lines, &text)?;
        }

        self.renderer = renderer;
        self.report.credit_authors(&lines, &authorship);
        if self.settings.explain {
            self.report.explain(self.lines_done + 1, &lines, &authorship);
        }
        Ok(text)
    }

    /// A filter could mistake part of a line for the whole of another.
    fn protect_partial_lines(&self, lines: &[Line], trigger: Trigger) {
        let runs_on =
            |line: &&Line| line.0.ending.is_empty() && !matches!(trigger, Trigger::End(_));
        let first = lines.first().filter(|_| self.is_mid_line);
        for line in first.into_iter().chain(lines.last().filter(runs_on)) {
            if line.is_open() {
                line.keep();
            }
        }
    }

    fn line_range(&self, piece: &[u8]) -> RangeInclusive<u64> {
        let first = self.lines_done + 1;
        first..=first + memchr_iter(b'\n', &piece[..piece.len() - 1]).count() as u64
    }

    fn record(&mut self, objection: Objection, piece: &[u8]) {
        if self.settings.explain {
            self.report.add_step(
                self.line_range(piece),
                "guard",
                Change::Refused(objection.clone()),
            );
        }
        if objection != Objection::NotSmaller {
            self.report.objection.get_or_insert(objection);
        }
    }
}

/// Where the next piece ends: between lines, unless one line is longer than a piece.
fn piece_length(held: &[u8], most_lines: usize) -> usize {
    let window = &held[..held.len().min(PIECE_BYTES)];
    // Counting a block at a time is many times faster than finding each line's end.
    let mut lines = 0;
    let fitting = window.chunks(COUNTED_BYTES).take_while(|block| {
        lines += memchr_iter(b'\n', block).count() + memchr_iter(b'\r', block).count();
        lines <= most_lines
    });
    let limit = fitting.map(<[u8]>::len).sum();
    if limit == held.len() {
        return limit;
    }
    memrchr(b'\n', &held[..limit]).map_or(limit, |at| at + 1)
}
