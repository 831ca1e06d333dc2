//! Splits a piece of output into lines, and resolves escape codes and progress frames.

use anstyle_parse::{DefaultCharAccumulator, Parser, Perform};
use bumpalo::Bump;
use memchr::{memchr, memchr_iter, memchr3};

use crate::colour;
use crate::line::{Fate, Line, LineArena};
use crate::shapes::progress;

const ESCAPE: u8 = 0x1b;
const BACKSPACE: u8 = 0x08;
const BELL: u8 = 0x07;
const ERASE_LINE: &str = "\x1b[2K";
const TO_FIRST_COLUMN: &str = "\x1b[1G";

/// A frame that a carriage return ends is a line of its own, marked as noise if it was progress.
pub(crate) fn lines<'a>(piece: &'a [u8], arena: &'a LineArena) -> Vec<Line<'a>> {
    let plain = str::from_utf8(piece).ok().filter(|_| is_plain(piece));
    let coloured = if plain.is_some() { Vec::new() } else { colour::telling_lines(piece) };
    let mut lines = Vec::new();
    let mut start = 0;
    let unfinished = piece.last().is_some_and(|&byte| byte != b'\n').then_some(piece.len());
    for end in memchr_iter(b'\n', piece).chain(unfinished) {
        let ending = if end < piece.len() { "\n" } else { "" };
        let as_it_came = match plain {
            Some(text) => text.get(start..end),
            None if coloured.binary_search(&start).is_ok() => {
                str::from_utf8(&piece[start..end]).ok().filter(|text| !text.contains('\0'))
            }
            None => None,
        };
        match as_it_came {
            Some(text) => lines.push(Line::new(arena, text, ending, Fate::Open)),
            None => push_frames(&piece[start..end], ending, arena, &mut lines),
        }
        start = end + 1;
    }
    lines
}

/// The lines of a file's text, kept so that they go out as they came.
pub(crate) fn exact_lines<'a>(
    text: &'a [u8],
    arena: &'a LineArena,
) -> impl Iterator<Item = Line<'a>> {
    text.split_inclusive(|&byte| byte == b'\n').map(|line| {
        let (raw, ending) = line.strip_suffix(b"\n").map_or((line, ""), |raw| (raw, "\n"));
        match str::from_utf8(raw) {
            Ok(text) => Line::new(arena, text, ending, Fate::Kept),
            Err(_) => Line::new(arena, "", ending, Fate::Opaque(raw)),
        }
    })
}

fn is_plain(bytes: &[u8]) -> bool {
    memchr3(ESCAPE, BACKSPACE, b'\r', bytes).is_none() && memchr(0, bytes).is_none()
}

fn push_frames<'a>(
    raw: &'a [u8],
    ending: &'static str,
    arena: &'a LineArena,
    lines: &mut Vec<Line<'a>>,
) {
    let bump = &arena.bump;
    let Some(text) = str::from_utf8(raw).ok().filter(|text| !text.contains('\0')) else {
        return lines.push(Line::new(arena, "", ending, Fate::Opaque(raw)));
    };
    // CRLF is kept: in a diff or a match it is part of the content.
    let (text, ending) = match text.strip_suffix('\r') {
        Some(text) if !ending.is_empty() => (text.trim_end_matches('\r'), "\r\n"),
        _ => (text, ending),
    };
    if is_plain(text.as_bytes()) {
        return lines.push(Line::new(arena, text, ending, Fate::Open));
    }
    // Moving to the first column is a carriage return by another name.
    let text = match text.contains(TO_FIRST_COLUMN) {
        true => bump.alloc_str(&text.replace(TO_FIRST_COLUMN, "\r")),
        false => text,
    };
    let frames: Vec<_> = text.split('\r').map(|raw| (raw, without_escapes(raw, bump))).collect();
    // A return alone removes nothing, so the last frame stays until something is drawn over it.
    let last_drawn = frames.iter().rposition(|(raw, frame)| !frame.is_empty() || erases_line(raw));
    let opens_with_return = frames[0].1.is_empty();
    for (index, &(raw, frame)) in frames.iter().enumerate() {
        lines.push(match frames.get(index + 1) {
            None => Line::new(arena, frame, ending, Fate::Open),
            Some(&(next_raw, next)) => {
                let previous = index.checked_sub(1).map(|before| frames[before].1);
                let is_last = Some(index) == last_drawn && !frame.trim_ascii().is_empty();
                let is_noise = raw.ends_with(ERASE_LINE)
                    || (!is_last
                        && (erases_line(raw)
                            || erases_line(next_raw)
                            || progress::is_superseded(previous, frame, next, opens_with_return)));
                Line::new(arena, frame, "\r", if is_noise { Fate::Noise } else { Fate::Open })
            }
        });
    }
}

fn erases_line(frame: &str) -> bool {
    frame.starts_with("\x1b[K") || frame.starts_with(ERASE_LINE) || frame.ends_with(ERASE_LINE)
}

/// One line of output as a view shows it, with its colours and other escape codes resolved.
pub fn plain_text(line: &str) -> String {
    without_escapes(line, &Bump::new()).to_owned()
}

pub(crate) fn without_escapes<'a>(text: &'a str, arena: &'a Bump) -> &'a str {
    if is_plain(text.as_bytes()) {
        return text;
    }
    let mut parser = Parser::<DefaultCharAccumulator>::new();
    let mut screen = Screen(String::with_capacity(text.len()));
    // The added space is swallowed if a sequence was left open, and real text may have been too.
    for &byte in text.as_bytes().iter().chain(b" \n") {
        parser.advance(&mut screen, byte);
    }
    screen.0.strip_suffix(" \n").map_or(text, |shown| arena.alloc_str(shown))
}

struct Screen(String);

impl Perform for Screen {
    fn print(&mut self, character: char) {
        self.0.push(character);
    }

    fn execute(&mut self, byte: u8) {
        match byte {
            BACKSPACE => drop(self.0.pop()),
            BELL => {}
            _ => self.0.push(byte.into()),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn shown(piece: &str) -> Vec<String> {
        let arena = LineArena::default();
        let lines = lines(piece.as_bytes(), &arena);
        let shown = lines.iter().filter(|line| !line.is_removed());
        shown.map(|line| format!("{}{}", line.text(), line.0.ending)).collect()
    }

    #[test]
    fn colours_links_and_overstrike_are_resolved() {
        assert_eq!(shown("\x1b[1;31mré\x1b[0m\td\r\n"), ["ré\td\r\n"]);
        assert_eq!(shown("\x1b]8;;file:///a\x1b\\a.rs\x1b]8;;\x1b\\\n"), ["a.rs\n"]);
        assert_eq!(shown("N\x08NA\x08A"), ["NA"]);
    }

    #[test]
    fn an_unfinished_sequence_swallows_nothing() {
        assert_eq!(shown("title \x1b]0;the rest of it \n"), ["title \x1b]0;the rest of it \n"]);
    }

    #[test]
    fn only_the_last_progress_frame_is_shown() {
        assert_eq!(shown("\rget 10%\rget 60%\rgot it\n"), ["got it\n"]);
        assert_eq!(shown("\rrow 1\rrow 2\rrow 3\n"), ["row 3\n"]);
        assert_eq!(shown("thinking\r\x1b[Kdone\n"), ["done\n"]);
        assert_eq!(shown("cart.ts\x1b[2K\x1b[1Gshop.ts\x1b[2K\x1b[1Gbuilt\n"), ["built\n"]);
    }

    #[test]
    fn a_frame_that_nothing_replaced_is_shown() {
        assert_eq!(shown("get 10%\rget 60%\r").concat(), "get 60%\r");
        assert_eq!(shown("\x1b[Kget 10%\r\x1b[Kget 60%\r\x1b[0m\n").concat(), "get 60%\r\n");
        assert_eq!(shown("get 10%\rget 60%\r\x1b[K").concat(), "");
        assert_eq!(shown("get 10%\rget 60%\r       \r").concat(), "");
    }

    #[test]
    fn a_date_is_not_a_count_of_progress() {
        let rows = "01/02/2024,apples\r2024/02/03,plums\rend\n";
        assert_eq!(shown(rows).concat(), rows);
    }

    #[test]
    fn text_that_a_bare_return_separates_is_kept() {
        assert_eq!(shown("first thing\rsecond\n"), ["first thing\r", "second\n"]);
    }
}
