//! As much of a stored text as a page can show, in lines that a person can read.

use std::collections::VecDeque;
use std::sync::LazyLock;

use memchr::{memchr_iter, memrchr_iter};
use regex::Regex;
use serde::Serialize;
use tare_store::Piece;

/// How many lines are kept at each end.
const END_LINES: usize = 2_500;
const LINE_BYTES: usize = 2_000;
/// The longest text that is also kept whole.
const WHOLE_BYTES: usize = 4 << 20;

/// Escape sequences, and the characters that do not show or that reorder the text around them.
static CODE: LazyLock<Regex> = LazyLock::new(|| {
    let pattern = r"(?x) \x1b \[ [0-?]* [\x20-/]* [@-~] | \x1b \] [^\x07\x1b]* (?: \x07 | \x1b\\ )
        | \x1b [()] [0-~] | [\p{Cc}\p{Bidi_Control}\u{feff}--\t]";
    Regex::new(pattern).expect("the pattern is valid")
});

/// The two ends of a text.
pub struct Excerpt {
    /// Their numbers jump where the middle is left out.
    pub lines: Vec<Line>,
    /// The text itself, unless it is long or has lost its middle.
    pub whole: Option<Vec<u8>>,
}

#[derive(Debug, PartialEq, Serialize)]
pub struct Line {
    /// From 1, as `tare recall --lines` counts.
    pub number: u64,
    /// Text and spelled-out codes in turn, starting with text.
    parts: Vec<String>,
    /// How much of its end is left out.
    more_bytes: usize,
}

/// A line as it is being read.
#[derive(Default)]
struct RawLine {
    number: u64,
    start: Vec<u8>,
    length: usize,
}

impl Excerpt {
    pub fn read(
        pieces: impl Iterator<Item = tare_store::Result<Piece>>,
    ) -> tare_store::Result<Self> {
        let (mut head, mut tail) = (Vec::new(), VecDeque::<RawLine>::new());
        let mut whole = Some(Vec::new());
        for piece in pieces {
            let Piece::Kept { line: first_number, bytes } = piece? else {
                whole = None;
                continue;
            };
            whole = whole.filter(|whole| whole.len() + bytes.len() <= WHOLE_BYTES);
            if let Some(whole) = &mut whole {
                whole.extend(&bytes);
            }
            // With the head full, only a piece's last lines can stay.
            let start =
                memrchr_iter(b'\n', &bytes).nth(END_LINES).filter(|_| head.len() == END_LINES);
            let (skipped, bytes) = bytes.split_at(start.map_or(0, |newline| newline + 1));
            let first_number = first_number + memchr_iter(b'\n', skipped).count() as u64;
            for (number, text) in (first_number..).zip(bytes.split_inclusive(|&it| it == b'\n')) {
                let continued = tail.pop_back_if(|last| last.number == number);
                let mut line = continued.unwrap_or(RawLine { number, ..RawLine::default() });
                line.extend(text.strip_suffix(b"\n").unwrap_or(text));
                tail.push_back(line);
                if tail.len() > END_LINES {
                    let has_room = head.len() < END_LINES;
                    head.extend(tail.pop_front().filter(|_| has_room));
                }
            }
        }
        Ok(Self { lines: head.into_iter().chain(tail).map(Line::from).collect(), whole })
    }
}

impl RawLine {
    fn extend(&mut self, bytes: &[u8]) {
        self.start.extend(&bytes[..bytes.len().min(LINE_BYTES - self.start.len())]);
        self.length += bytes.len();
    }
}

impl From<RawLine> for Line {
    fn from(RawLine { number, mut start, length }: RawLine) -> Self {
        if length > start.len() {
            // Half a character is an artefact of the limit, not a fault in the output.
            let half = start.utf8_chunks().last().map_or(0, |chunk| chunk.invalid().len());
            start.truncate(start.len() - half);
        }
        let (mut parts, mut text) = (Vec::new(), String::new());
        for chunk in start.utf8_chunks() {
            let mut codes = CODE.find_iter(chunk.valid());
            for plain in CODE.split(chunk.valid()) {
                text.push_str(plain);
                if let Some(code) = codes.next() {
                    parts.extend([std::mem::take(&mut text), spell(code.as_str())]);
                }
            }
            if !chunk.invalid().is_empty() {
                let bytes = chunk.invalid().escape_ascii().to_string();
                parts.extend([std::mem::take(&mut text), bytes]);
            }
        }
        parts.push(text);
        Self { number, parts, more_bytes: length - start.len() }
    }
}

impl Line {
    /// What a line that was kept has on both sides. Long lines may differ only past the limit.
    pub fn likeness(&self) -> (String, usize) {
        (self.appearance(), self.more_bytes)
    }

    /// What a terminal would be left showing: the last frame, without its codes.
    fn appearance(&self) -> String {
        self.frames().next_back().unwrap_or_default()
    }

    /// Whether it was drawn over, as a progress bar is.
    pub fn is_redrawn(&self) -> bool {
        self.frames().nth(1).is_some()
    }

    fn frames(&self) -> impl DoubleEndedIterator<Item = String> {
        let mut frames = vec![String::new()];
        for (index, part) in self.parts.iter().enumerate() {
            match (index % 2, frames.last_mut()) {
                (0, Some(frame)) => frame.push_str(part),
                _ if matches!(part.as_str(), r"\r" | r"\e[1G") => frames.push(String::new()),
                _ => {}
            }
        }
        frames.into_iter().filter(|frame| !frame.is_empty())
    }
}

fn spell(code: &str) -> String {
    let spell = |character| match character {
        '\x1b' => r"\e".to_owned(),
        ' '..='~' => character.to_string(),
        '\0'..='\x7f' => (character as u8).escape_ascii().to_string(),
        _ => character.escape_unicode().to_string(),
    };
    code.chars().map(spell).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn kept(line: u64, bytes: impl Into<Vec<u8>>) -> Piece {
        Piece::Kept { line, bytes: bytes.into() }
    }

    fn read(pieces: impl IntoIterator<Item = Piece>) -> Excerpt {
        Excerpt::read(pieces.into_iter().map(Ok)).unwrap()
    }

    fn only_line(bytes: impl Into<Vec<u8>>) -> Line {
        read([kept(1, bytes)]).lines.remove(0)
    }

    #[test]
    fn codes_and_invalid_bytes_are_spelled_out_apart_from_text() {
        let line = only_line(*b"\x1b[31mred\x1b[0m\tcaf\xe9 \\xe9\0\xe2\x80\xae\r\n");
        let text: Vec<_> = line.parts.iter().step_by(2).collect();
        let codes: Vec<_> = line.parts.iter().skip(1).step_by(2).collect();
        assert_eq!(text, ["", "red", "\tcaf", r" \xe9", "", "", ""]);
        assert_eq!(codes, [r"\e[31m", r"\e[0m", r"\xe9", r"\x00", r"\u{202e}", r"\r"]);
    }

    #[test]
    fn a_line_appears_as_its_last_frame() {
        let line = only_line("10%\r60%\r\x1b[Kdone\r\n");
        assert_eq!((line.appearance().as_str(), line.is_redrawn()), ("done", true));
        assert!(!only_line("done\r\n").is_redrawn());
    }

    #[test]
    fn a_character_split_between_pieces_is_joined() {
        let excerpt = read([kept(1, *b"one\ncaf\xc3"), kept(2, *b"\xa9\n\nend")]);
        let lines: Vec<_> = excerpt.lines.iter().map(Line::appearance).collect();
        assert_eq!(lines, ["one", "café", "", "end"]);
        assert_eq!(excerpt.whole.unwrap(), "one\ncafé\n\nend".as_bytes());
    }

    #[test]
    fn a_long_line_ends_at_a_whole_character() {
        let line = only_line("€".repeat(1_000));
        assert_eq!((line.parts, line.more_bytes), (vec!["€".repeat(666)], 3 * 334));
    }

    #[test]
    fn a_long_text_keeps_both_ends() {
        for last in [12_001, 14_500, 14_501, 18_000] {
            let piece = |first: u64, last| {
                kept(first, String::from_iter((first..=last).map(|number| format!("{number}\n"))))
            };
            let lines = read([piece(1, 6_000), piece(6_001, 12_000), piece(12_001, last)]).lines;
            assert!(
                lines.iter().map(|line| line.number).eq((1..=2_500).chain(last - 2_499..=last))
            );
            assert!(lines.iter().all(|line| line.appearance() == line.number.to_string()));
        }
    }

    #[test]
    fn numbers_stay_true_after_a_middle_that_the_store_dropped() {
        let dropped = Piece::Dropped { bytes: 500, next_line: 70 };
        let excerpt = read([kept(1, "first\n"), dropped, kept(70, "last\n")]);
        assert_eq!(Vec::from_iter(excerpt.lines.iter().map(|line| line.number)), [1, 70]);
        assert_eq!(excerpt.whole, None);
    }
}
