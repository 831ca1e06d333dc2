//! Reads what stands under a diagnostic's head: source, marks, labels, notes and suggestions.

use super::Head;
use crate::line::Line;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Detail<'a> {
    /// A numbered line of code. `sign` is `|`, or in a suggestion `+`, `-` or `~` (replaced).
    Source { number: &'a str, sign: char, code: &'a str },
    /// Code, or the marks under it, from a tool that draws no gutter.
    Quoted(&'a str),
    /// What the tool wrote beside its marks.
    Label(&'a str),
    /// A note, a help text or the rest of the message.
    Prose(&'a str),
    /// A note that has a location of its own.
    Related(Head<'a>),
}

/// A line with a gutter, such as `12 | code` or `   | ^^^ label`.
struct GutterLine<'a> {
    number: &'a str,
    sign: char,
    body: &'a str,
}

impl<'a> GutterLine<'a> {
    fn read(text: &'a str) -> Option<Self> {
        let text = text.trim_ascii_start();
        let (number, rest) = text.split_at(text.bytes().take_while(u8::is_ascii_digit).count());
        let rest =
            if number.is_empty() { rest } else { rest.strip_prefix(' ')?.trim_ascii_start() };
        let sign = rest.chars().next()?;
        let is_gutter = sign == '|' || (!number.is_empty() && "+-~".contains(sign));
        let body = rest.get(1..).filter(|_| is_gutter)?;
        let body = if body.is_empty() { body } else { body.strip_prefix(' ')? };
        Some(Self { number, sign, body })
    }

    fn is_marks(&self) -> bool {
        self.number.is_empty() && self.body.contains(['^', '-', '~', '_'])
    }

    /// The words after the marks and the lines that lead to them.
    fn label(&self) -> &'a str {
        let is_drawn = |word: &str| word.bytes().all(|byte| b" |^~-_+/".contains(&byte));
        let drawn = self.body.split_inclusive(' ').take_while(|word| is_drawn(word));
        self.body.get(drawn.map(str::len).sum()..).unwrap_or_default().trim_ascii_end()
    }
}

/// The details that `lines` start with, and how many lines they take.
pub(super) fn read<'a>(lines: &[Line<'a>], head: Head<'a>) -> (Vec<Detail<'a>>, usize) {
    let mut reader = Reader { head, details: Vec::new(), is_suggesting: false, is_framed: false };
    let mut length = 0;
    while let Some(taken) = reader.take(&lines[length..]) {
        length += taken;
    }
    if let [Detail::Source { code, .. } | Detail::Quoted(code), ref rest @ ..] = reader.details[..]
        && rest.iter().all(|detail| matches!(detail, Detail::Prose(_)))
        && is_spelled_out(head.message, code.trim_ascii())
    {
        reader.details.remove(0);
    }
    let has_gap = reader.is_framed && lines.get(length).is_some_and(|line| line.is_blank());
    (reader.details, length + usize::from(has_gap))
}

struct Reader<'a> {
    head: Head<'a>,
    details: Vec<Detail<'a>>,
    /// The rows show the code as it should be, so none of them is mere context.
    is_suggesting: bool,
    is_framed: bool,
}

impl<'a> Reader<'a> {
    /// Reads the next detail, and returns the number of its lines.
    fn take(&mut self, lines: &[Line<'a>]) -> Option<usize> {
        let line = lines.first()?;
        let text = line.text();
        let text_at = |index: usize| lines.get(index).map_or("", |line| line.text());
        if let Some(row) = GutterLine::read(text).filter(|_| !is_carets(text_at(1))) {
            self.take_row(&row, GutterLine::read(text_at(1)));
            return Some(1);
        }
        // tsc leaves a blank line above the source.
        let gap = usize::from(line.is_blank());
        if is_carets(text_at(gap + 1)) && Head::read(text_at(gap)).is_none() {
            self.take_quoted(text_at(gap), text_at(gap + 1));
            return Some(gap + 2);
        }
        let trimmed = text.trim_ascii();
        if trimmed.starts_with("--> ") || trimmed.starts_with("::: ") {
            self.take_location(trimmed);
        } else if self.is_framed && is_elision(trimmed) {
            if self.is_suggesting {
                self.details.push(Detail::Quoted(trimmed));
            }
        } else if self.is_framed
            && ["= ", "help: ", "note: "].iter().any(|s| trimmed.starts_with(s))
        {
            self.is_suggesting = trimmed.starts_with("help: ");
            self.details.push(Detail::Prose(trimmed.strip_prefix("= ").unwrap_or(trimmed)));
        } else if is_carets(text) || (line.indent() > 0 && !line.is_blank()) {
            self.details.push(Detail::Prose(text));
        } else {
            return None;
        }
        Some(1)
    }

    fn take_row(&mut self, row: &GutterLine<'a>, next: Option<GutterLine<'a>>) {
        self.is_framed = true;
        let GutterLine { number, mut sign, body: code } = *row;
        if number.is_empty() {
            let label = row.label();
            if !self.repeats_message(label) {
                self.details.push(Detail::Label(label));
            }
            return;
        }
        // Where the line to remove is the one shown above, its replacement says it all.
        if let [.., Detail::Source { number: removed, sign: '-', code: old }] = self.details[..] {
            let shown = Detail::Source { number, sign: '|', code: old };
            if sign == '+' && removed == number && self.details.first() == Some(&shown) {
                self.details.pop();
                sign = '~';
            }
        }
        let is_rewritten = |next: &GutterLine| {
            next.number.is_empty() && next.body.trim_ascii().starts_with(['+', '~'])
        };
        if self.is_suggesting && sign == '|' && next.as_ref().is_some_and(is_rewritten) {
            sign = '~';
        }
        let is_marked = next.is_some_and(|next| next.is_marks()) || code.starts_with("/ ");
        if is_marked || self.is_suggesting || sign != '|' || number == self.head.line_number() {
            self.details.push(Detail::Source { number, sign, code });
        }
    }

    /// A short label may be part of the message by chance, so it must be a whole word there.
    fn repeats_message(&self, label: &str) -> bool {
        let message = self.head.message;
        label.is_empty()
            || (label.contains(' ') && message.contains(label))
            || message.split(' ').any(|word| word.trim_matches(['‘', '’', '\'', '?']) == label)
    }

    fn take_quoted(&mut self, code: &'a str, carets: &'a str) {
        self.is_framed = true;
        self.details.push(Detail::Quoted(code));
        if !self.head.has_column() {
            self.details.push(Detail::Quoted(carets));
        }
    }

    fn take_location(&mut self, text: &'a str) {
        let location = text.get("--> ".len()..).unwrap_or_default();
        let note = match self.details.last() {
            Some(Detail::Prose(note)) if text.starts_with('-') => note,
            _ => "",
        };
        let Some(related) = Head::at(location, note) else {
            return self.details.push(Detail::Prose(text));
        };
        if !note.is_empty() {
            self.details.pop();
        }
        self.details.push(Detail::Related(related));
    }
}

/// Whether the source line adds nothing, as under "unused import: `std::fmt`".
fn is_spelled_out(message: &str, code: &str) -> bool {
    let mut quotes = message.split(['`', '\'', '‘', '’']).skip(1).step_by(2);
    message.contains("unused")
        && quotes.any(|quote| quote.len() * 2 >= code.len() && code.contains(quote))
}

fn is_carets(text: &str) -> bool {
    text.bytes().all(|byte| b" \t^~".contains(&byte)) && text.contains(['^', '~'])
}

/// What stands for the lines that a frame leaves out: `...`, or gcc's `......`.
fn is_elision(text: &str) -> bool {
    text.starts_with("...") && text.bytes().all(|byte| b". |".contains(&byte))
}
