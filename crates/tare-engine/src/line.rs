//! A line of output, and what a filter can say about it.

use std::cell::Cell;
use std::fmt::{Display, Write};

use bumpalo::Bump;

use crate::block::{Mark, Report};

/// What a cut removed, in the words of its note.
#[derive(Debug, PartialEq, Eq)]
pub struct Reason {
    pub(crate) one: &'static str,
    pub(crate) many: &'static str,
    pub(crate) note: Note,
}

/// Where the note for a cut stands.
#[derive(Debug, PartialEq, Eq)]
pub(crate) enum Note {
    InPlace,
    Gathered,
    /// Whoever made the cut writes the note.
    Apart,
}

impl Reason {
    /// Each stretch that is cut gets its own note, where it stood.
    pub const fn in_place(one: &'static str, many: &'static str) -> Self {
        Self { one, many, note: Note::InPlace }
    }

    /// All such cuts share one note, at the first of them. For items whose place tells nothing.
    pub const fn gathered(one: &'static str, many: &'static str) -> Self {
        Self { one, many, note: Note::Gathered }
    }

    pub(crate) const fn noted_apart(one: &'static str, many: &'static str) -> Self {
        Self { one, many, note: Note::Apart }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Fate<'a> {
    /// No filter has decided it, so it is shown.
    Open,
    Kept,
    /// Not text: shown as the bytes that it was.
    Opaque(&'a [u8]),
    Noise,
    Merged,
    Repeated(usize),
    /// `left` is what remains of the line, if anything.
    Cut {
        reason: &'static Reason,
        items: u32,
        left: Option<&'a str>,
    },
}

/// The memory that holds the lines of one piece, and which filter is marking them.
#[derive(Default)]
pub(crate) struct LineArena {
    pub bump: Bump,
    /// The number of the filter that is at work. Cleaning is 0.
    pub author: Cell<usize>,
}

impl LineArena {
    pub fn for_lines(count: usize) -> Self {
        Self { bump: Bump::with_capacity(count * size_of::<LineState>()), author: Cell::new(0) }
    }
}

pub(crate) struct LineState<'a> {
    /// The text after cleaning, before any filter.
    pub original: &'a str,
    pub ending: &'static str,
    pub text: Cell<&'a str>,
    pub section: Cell<Option<&'a str>>,
    pub heading: Cell<Option<&'a str>>,
    /// A user's filter's name, and what it says in place of the lines that it cut.
    pub remark: Cell<Option<&'a (&'a str, &'a str)>>,
    /// The latest thing that a filter has said of its place in the view's structure.
    structure: Cell<Option<&'a Link<'a>>>,
    pub fate: Cell<Fate<'a>>,
    /// The filter that last changed it.
    pub author: Cell<usize>,
    arena: &'a LineArena,
}

/// Few lines have any structure, so it is a list that costs the others one pointer.
struct Link<'a> {
    structure: Structure<'a>,
    earlier: Option<&'a Link<'a>>,
}

#[derive(Clone, Copy)]
enum Structure<'a> {
    /// With its offset in the line's text.
    Mark(usize, Mark),
    Report(Report<'a>),
    /// The line only lists a failed test, by its file and name.
    Mention(&'a str, &'a str),
    Legend(&'a str),
}

/// One line of cleaned output, without its line ending.
///
/// A line starts open, and is shown unless a filter says otherwise. Every method that decides its
/// fate also hides it from later filters. Within one filter, the last call wins.
#[derive(Clone, Copy)]
pub struct Line<'a>(pub(crate) &'a LineState<'a>);

impl<'a> Line<'a> {
    pub(crate) fn new(
        arena: &'a LineArena,
        text: &'a str,
        ending: &'static str,
        fate: Fate<'a>,
    ) -> Self {
        Self(arena.bump.alloc(LineState {
            original: text,
            ending,
            text: Cell::new(text),
            section: Cell::new(None),
            heading: Cell::new(None),
            remark: Cell::new(None),
            structure: Cell::new(None),
            fate: Cell::new(fate),
            author: Cell::new(0),
            arena,
        }))
    }

    /// The text as it stands now.
    pub fn text(self) -> &'a str {
        self.0.text.get()
    }

    /// Whether it holds nothing but white space.
    pub fn is_blank(self) -> bool {
        self.text().trim_ascii().is_empty()
    }

    /// The number of leading spaces and tabs.
    pub fn indent(self) -> usize {
        self.text().len() - self.text().trim_ascii_start().len()
    }

    /// Whether its fate is still undecided.
    pub fn is_open(self) -> bool {
        matches!(self.fate(), Fate::Open)
    }

    /// Shows it as it stands, and protects it from later filters.
    pub fn keep(self) {
        self.0.fate.set(Fate::Kept);
    }

    /// Drops it without a trace, because it tells the model nothing.
    pub fn noise(self) {
        self.decide(Fate::Noise);
    }

    /// Shows `text`, which gives the same facts more cheaply. It may hold several lines.
    pub fn reshape(self, text: impl Display) {
        self.edit(text);
        self.keep();
    }

    /// Like [`reshape`](Self::reshape), but leaves the line open: for taking off a prefix that
    /// hides another tool's format.
    pub fn edit(self, text: impl Display) {
        self.0.text.set(self.store(text));
        self.record_author();
    }

    /// Drops it because a reshaped line now gives its facts.
    pub fn merged(self) {
        self.decide(Fate::Merged);
    }

    /// Shows it once, marked as standing for `times` equal lines. Mark the others as merged.
    pub fn repeated(self, times: usize) {
        self.decide(Fate::Repeated(times));
    }

    /// Puts `heading` before this line, or before the next one that is shown. A heading with
    /// nothing shown under it is left out. The line stays open.
    pub fn head_with(self, heading: impl Display) {
        let heading = match self.0.heading.get() {
            Some(outer) => self.store(format_args!("{outer}\n{heading}")),
            None => self.store(heading),
        };
        self.0.heading.set(Some(heading));
    }

    /// Like [`head_with`](Self::head_with), for a heading that later ones do not end, because it
    /// says how to read all that follows.
    pub(crate) fn explain_with(self, legend: impl Display) {
        self.add(Structure::Legend(self.store(legend)));
    }

    /// Like [`head_with`](Self::head_with), for where output from another source begins, such as
    /// the next job in a log. Later filters never see lines from both sides of it together.
    pub fn begin_section(self, heading: impl Display) {
        let heading = match self.0.section.get() {
            Some(outer) => self.store(format_args!("{outer} {heading}")),
            None => self.store(heading),
        };
        self.0.section.set(Some(heading));
    }

    /// Removes it and leaves a note, where it counts as one item.
    ///
    /// A cut is undone if its note would cost more than it saves, or if the original cannot be
    /// recalled. The view must still make sense then.
    pub fn cut(self, reason: &'static Reason) {
        self.cut_items(reason, 1);
    }

    /// Like [`cut`](Self::cut), for a line that holds several items, or continues one (0).
    pub fn cut_items(self, reason: &'static Reason, items: usize) {
        self.decide(Fate::Cut { reason, items: saturate(items), left: None });
    }

    /// Cuts `items` out of the line, and shows `left` in its place, followed by a note.
    pub fn shorten(self, left: impl Display, reason: &'static Reason, items: usize) {
        let left = Some(self.store(left));
        self.decide(Fate::Cut { reason, items: saturate(items), left });
    }

    /// Turns another filter's removal into a cut, which stays that filter's work.
    pub(crate) fn cut_instead(self, reason: &'static Reason) {
        self.0.fate.set(Fate::Cut { reason, items: 1, left: None });
    }

    pub(crate) fn has_heading(self) -> bool {
        self.0.heading.get().is_some()
    }

    /// Says what starts at this line. It stays open.
    pub(crate) fn mark(self, mark: Mark) {
        self.mark_at(0, mark);
    }

    /// Like [`mark`](Self::mark), for a point inside the text that it shows.
    pub(crate) fn mark_at(self, offset: usize, mark: Mark) {
        self.add(Structure::Mark(offset, mark));
    }

    pub(crate) fn mark_after(self, mark: Mark) {
        self.mark_at(usize::MAX, mark);
    }

    pub(crate) fn begin_report(self, report: Report<'a>) {
        self.add(Structure::Report(report));
    }

    /// Says that it only lists a failed test, and so can go once a note names that test.
    pub(crate) fn mentions(self, path: &'a str, name: impl Display) {
        self.add(Structure::Mention(path, self.store(name)));
    }

    pub(crate) fn has_structure(self) -> bool {
        self.0.structure.get().is_some()
    }

    /// The latest comes first.
    pub(crate) fn marks(self) -> impl Iterator<Item = (usize, Mark)> {
        self.structure().filter_map(|it| {
            if let Structure::Mark(at, mark) = it { Some((at, mark)) } else { None }
        })
    }

    pub(crate) fn report(self) -> Option<Report<'a>> {
        self.structure()
            .find_map(|it| if let Structure::Report(report) = it { Some(report) } else { None })
    }

    pub(crate) fn mention(self) -> Option<(&'a str, &'a str)> {
        self.structure().find_map(|it| {
            if let Structure::Mention(path, name) = it { Some((path, name)) } else { None }
        })
    }

    pub(crate) fn legend(self) -> Option<&'a str> {
        self.structure()
            .find_map(|it| if let Structure::Legend(text) = it { Some(text) } else { None })
    }

    /// Undoes a cut. Marks inside what was left of the line no longer apply.
    pub(crate) fn uncut(self) {
        if matches!(self.fate(), Fate::Cut { left: Some(_), .. }) {
            self.0.structure.set(None);
        }
        self.keep();
    }

    /// Undoes all that filters did to it.
    pub(crate) fn restore(self) {
        if self.is_edited() {
            self.0.structure.set(None);
        }
        self.0.text.set(self.0.original);
        self.uncut();
    }

    /// Shows `message` as a note in `filter`'s name, if this line's cut stands.
    pub(crate) fn remark(self, filter: &str, message: &str) {
        self.0.remark.set(Some(self.0.arena.bump.alloc((self.store(filter), self.store(message)))));
    }

    pub(crate) fn fate(self) -> Fate<'a> {
        self.0.fate.get()
    }

    pub(crate) fn is_edited(self) -> bool {
        !std::ptr::eq(self.text(), self.0.original) && self.text() != self.0.original
    }

    pub(crate) fn is_removed(self) -> bool {
        matches!(self.fate(), Fate::Noise | Fate::Merged | Fate::Cut { left: None, .. })
    }

    fn add(self, structure: Structure<'a>) {
        let link = Link { structure, earlier: self.0.structure.get() };
        self.0.structure.set(Some(self.0.arena.bump.alloc(link)));
    }

    fn structure(self) -> impl Iterator<Item = Structure<'a>> {
        std::iter::successors(self.0.structure.get(), |link| link.earlier)
            .map(|link| link.structure)
    }

    fn decide(self, fate: Fate<'a>) {
        self.0.fate.set(fate);
        self.record_author();
    }

    fn record_author(self) {
        self.0.author.set(self.0.arena.author.get());
    }

    fn store(self, text: impl Display) -> &'a str {
        let mut stored = bumpalo::collections::String::new_in(&self.0.arena.bump);
        write!(stored, "{text}").expect("writing to a string cannot fail");
        stored.into_bump_str()
    }
}

fn saturate(items: usize) -> u32 {
    items.try_into().unwrap_or(u32::MAX)
}

/// Cuts `lines` as one item, such as a test with its log or a frame with its source.
pub(crate) fn cut_as_one(lines: &[Line], reason: &'static Reason) {
    for (index, line) in lines.iter().enumerate() {
        line.cut_items(reason, usize::from(index == 0));
    }
}

/// Calls `visit` with each stretch of open lines that will stand together in the view.
///
/// Removed lines are skipped, and a stretch ends at a section or a decided line that is shown.
/// Filters are called this way; use it too when one filter applies a second shape to what the first has left.
pub(crate) fn for_open_runs<'a>(lines: &[Line<'a>], mut visit: impl FnMut(&[Line<'a>])) {
    let mut run = Vec::with_capacity(lines.len());
    let mut rest = lines;
    while let Some(first) = rest.first() {
        run.clear();
        run.extend(first.is_open().then_some(*first));
        let mut length = 1;
        for &line in &rest[1..] {
            if line.0.section.get().is_some() {
                break;
            } else if line.is_open() {
                run.push(line);
            } else if !line.is_removed() && !run.is_empty() {
                break;
            }
            length += 1;
        }
        rest = &rest[length..];
        if !run.is_empty() {
            visit(&run);
        }
    }
}
