//! A text as rows, each with the line number that its tool put before it.

use std::borrow::Cow;
use std::hash::BuildHasher;
use std::num::NonZeroU32;
use std::ops::Range;
use std::sync::OnceLock;

use memchr::memchr_iter;
use rustc_hash::FxBuildHasher;

use crate::render::NOTE_START;

/// A shorter line, such as a closing brace, is everywhere and marks no place.
const LEAST_TELLING_BYTES: usize = 6;

/// How a tool numbers the lines that it prints.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Numbering {
    /// One file's lines: `12<tab>text`, `12→text` or `12: text`.
    File,
    /// `12:text` for a match and `12-text` for its context, from any number of files.
    Search,
}

#[derive(Clone, Copy)]
pub(super) struct ListedLine {
    start: usize,
    /// Where the text after the number starts.
    body: usize,
    end: usize,
    pub number: Option<u32>,
    /// A search marked it as a match, which is a fact beside its text.
    pub is_match: bool,
    /// Of the text after the number. None for a line that marks no place.
    pub hash: Option<NonZeroU32>,
}

/// Keeps what a conversation works out about one text, for the next that holds the same text.
#[derive(Default)]
pub struct Digest(OnceLock<(Option<Numbering>, Vec<ListedLine>)>);

pub(super) struct Listing<'a> {
    text: Cow<'a, str>,
    pub rows: Cow<'a, [ListedLine]>,
}

impl<'a> Listing<'a> {
    pub fn new(text: Cow<'a, str>, numbering: Option<Numbering>) -> Self {
        let bytes = text.as_bytes();
        let unfinished = bytes.last().is_some_and(|&byte| byte != b'\n').then_some(bytes.len());
        let mut start = 0;
        let mut rows = Vec::with_capacity(memchr_iter(b'\n', bytes).count() + 1);
        for end in memchr_iter(b'\n', bytes).chain(unfinished) {
            let plain =
                ListedLine { start, body: start, end, number: None, is_match: false, hash: None };
            let row = numbering.and_then(|it| numbered(bytes, plain, it)).unwrap_or(plain);
            rows.push(ListedLine { hash: hash(&bytes[row.body..end]), ..row });
            start = end + 1;
        }
        let mut listing = Self { text, rows: rows.into() };
        if numbering == Some(Numbering::File) && listing.is_sparse() {
            listing.count_on();
        }
        listing
    }

    /// Like `new`, with the rows in `digest` if they were found by the same numbering.
    pub fn digested(text: Cow<'a, str>, numbering: Option<Numbering>, digest: &'a Digest) -> Self {
        let rows = || Listing::new(Cow::Borrowed(&text), numbering).rows.into_owned();
        match digest.0.get_or_init(|| (numbering, rows())) {
            (known, rows) if *known == numbering => Self { text, rows: rows.into() },
            _ => Self::new(text, numbering),
        }
    }

    /// The line without its number and its line feed.
    pub fn body(&self, row: usize) -> &[u8] {
        &self.text.as_bytes()[self.rows[row].body..self.rows[row].end]
    }

    /// The line as it stands, without its line feed.
    pub fn line(&self, row: usize) -> &[u8] {
        &self.text.as_bytes()[self.rows[row].start..self.rows[row].end]
    }

    pub fn span(&self, rows: Range<usize>) -> &str {
        let start = |row: usize| self.rows.get(row).map_or(self.text.len(), |row| row.start);
        self.text.get(start(rows.start)..start(rows.end)).unwrap_or_default()
    }

    pub fn is_note(&self, row: usize) -> bool {
        self.line(row).starts_with(NOTE_START.as_bytes())
    }

    /// What to put before a row whose number is known only by counting.
    pub fn missing_number(&self, row: usize) -> Option<String> {
        let number = self.rows.get(row).filter(|row| row.body == row.start)?.number?;
        let model = self.rows.iter().find(|row| row.body > row.start)?;
        let prefix = self.text.get(model.start..model.body)?;
        let separator = prefix.trim_start_matches(' ').trim_start_matches(|c: char| c.is_numeric());
        Some(format!("{number}{separator}"))
    }

    /// Whether bare lines fill the gap between two numbers exactly, as they do when only every
    /// tenth line keeps its number.
    fn is_sparse(&self) -> bool {
        let numbered = self.rows.iter().enumerate();
        let mut numbered = numbered.filter_map(|(at, row)| Some((at, row.number? as usize)));
        let Some(mut last) = numbered.next() else { return false };
        numbered.any(|(at, number)| {
            let (last_at, last_number) = std::mem::replace(&mut last, (at, number));
            at > last_at + 1 && number % 10 == 0 && last_number + (at - last_at) == number
        })
    }

    fn count_on(&mut self) {
        for at in 1..self.rows.len() {
            if self.rows[at].number.is_none() && !self.is_note(at) {
                let next = self.rows[at - 1].number.map(|number| number + 1);
                self.rows.to_mut()[at].number = next.filter(|number| number % 10 != 0);
            }
        }
        // A last line that is blank has lost the tab after its number to trimming.
        let last = self.rows.len() - 1;
        if self.rows[last].number.is_some_and(|it| self.line(last) == it.to_string().as_bytes()) {
            self.rows.to_mut()[last].number = None;
        }
    }
}

fn numbered(text: &[u8], row: ListedLine, numbering: Numbering) -> Option<ListedLine> {
    let line = &text[row.start..row.end];
    let line = &line[line.iter().take_while(|&&byte| byte == b' ').count()..];
    let (digits, rest) = line.split_at(line.iter().take_while(|b| b.is_ascii_digit()).count());
    let body = match (numbering, rest) {
        _ if !(1..=9).contains(&digits.len()) => return None,
        (Numbering::File, [b'\t', body @ ..] | [b':', b' ', body @ ..]) => body,
        (Numbering::File, _) => rest.strip_prefix("→".as_bytes())?,
        (Numbering::Search, [b':' | b'-', body @ ..]) => body,
        (Numbering::Search, _) => return None,
    };
    Some(ListedLine {
        body: row.end - body.len(),
        number: Some(digits.iter().fold(0, |number, digit| number * 10 + u32::from(digit - b'0'))),
        is_match: numbering == Numbering::Search && rest.starts_with(b":"),
        ..row
    })
}

fn hash(body: &[u8]) -> Option<NonZeroU32> {
    let body = body.trim_ascii();
    let hash = || NonZeroU32::new(FxBuildHasher.hash_one(body) as u32).unwrap_or(NonZeroU32::MIN);
    (body.len() >= LEAST_TELLING_BYTES).then(hash)
}
