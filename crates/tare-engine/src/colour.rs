//! Finds the lines where colour says something that the words do not.
//!
//! Nearly all colour repeats a word or a sign, and cleaning takes it off. These lines keep theirs.

use memchr::memmem;

/// With one of these in it, a line needs no colour to say how it went.
const VERDICTS: &[&str] = &[
    "actual", "error", "expected", "fail", "fatal", "pass", "received", "succe", "warn", "×", "✓",
    "✔", "✕", "✖", "✗", "✘", "❌",
];

#[derive(Clone, Copy, PartialEq)]
enum Ink {
    Red,
    Green,
    Struck,
}

/// What colour does in one line.
#[derive(Default)]
struct Inked {
    /// Where the line starts in its piece.
    start: usize,
    text: String,
    /// The first coloured word or symbol, and how many words stand before it.
    first: Option<(Ink, usize)>,
    /// Text is struck out, or red and green touch, as old and new words do.
    shows_a_change: bool,
    /// Its first colour starts with a diff's sign.
    has_sign: bool,
}

/// Where each line starts whose colour must stay, in order.
pub(crate) fn telling_lines(piece: &[u8]) -> Vec<usize> {
    let mut escapes = memmem::find_iter(piece, "\x1b[").map(|at| &piece[at + 2..]);
    if !escapes.any(|rest| ink_after(rest, None).is_some()) {
        return Vec::new();
    }
    let mut start = 0;
    let read = |raw: &[u8]| {
        let line = str::from_utf8(raw).ok().filter(|text| !text.trim_end().contains('\r'));
        let inked = Inked { start, ..line.map(Inked::read).unwrap_or_default() };
        start += raw.len() + 1;
        inked
    };
    let lines: Vec<Inked> = piece.split(|&byte| byte == b'\n').map(read).collect();
    let mut telling = Vec::new();
    let mut is_in_diff = false;
    let is_alike = |a: &Inked, b: &Inked| {
        a.unexplained().zip(b.unexplained()).is_some_and(|(a, b)| a.1 == b.1)
    };
    for list in lines.chunk_by(is_alike) {
        let has = |ink| list.iter().any(|line| line.first.is_some_and(|(own, _)| own == ink));
        // Once the red ones stand out, the others need no mark.
        let is_told_apart = has(Ink::Red) && has(Ink::Green);
        for line in list {
            is_in_diff |= line.text.starts_with("@@ -");
            let is_word_diff = is_in_diff && line.first.is_some() && !line.has_sign;
            let stands_out = is_told_apart && line.first.is_some_and(|(ink, _)| ink == Ink::Red);
            if is_word_diff || stands_out || (line.shows_a_change && line.unexplained().is_some()) {
                telling.push(line.start);
            }
        }
    }
    telling
}

impl Inked {
    fn read(raw: &str) -> Self {
        let mut line = Self::default();
        let mut parts = raw.split("\x1b[");
        line.text.extend(parts.next());
        let (mut ink, mut touching) = (None, None);
        for part in parts {
            ink = ink_after(part.as_bytes(), ink);
            let text = part.split_once(|c: char| c.is_ascii_alphabetic()).map_or("", |it| it.1);
            // Dots, bars and a graph's edges are drawn in colour for their looks.
            let is_word = text.contains(|c: char| c.is_alphanumeric() || "●•■◆".contains(c));
            if ink.is_some() && line.first.is_none() {
                line.has_sign |= text.trim_ascii_start().starts_with(['+', '-']);
            }
            if let Some(ink) = ink.filter(|_| is_word) {
                line.first.get_or_insert_with(|| (ink, line.text.split_whitespace().count()));
                let before = touching.replace(ink);
                line.shows_a_change |= ink == Ink::Struck || before.is_some_and(|it| it != ink);
            } else if !text.trim().is_empty() {
                touching = None;
            }
            line.text.push_str(text);
        }
        line
    }

    /// Its first colour, unless a word or a sign says as much.
    fn unexplained(&self) -> Option<(Ink, usize)> {
        self.first.filter(|_| {
            let text = self.text.to_ascii_lowercase();
            !self.has_sign && !VERDICTS.iter().any(|verdict| text.contains(verdict))
        })
    }
}

/// The ink after the escape sequence that `rest` is the body of.
fn ink_after(rest: &[u8], mut ink: Option<Ink>) -> Option<Ink> {
    let length = rest.iter().take_while(|byte| byte.is_ascii_digit() || **byte == b';').count();
    if rest.get(length) != Some(&b'm') {
        return ink;
    }
    let number = |code: &[u8]| str::from_utf8(code).ok()?.parse::<u8>().ok();
    let mut codes = rest[..length].split(|&byte| byte == b';').map(|it| number(it).unwrap_or(0));
    while let Some(code) = codes.next() {
        ink = match code {
            9 => Some(Ink::Struck),
            31 | 41 | 91 | 101 => Some(Ink::Red),
            32 | 42 | 92 | 102 => Some(Ink::Green),
            38 | 48 if codes.next() == Some(5) => match codes.next() {
                Some(1 | 9 | 124 | 160 | 196) => Some(Ink::Red),
                Some(2 | 10 | 28 | 34 | 40 | 46) => Some(Ink::Green),
                _ => None,
            },
            38 | 48 => match [(); 3].map(|()| codes.next().map_or(0, u16::from)) {
                [red, green, blue] if red > 2 * green.max(blue) => Some(Ink::Red),
                [red, green, blue] if green > 2 * red.max(blue) => Some(Ink::Green),
                _ => None,
            },
            0 | 29 | 39 | 49 => None,
            // Text on a coloured ground has its own colour too, such as black.
            33..=36 | 90 | 93..=96 => None,
            _ => ink,
        };
    }
    ink
}

#[cfg(test)]
mod tests {
    use crate::shapes::shown_after;

    /// `<` starts red, `{` green and `~` a stroke, and `>` ends each.
    fn inked(text: &str) -> String {
        let codes = [("<", "\x1b[31m"), ("{", "\x1b[1;32m"), ("~", "\x1b[9m"), (">", "\x1b[m")];
        codes.iter().fold(text.to_owned(), |text, (mark, code)| text.replace(mark, code))
    }

    #[test]
    fn colour_stays_where_nothing_else_tells() {
        for (raw, expected) in [
            ("timeout = <30>{60>\n", "timeout = <30>{60>\n"),
            (
                "@@ -1,2 +1 @@\nport = 80\n<debug = off>\n",
                "@@ -1,2 +1 @@\nport = 80\n<debug = off>\n",
            ),
            ("{web>\n<db>\n{cache>\n", "web\n<db>\ncache\n"),
            ("web {●>\ndb <●>\n", "web ●\ndb <●>\n"),
            ("~buy milk>\nbuy tea\n", "~buy milk>\nbuy tea\n"),
        ] {
            assert_eq!(shown_after(&inked(raw), |_| {}), inked(expected), "{raw}");
        }
        let shades = "\x1b[38;5;46mweb\x1b[0m\n\x1b[38;2;220;0;0mdb\x1b[0m\n";
        assert_eq!(shown_after(shades, |_| {}), "web\n\x1b[38;2;220;0;0mdb\x1b[0m\n");
    }

    #[test]
    fn colour_goes_where_a_word_or_a_sign_says_as_much() {
        for raw in [
            "@@ -1 +1 @@\n<-old>\n{+new>\n",
            "18 <- >a.<old>()\n18 {+ >a.{new>()\n",
            "{PASS> web\n<FAIL> db\n",
            "<1 failed> {2 passed>\n",
            "a.rs | 4 {++><-->\n",
            "a.rs:{12>:let <total>\n",
            "<one>\n<two>\n",
        ] {
            assert_eq!(shown_after(&inked(raw), |_| {}), raw.replace(['<', '{', '>'], ""));
        }
    }
}
