//! A finished result, which is shrunk in one step.

use std::fs::File;
use std::io::{BufRead, BufReader};

use tare_agents::hook::{Shrunk, ToolResult};
use tare_engine::{Call, CallId, CallKind, Candidate, EarlierText, Engine, Settings};
use tare_store::Way;

use crate::core::Core;
use crate::policy::Subject;
use crate::record::Record;

/// What the ledger calls the notes that point back.
const REFERENCES: &str = "references";

/// A view that is not yet saved or counted.
pub(crate) struct Draft {
    pub text: String,
    pub filters: Vec<String>,
    /// The tags of the earlier texts that its notes point to.
    pub targets: Vec<u128>,
    pub has_cuts: bool,
}

/// What a draft is made from, beside the output.
pub(crate) struct Job<'a> {
    pub call: &'a Call,
    pub exit_code: Option<i32>,
    pub cap: usize,
    /// `None` if the original will not be saved.
    pub handle: Option<String>,
    /// What the result may point back to, and its own call there.
    pub earlier: Option<(&'a EarlierText<'a>, CallId)>,
}

impl Core {
    /// What the model is to read in place of `result`, if that is smaller.
    pub fn shrink(&self, result: ToolResult) -> Option<Shrunk> {
        let call = &tare_agents::call(self.agent, result.tool, result.input)?;
        if self.policy.exemption(Subject::Result(call)).is_some() {
            return None;
        }
        let ((output, bytes), exit_code) = (open(&result)?, result.exit_code);
        let mut record = Record::begin(self, &call.command.text, Way::Hook, 1);
        let cap = self.view_cap(bytes, exit_code);
        let job = Job { call, exit_code, cap, handle: record.handle(), earlier: None };
        let draft = self.draft(job, output, |bytes| record.add_raw(0, bytes));
        let is_carried = |draft: &Draft| result.can_carry.is_none_or(|test| test(&draft.text));
        let Some(Draft { text, filters, has_cuts, .. }) = draft.filter(is_carried) else {
            record.finish_unchanged(exit_code, call.kind != CallKind::File);
            return None;
        };
        record.add_view(text.as_bytes());
        let entry = record.entry(filters, exit_code);
        if !record.finish(&entry) && has_cuts {
            return Self { store: None, ..self.clone() }.shrink(result);
        }
        let saved_tokens = entry.baseline.tokens.saturating_sub(entry.shown.tokens);
        Some(Shrunk { output: text, saved_tokens })
    }

    /// Filters all of `output`, which `keep` is given as it is read. `None` if it is best left.
    pub(crate) fn draft(
        &self,
        job: Job,
        mut output: impl BufRead,
        mut keep: impl FnMut(&[u8]),
    ) -> Option<Draft> {
        let Job { call, exit_code, cap, handle, earlier } = job;
        let (tool, lossless) = (call.tool.clone(), self.settings.lossless || handle.is_none());
        let settings = Settings { tool, lossless, cap, ..self.settings.clone() };
        let mut engine = Engine::new(&call.command, handle.as_deref().unwrap_or(""), &settings);
        let (mut text, mut raw_bytes, mut is_mid_line) = (Vec::new(), 0, false);
        while let bytes @ [.., last] = output.fill_buf().ok()? {
            let count = bytes.len();
            (raw_bytes, is_mid_line) = (raw_bytes + count, *last != b'\n');
            keep(bytes);
            engine.feed(bytes);
            text.append(&mut engine.release_full());
            text.truncate(self.settings.cap.saturating_add(1));
            output.consume(count);
        }
        // Agents trim the last line break, without which that line would look unfinished.
        engine.feed(if is_mid_line { b"\n" } else { b"" });
        let view = engine.finish(exit_code);
        text.extend(view.text);
        let text = String::from_utf8_lossy(&text).into_owned();
        let (filters, has_cuts) = (view.report.filters, view.report.has_cuts);
        let mut draft = Draft { text, filters, targets: Vec::new(), has_cuts };

        if let (Some((earlier, id)), Some(handle)) = (earlier, &handle)
            && call.kind != CallKind::Prose
            && let candidate = (Candidate { id, call, view: &draft.text, exit_code, handle })
            && let Some(referring) = earlier.refer_back(candidate, &settings)
        {
            let by_filters = raw_bytes.saturating_sub(draft.text.len());
            let is_main = draft.text.len() - referring.text.len() > by_filters;
            let place = if is_main { 0 } else { draft.filters.len() };
            draft.filters.insert(place, REFERENCES.to_owned());
            (draft.text, draft.targets, draft.has_cuts) = (referring.text, referring.targets, true);
        }
        // A view past the cap, such as a long file's text, is for the agent to cut in its own way.
        let fits = draft.text.len() <= self.settings.cap;
        if is_mid_line && draft.text.ends_with('\n') {
            draft.text.pop();
        }
        (fits && !draft.filters.is_empty()).then_some(draft)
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
