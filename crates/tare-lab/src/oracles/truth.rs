//! Oracles of whether what the model reads is true.

use super::{Evidence, Fault, invention, owners};
use crate::mask::without_escapes;
use crate::text::excerpt;

pub fn nothing_invented(evidence: &Evidence) -> Option<Fault> {
    let (raw, view) = evidence.plain.as_ref()?;
    // A view may show an earlier frame of a line, or a part of a time that `raw` has masked.
    let source = format!("{raw}\n{}\n{}", without_escapes(&evidence.raw_text), evidence.case.line);
    invention::invented(raw, &source, view)
}

pub fn right_owner(evidence: &Evidence) -> Option<Fault> {
    let (raw, view) = evidence.plain.as_ref()?;
    owners::misplaced(raw, view)
}

pub fn exact_file_text(evidence: &Evidence) -> Option<Fault> {
    let file = evidence.case.expected.file_text.as_ref()?;
    let start = evidence.raw_text.find(file)?;
    let mut end = 0;
    let (index, line) = file.split_inclusive('\n').enumerate().find(|(_, line)| {
        end += line.len();
        !evidence.view.contains(file.split_at(end).0)
    })?;
    let above = evidence.raw_text.split_at(start).0.matches('\n').count();
    let detail = format!("the file's text is changed at its line {}, {}", index + 1, excerpt(line));
    Some(Fault::in_raw(above + index, detail))
}
