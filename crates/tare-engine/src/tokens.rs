//! A token estimate that needs no vocabulary, so it costs nothing at start-up.
//!
//! It splits text roughly as the o200k tokenizer does, and prices each run by its kind and length.

/// Prices are in sixteenths of a token.
const TOKEN: usize = 16;

/// Estimates how many tokens a model reads for `text`.
pub fn estimate_tokens(text: &[u8]) -> usize {
    let mut cost = 0;
    let mut rest = text;
    let mut before = b'\n';
    while let Some(&first) = rest.first() {
        let (length, price) = match first {
            b'a'..=b'z' | b'A'..=b'Z' => word(rest, before),
            b'0'..=b'9' => number(rest),
            b' ' | b'\t' | b'\n' | b'\r' => space(rest, before),
            0x80.. => beyond_ascii(rest),
            _ => punctuation(rest, before),
        };
        cost += price;
        before = rest[length - 1];
        rest = &rest[length..];
    }
    cost.div_ceil(TOKEN)
}

fn run(text: &[u8], belongs: impl Fn(&u8) -> bool) -> usize {
    text.iter().position(|byte| !belongs(byte)).unwrap_or(text.len())
}

/// Capitals and then small letters. A word after a space is the likeliest to be one token.
fn word(text: &[u8], before: u8) -> (usize, usize) {
    let capitals = run(text, u8::is_ascii_uppercase);
    let small = run(&text[capitals..], u8::is_ascii_lowercase);
    let small_price = match before {
        b' ' => small.saturating_sub(6),
        b'0'..=b'9' => small.saturating_sub(2) * 6,
        _ => small.saturating_sub(4) * 2,
    };
    (
        capitals + small,
        TOKEN + capitals.saturating_sub(2) * 3 + small_price + small.saturating_sub(14) * 3,
    )
}

fn number(text: &[u8]) -> (usize, usize) {
    let digits = run(text, u8::is_ascii_digit);
    (digits, digits.div_ceil(3) * TOKEN)
}

/// Line breaks join the punctuation before them, and a last space joins what follows it.
fn space(text: &[u8], before: u8) -> (usize, usize) {
    let length = run(text, |byte| matches!(byte, b' ' | b'\t' | b'\n' | b'\r'));
    let breaks = text[..length].iter().rposition(|&byte| byte == b'\n').map_or(0, |last| last + 1);
    let break_price = match breaks {
        0 => 0,
        _ if before.is_ascii_punctuation() && text[0] != b' ' => breaks,
        _ => TOKEN + breaks / 2,
    };
    let indent = length - breaks;
    let last_stands_alone = text.get(length).is_none_or(u8::is_ascii_digit);
    let indent_tokens = usize::from(indent > 1) + usize::from(indent > 0 && last_stands_alone);
    (length, break_price + indent_tokens * TOKEN + indent / 8)
}

/// A lone mark often joins the word after it, and a rule of one mark is nearly free.
fn punctuation(text: &[u8], before: u8) -> (usize, usize) {
    if text[0].is_ascii_control() {
        return (1, TOKEN);
    }
    let length = run(text, u8::is_ascii_punctuation);
    if length == 1 && before != b' ' && text.get(1).is_some_and(u8::is_ascii_alphabetic) {
        return (1, if matches!(text[0], b'.' | b'_') { 2 } else { 7 });
    }
    let changes = text[..length].windows(2).filter(|pair| pair[0] != pair[1]).count();
    (length, TOKEN + changes.saturating_sub(1) * 7 + length / 3)
}

fn beyond_ascii(text: &[u8]) -> (usize, usize) {
    let width = 1 + run(&text[1..text.len().min(4)], |byte| matches!(byte, 0x80..=0xbf));
    let repeats = text.chunks_exact(width).take_while(|next| *next == &text[..width]).count();
    let price = [TOKEN, 7, 16, 26][width - 1];
    (width * repeats, price + (repeats - 1) * 3)
}
