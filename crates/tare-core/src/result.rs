//! A finished result, which is shrunk in one step.

use std::fs::File;
use std::io::{BufRead, BufReader};

use tare_agents::hook::{Shrunk, ToolResult};
use tare_conversation::{ToolResult as Placed, Window};
use tare_engine::{Call, CallKind, Candidate, Engine, Settings, sparse_numbers};
use tare_store::Way;

use crate::core::Core;
use crate::policy::Subject;
use crate::record::Record;

/// No view comes near this, so none loses a middle that the agent would have sent.
const UNREACHED_CAP: usize = 1 << 28;
/// What the ledger calls the notes that point back, and the leaving out of line numbers.
const REFERENCES: &str = "references";
const SPARSE_NUMBERS: &str = "sparse-line-numbers";

/// A view that is not yet saved or counted.
pub(crate) struct Draft {
    pub text: String,
    pub filters: Vec<String>,
    /// The tags of the earlier texts that its notes point to.
    pub targets: Vec<u128>,
    has_cuts: bool,
}

/// What a draft is made from, beside the output.
#[derive(Clone, Copy)]
pub(crate) struct Job<'a> {
    pub call: &'a Call,
    pub exit_code: Option<i32>,
    /// False where the agent has cut the output to its cap already.
    pub is_fitted_to_cap: bool,
    /// The conversation so far, and this result in it.
    pub place: Option<(&'a Window<'a>, &'a Placed<'a>)>,
}

impl Core {
    /// What the model is to read in place of `result`, if that is smaller.
    pub fn shrink(&self, result: ToolResult) -> Option<Shrunk> {
        if let Some(cap) = result.cap.filter(|cap| *cap < self.settings.cap) {
            let settings = Settings { cap, ..self.settings.clone() };
            return Self { settings, ..self.clone() }.shrink(result);
        }
        let call = &tare_agents::call(self.agent, result.tool, result.input)?;
        if self.policy.exemption(Subject::Result(call)).is_some() {
            return None;
        }
        self.shrink_job(
            Job { call, exit_code: result.exit_code, is_fitted_to_cap: true, place: None },
            result,
        )
    }

    /// Filters, saves and counts the output in `result`.
    pub(crate) fn shrink_job(&self, job: Job, result: ToolResult) -> Option<Shrunk> {
        let (output, bytes) = open(&result)?;
        let mut record = Record::begin(self, &job.call.command.text, Way::Hook, 1);
        let draft = self.draft(job, record.handle(), (output, bytes), |it| record.add_raw(0, it));
        let is_carried = |draft: &Draft| result.can_carry.is_none_or(|test| test(&draft.text));
        let Some(Draft { text, filters, has_cuts, .. }) = draft.filter(is_carried) else {
            record.finish_unchanged(
                job.exit_code,
                !matches!(job.call.kind, CallKind::File | CallKind::Prose),
            );
            return None;
        };
        record.add_view(text.as_bytes());
        let entry = record.entry(filters, job.exit_code);
        if !record.finish(&entry) && has_cuts {
            return Self { store: None, ..self.clone() }.shrink_job(job, result);
        }
        let saved_tokens = entry.baseline.tokens.saturating_sub(entry.shown.tokens);
        Some(Shrunk { output: text, saved_tokens })
    }

    /// Filters all of an output of so many bytes, which `keep` is given as it is read. `None` if it
    /// is best left. With no `handle`, nothing is cut.
    pub(crate) fn draft(
        &self,
        job: Job,
        handle: Option<String>,
        (mut output, raw_bytes): (impl BufRead, u64),
        mut keep: impl FnMut(&[u8]),
    ) -> Option<Draft> {
        let Job { call, exit_code, .. } = job;
        let (cap, room) = match job.is_fitted_to_cap {
            true => (self.view_cap(raw_bytes, exit_code), self.settings.cap),
            false => (UNREACHED_CAP, UNREACHED_CAP),
        };
        let (tool, lossless) = (call.tool.clone(), self.settings.lossless || handle.is_none());
        let settings = Settings { tool, lossless, cap, ..self.settings.clone() };
        let mut engine = Engine::for_call(call, handle.as_deref().unwrap_or(""), &settings);
        let (mut text, mut is_mid_line) = (Vec::new(), false);
        while let bytes @ [.., last] = output.fill_buf().ok()? {
            let count = bytes.len();
            is_mid_line = *last != b'\n';
            keep(bytes);
            engine.feed(bytes);
            text.append(&mut engine.release_full());
            text.truncate(room.saturating_add(1));
            output.consume(count);
        }
        // Agents trim the last line break, without which that line would look unfinished.
        engine.feed(if is_mid_line { b"\n" } else { b"" });
        let view = engine.finish(exit_code);
        text.extend(view.text);
        // A view past the cap, such as a long file's text, is for the agent to cut in its own way.
        let text = (text.len() <= room).then(|| String::from_utf8_lossy(&text).into_owned())?;
        let (filters, has_cuts) = (view.report.filters, view.report.has_cuts);
        let mut draft = Draft { text, filters, targets: Vec::new(), has_cuts };

        if let Some((window, placed)) = job.place {
            if let (Some((earlier, id)), Some(handle)) = (window.earlier(placed), &handle)
                && call.kind != CallKind::Prose
                && let candidate = (Candidate { id, call, view: &draft.text, exit_code, handle })
                && let Some(referring) = earlier.refer_back(candidate, &settings)
            {
                (draft.targets, draft.has_cuts) = (window.dependencies(referring.targets), true);
                draft.replace(referring.text, REFERENCES, raw_bytes);
            }
            if self.policy.sparse_line_numbers
                && let Some(text) =
                    sparse_numbers(call, &draft.text, window.explains_numbers(), &settings)
            {
                draft.replace(text, SPARSE_NUMBERS, raw_bytes);
            }
        }
        if is_mid_line && draft.text.ends_with('\n') {
            draft.text.pop();
        }
        (!draft.filters.is_empty()).then_some(draft)
    }
}

impl Draft {
    /// Takes a shorter text. Whatever has saved most is named first, and gets the credit.
    fn replace(&mut self, text: String, by: &str, raw_bytes: u64) {
        let so_far = raw_bytes.saturating_sub(self.text.len() as u64);
        let is_main = self.text.len().saturating_sub(text.len()) as u64 > so_far;
        self.filters.insert(if is_main { 0 } else { self.filters.len() }, by.to_owned());
        self.text = text;
    }
}

/// All of the output, and its length.
fn open<'a>(result: &ToolResult<'a>) -> Option<(Box<dyn BufRead + 'a>, u64)> {
    // Opening a named pipe could block for ever.
    let file = result.output_path.filter(|path| path.is_file()).and_then(|it| File::open(it).ok());
    let Some(file) = file else {
        let text = result.output.filter(|text| !text.is_empty())?;
        return Some((Box::new(text.as_bytes()), text.len() as u64));
    };
    let bytes = file.metadata().ok()?.len();
    Some((Box::new(BufReader::new(file)), bytes))
}
