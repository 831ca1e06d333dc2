//! Sends one piece of output through clean, filter, fold, render and guard.

use std::ops::RangeInclusive;
use std::panic::{AssertUnwindSafe, catch_unwind};

use memchr::memchr_iter;
use tare_shell::CommandLine;

use crate::block::Draft;
use crate::causes::{Causes, Folding, unfinished_report};
use crate::file_text::Position;
use crate::filter::Context;
use crate::guard::{self, Objection};
use crate::line::{Line, LineArena};
use crate::plan::Plan;
use crate::render::Renderer;
use crate::report::{Change, Report};
use crate::settings::Settings;

/// Shorter output is not filtered, since no view of it could be clearly smaller.
const LEAST_BYTES: usize = 24;
/// Restoring a block can uncover another fault. After so many rounds the whole piece goes raw.
const GUARD_ROUNDS: usize = 4;

#[derive(Clone, Copy)]
pub(crate) struct Piece<'p> {
    pub bytes: &'p [u8],
    pub lines_before: u64,
    pub is_first: bool,
    pub starts_mid_line: bool,
    /// More output follows at once, so a note may wait for it.
    pub is_continued: bool,
    pub is_last: bool,
    pub exit_code: Option<i32>,
    /// The view will be cut to the cap, and its tokens are checked then.
    pub is_in_flood: bool,
}

enum Attempt {
    Done(Draft),
    ShortenTo(usize),
}

/// What lasts from one piece of a stream to the next.
pub(crate) struct Drafter {
    pub settings: Settings,
    pub plan: Plan,
    pub renderer: Renderer,
    pub report: Report,
    command: CommandLine,
}

impl Drafter {
    pub fn new(command: &CommandLine, handle: &str, settings: &Settings) -> Self {
        let plan = Plan::new(command, settings);
        Self {
            renderer: Renderer::new(handle, plan.has_custom_filters()),
            plan,
            report: Report::default(),
            settings: settings.clone(),
            command: command.clone(),
        }
    }

    /// The piece's view if the guard accepts it, and otherwise the piece itself. A piece that ends
    /// inside a failure's report is shortened, so that the next one has the whole report.
    pub fn draft(&mut self, piece: &mut Piece, causes: &mut Causes) -> Draft {
        let mut may_shorten = piece.is_continued;
        while !self.plan.is_hands_off() && piece.bytes.len() >= LEAST_BYTES {
            let attempt =
                catch_unwind(AssertUnwindSafe(|| self.attempt(*piece, causes, may_shorten)));
            match attempt.unwrap_or_else(|_| Err(Objection::Panicked("engine".to_owned()))) {
                Ok(Attempt::Done(draft)) => return draft,
                Ok(Attempt::ShortenTo(bytes)) => {
                    (piece.bytes, may_shorten) = (&piece.bytes[..bytes], false)
                }
                Err(objection) => {
                    self.record(objection, piece.line_numbers());
                    break;
                }
            }
        }
        let mut draft = Draft::default();
        self.renderer.write_note(&mut draft.text);
        draft.text.extend(piece.bytes);
        draft
    }

    fn attempt(
        &mut self,
        piece: Piece,
        causes: &mut Causes,
        may_shorten: bool,
    ) -> Result<Attempt, Objection> {
        let arena = LineArena::for_lines(memchr_iter(b'\n', piece.bytes).count() + 1);
        let position = Position { lines_before: piece.lines_before, is_last: piece.is_last };
        let lines = self.plan.lines(piece.bytes, &arena, position);
        piece.protect_partial_lines(&lines);
        let context = Context {
            exit_code: piece.exit_code,
            is_fragment: self.plan.choice.is_trimmed || !(piece.is_first && piece.is_last),
            is_stderr: self.settings.is_stderr,
            ..Context::of(&self.command)
        };
        let mut authorship = self.plan.mark(&arena, &lines, &context)?;
        if may_shorten
            && let Some(start) = unfinished_report(&lines[lines.len() / 2..])
            && let Some(bytes) = piece.bytes_before(&lines, lines.len() / 2 + start)
        {
            return Ok(Attempt::ShortenTo(bytes));
        }
        if self.settings.explain {
            for (name, cause) in &authorship.failures {
                self.report.add_step(piece.line_numbers(), name, Change::Failed(cause.clone()));
            }
        }

        let choice = &self.plan.choice;
        let mut folding = Folding::default();
        if !self.settings.lossless && !choice.prints_file_text && !choice.is_searched {
            authorship.begin("failures");
            folding = causes.fold(&lines, self.renderer.has_given_handle);
        }
        let (draft, mut renderer) = self.render_past_guard(piece, &lines, &folding)?;
        let handle = folding.has_cuts().then(|| renderer.take_handle()).flatten();
        causes.commit(folding, handle);
        self.renderer = renderer;
        if draft.text != piece.bytes {
            self.report.credit_authors(&lines, &authorship);
        }
        if self.settings.explain {
            self.report.explain(piece.lines_before + 1, &lines, &authorship);
        }
        Ok(Attempt::Done(draft))
    }

    /// Renders `lines`, restoring each block that the guard refuses until it refuses none.
    fn render_past_guard(
        &mut self,
        piece: Piece,
        lines: &[Line],
        folding: &Folding,
    ) -> Result<(Draft, Renderer), Objection> {
        let has_failed = piece.exit_code.is_some_and(|code| code != 0);
        if has_failed {
            guard::keep_last_line(lines);
        }
        let checks =
            guard::Checks { has_failed, forbids_cut_errors: !self.plan.has_custom_filters() };
        let mut refusals = Vec::new();
        for _ in 0..GUARD_ROUNDS {
            let mut renderer = self.renderer.clone();
            renderer.has_paid |= folding.has_cuts();
            let mut draft = renderer.render(lines, !self.settings.lossless);
            if !piece.is_continued || !piece.bytes.ends_with(b"\n") {
                renderer.write_note(&mut draft.text);
            }
            let mut owed = Vec::new();
            renderer.clone().write_note(&mut owed);
            owed.extend(folding.note_estimate().bytes());
            let check = if piece.is_in_flood { guard::check_length } else { guard::check_size };
            check(piece.bytes, &draft.text, &owed)?;

            let restored = guard::restore_faulty_blocks(lines, &draft.text, checks);
            if restored.is_empty() {
                return Ok((draft, renderer));
            }
            for (block, objection) in restored {
                let Some(objection) = objection else { continue };
                let numbers = self.settings.explain.then(|| piece.numbers_of(lines, block));
                self.record(objection.clone(), numbers.unwrap_or(0..=0));
                refusals.push(objection);
            }
        }
        Err(refusals.pop().unwrap_or(Objection::NoReason))
    }

    fn record(&mut self, objection: Objection, lines: RangeInclusive<u64>) {
        if self.settings.explain {
            self.report.add_step(lines, "guard", Change::Refused(objection.clone()));
        }
        if objection != Objection::NotSmaller {
            self.report.objection.get_or_insert(objection);
        }
    }
}

impl Piece<'_> {
    /// A filter could mistake part of a line for the whole of another.
    fn protect_partial_lines(self, lines: &[Line]) {
        let first = lines.first().filter(|_| self.starts_mid_line);
        let last = lines.last().filter(|line| line.0.ending.is_empty() && !self.is_last);
        first.into_iter().chain(last).filter(|line| line.is_open()).for_each(|line| line.keep());
    }

    /// How many bytes stand before the line at `index`, if any whole line does.
    fn bytes_before(self, lines: &[Line], index: usize) -> Option<usize> {
        let whole_lines = self.numbers_of(lines, index..=index).start() - self.lines_before - 1;
        memchr_iter(b'\n', self.bytes).nth((whole_lines as usize).checked_sub(1)?).map(|at| at + 1)
    }

    fn line_numbers(self) -> RangeInclusive<u64> {
        let first = self.lines_before + 1;
        first..=first + memchr_iter(b'\n', &self.bytes[..self.bytes.len() - 1]).count() as u64
    }

    fn numbers_of(self, lines: &[Line], block: RangeInclusive<usize>) -> RangeInclusive<u64> {
        let number = |at: usize| {
            let ended = lines[..at].iter().filter(|line| line.0.ending.ends_with('\n'));
            self.lines_before + 1 + ended.count() as u64
        };
        number(*block.start())..=number(*block.end())
    }
}
