//! Writes a run of diagnostics under their files or under their messages, whichever is shorter.

use rustc_hash::{FxHashMap, FxHashSet};

use super::details::Detail;
use super::{Diagnostic, Head};
use crate::block::{Level, Mark};

/// Diagnostics that say the same thing. Never empty.
type Alike<'d, 'a> = Vec<&'d Diagnostic<'a>>;

pub(super) fn shortest<'a>(run: &[Diagnostic<'a>]) -> Page<'a> {
    let page = by_file(run);
    let has_other_files = run.iter().any(|diagnostic| diagnostic.head.path != run[0].head.path);
    // Readers expect the tool's order, so another must clearly pay.
    let pays = |other: &Page| other.text.len() * 5 < page.text.len() * 4;
    has_other_files.then(|| by_message(run)).filter(pays).unwrap_or(page)
}

fn by_file<'a>(run: &[Diagnostic<'a>]) -> Page<'a> {
    let mut page = Page::default();
    for file in run.chunk_by(|a, b| a.head.path == b.head.path) {
        let groups = gather(file);
        // After a note about another file, a bare line number would be ambiguous.
        for section in groups.split_inclusive(|alike| points_elsewhere(alike[0])) {
            let is_headed = section.len() > 1;
            page.mark(Mark::End(Level::Title));
            page.mark(if is_headed { Mark::Heading(Level::Title) } else { Mark::Diagnostic });
            page.push(&[file[0].head.path, if is_headed { ":\n" } else { ":" }]);
            for alike in section {
                if is_headed {
                    page.mark(Mark::Diagnostic);
                }
                page.push(&[&places(alike), ": ", alike[0].head.message, "\n"]);
                page.push_details(alike, true);
            }
        }
    }
    page
}

fn by_message<'a>(run: &[Diagnostic<'a>]) -> Page<'a> {
    let mut page = Page::default();
    for alike in gather(run) {
        let Head { path, message, .. } = alike[0].head;
        page.mark(Mark::Diagnostic);
        if alike.iter().all(|diagnostic| diagnostic.head.path == path) {
            page.push(&[path, ":", &places(&alike), ": ", message, "\n"]);
            page.push_details(&alike, true);
            continue;
        }
        page.push(&[message, "\n"]);
        for (index, file) in alike.chunk_by(|a, b| a.head.path == b.head.path).enumerate() {
            if index == 0 {
                page.mark(Mark::Essential);
            }
            page.push(&[" ", file[0].head.path, ":", &places(file), "\n"]);
            page.push_details(file, index == 0);
        }
    }
    page
}

/// Joins each diagnostic to an earlier one that has the same message, labels and notes.
fn gather<'d, 'a>(diagnostics: &'d [Diagnostic<'a>]) -> Vec<Alike<'d, 'a>> {
    let mut groups: Vec<Alike> = Vec::new();
    let mut known = FxHashMap::default();
    for diagnostic in diagnostics {
        let words: Vec<_> = diagnostic.details.iter().filter(|detail| !is_code(detail)).collect();
        let index = *known.entry((diagnostic.head.message, words)).or_insert(groups.len());
        match groups.get_mut(index) {
            Some(alike) => alike.push(diagnostic),
            None => groups.push(vec![diagnostic]),
        }
    }
    groups
}

fn is_code(detail: &Detail) -> bool {
    matches!(detail, Detail::Source { .. } | Detail::Quoted(_))
}

fn points_elsewhere(diagnostic: &Diagnostic) -> bool {
    let is_elsewhere = |other: &Head| other.path != diagnostic.head.path;
    diagnostic
        .details
        .iter()
        .any(|detail| matches!(detail, Detail::Related(at) if is_elsewhere(at)))
}

fn places(alike: &[&Diagnostic]) -> String {
    let mut places: Vec<_> = alike.iter().map(|one| one.head.place.replace(',', ":")).collect();
    places.dedup();
    places.join(", ")
}

#[derive(Default)]
pub(super) struct Page<'a> {
    pub text: String,
    pub marks: Vec<(usize, Mark)>,
    last_code: Option<Detail<'a>>,
    help_texts: FxHashSet<&'a str>,
}

impl<'a> Page<'a> {
    fn mark(&mut self, mark: Mark) {
        self.marks.push((self.text.len(), mark));
    }

    fn push(&mut self, parts: &[&str]) {
        self.text.extend(parts.iter().copied());
    }

    /// Only the first of `alike` gives its words, if any does; the others add their code.
    fn push_details(&mut self, alike: &[&Diagnostic<'a>], with_words: bool) {
        for (index, diagnostic) in alike.iter().enumerate() {
            let is_first = with_words && index == 0;
            let implied_path = (!points_elsewhere(diagnostic)).then_some(diagnostic.head.path);
            for (at, &detail) in diagnostic.details.iter().enumerate() {
                let is_last = at + 1 == diagnostic.details.len();
                if is_code(&detail) || (is_first && !(is_last && self.has_said(detail))) {
                    self.push_detail(detail, implied_path);
                }
            }
        }
    }

    /// Whether a help text, which is general advice, was given under another message.
    fn has_said(&mut self, detail: Detail<'a>) -> bool {
        matches!(detail, Detail::Prose(text) if text.starts_with("help: ") && !self.help_texts.insert(text))
    }

    fn push_detail(&mut self, detail: Detail<'a>, implied_path: Option<&str>) {
        if is_code(&detail) && self.last_code.replace(detail) == Some(detail) {
            return;
        }
        match detail {
            Detail::Source { number, sign, code } => {
                self.push(&[number, " ", sign.encode_utf8(&mut [0; 4]), " ", code]);
            }
            Detail::Quoted(text) | Detail::Prose(text) => self.push(&[text]),
            Detail::Label(label) => self.push(&["^ ", label]),
            Detail::Related(Head { path, place, message }) => {
                if implied_path != Some(path) {
                    self.push(&[path, ":"]);
                }
                self.push(&[place, if message.is_empty() { ":" } else { ": " }, message]);
            }
        }
        self.text.push('\n');
    }
}
