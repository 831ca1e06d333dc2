//! The structure of a view: where its blocks begin and end.
//!
//! Filters put these marks on lines, and the renderer carries them into its text. Fitting reads
//! them to know which headings a line stands under, and which lines matter most.

/// How much a heading owns. It ends every open block of its own level or a later one.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Level {
    /// Says how to read all that follows, such as the folder that every path is in.
    Legend,
    /// A source of output, such as a service or a CI job.
    Section,
    /// A step of a CI job.
    Step,
    /// What a filter has moved off each line, such as a file's name or a date.
    Shared,
    /// `=== title ===`.
    Banner,
    /// `--- title ---`.
    Subbanner,
    Commit,
    File,
    /// The `+++` line of a diff.
    NewFile,
    /// A failed test, or a hunk of a diff.
    Item,
    /// A heading inside a failed test.
    Part,
    /// A table's header, or a line that is underlined or ends in a colon.
    Title,
    /// The first line after a blank line or a rule.
    Paragraph,
    /// A short line above a run of lines that look alike.
    Label,
    Diagnostic,
    /// A JSON array or object. These nest, so one does not end another.
    Bracket,
}

/// What starts at a point in a view's text.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Mark {
    Heading(Level),
    /// Ends the open blocks of this level and later ones.
    End(Level),
    /// Ends the innermost [`Level::Bracket`].
    CloseBracket,
    /// A failed test's report. Equal causes have one error and place; a family's errors are alike.
    Failure {
        cause: u64,
        family: u64,
    },
    /// A compiler's or linter's message.
    Diagnostic,
    /// A line without which its failure or diagnostic says nothing: the error or its place.
    Essential,
    /// A file's text, in which the word "error" reports nothing.
    Quoted,
    /// Where the note for this group of [folded failures](crate::causes) goes.
    Folded(usize),
}

impl Mark {
    /// Whether it belongs to what came before, and so holds even if its own line is removed.
    pub fn closes(self) -> bool {
        matches!(self, Self::End(_) | Self::Folded(_))
    }
}

/// A piece's view before it is fitted to the cap.
#[derive(Default)]
pub(crate) struct Draft {
    pub text: Vec<u8>,
    /// In order, each with its offset in the text.
    pub marks: Vec<(usize, Mark)>,
}

impl Draft {
    /// Marks the text that is written next.
    pub fn mark(&mut self, mark: Mark) {
        self.marks.push((self.text.len(), mark));
    }

    pub fn append(&mut self, mut other: Self) {
        if self.text.is_empty() && self.marks.is_empty() {
            *self = other;
        } else {
            let start = self.text.len();
            self.marks.extend(other.marks.iter().map(|&(at, mark)| (start + at, mark)));
            self.text.append(&mut other.text);
        }
    }
}

/// What a line of a failure's report is.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Part {
    /// It says what went wrong. Two failures have one cause only if all such lines agree.
    Message,
    /// A call in the trace.
    Frame,
    /// It may differ between tests that fail for one reason, as their source does.
    Detail,
}

/// How a runner writes a failure.
pub(crate) struct Format {
    pub part: fn(&str) -> Part,
    pub order: Order,
}

/// The order of a report's parts.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Order {
    /// The test's name, the error, and then the trace from its innermost frame.
    ErrorFirst,
    /// As in Python: the name, the trace down to its innermost frame, and then the error.
    ErrorLast,
    /// As in Rust: the name, what the test printed, the error's place, and then the error.
    PlaceFirst,
    /// The error and its trace, and only then the name.
    NameLast,
}

/// The start of a failed test's report.
#[derive(Clone, Copy)]
pub(crate) struct Report<'a> {
    pub name: &'a str,
    pub format: &'static Format,
    /// It is in a summary that prints earlier reports again.
    pub is_restated: bool,
}
