//! Tells whether two errors are the same, or only alike.

use std::hash::Hasher;

use rustc_hash::FxHasher;

/// Adds `line` to a hash that is equal for two reports of one error. Times, durations and
/// addresses are left out, since they differ from one report to the next.
pub(crate) fn hash_error(line: &[u8], hash: &mut FxHasher) {
    for word in line.split(u8::is_ascii_whitespace).filter(|word| !word.is_empty()) {
        hash_word(word, |rest| time_length(rest).or_else(|| address_length(rest)), hash);
    }
}

/// Like [`hash_error`], for a test's message. Spacing and times may be what the test asserts, so
/// only a time that starts the line is left out.
pub(crate) fn hash_message(line: &[u8], hash: &mut FxHasher) {
    let is_stamp = |word: &&[u8]| time_length(word.strip_prefix(b"[").unwrap_or(word)).is_some();
    for word in line.trim_ascii().split(|&byte| byte == b' ').skip_while(is_stamp) {
        hash_word(word, address_length, hash);
        hash.write_u8(b' ');
    }
}

/// Like [`hash_error`], but also equal for errors that differ in figures, names, paths or quotes.
pub(crate) fn hash_family(line: &[u8], hash: &mut FxHasher) {
    let is_particular = |byte: &u8| byte.is_ascii_digit() || b"'\"`/\\_".contains(byte);
    for word in line.split(u8::is_ascii_whitespace).filter(|word| !word.is_empty()) {
        if !word.iter().any(is_particular) || is_error_code(word) {
            hash.write(word);
        }
    }
}

/// `incidental` gives the length of a part to leave out, if one starts there.
fn hash_word(word: &[u8], incidental: impl Fn(&[u8]) -> Option<usize>, hash: &mut FxHasher) {
    if is_duration(word) {
        return;
    }
    let (mut start, mut at) = (0, 0);
    while at < word.len() {
        match word[at].is_ascii_digit().then(|| incidental(&word[at..])).flatten() {
            Some(length) => {
                hash.write(&word[start..at]);
                (start, at) = (at + length, at + length);
            }
            None => at += 1,
        }
    }
    hash.write(&word[start..]);
}

/// Of the date, or the time with its fraction, that starts `text`.
fn time_length(text: &[u8]) -> Option<usize> {
    let fits = |(byte, form): (&u8, &u8)| byte == form || *form == b'9' && byte.is_ascii_digit();
    let starts = |form: &&[u8]| text.len() >= form.len() && text.iter().zip(*form).all(fits);
    let length = [b"99:99:99".as_slice(), b"9999-99-99"].into_iter().find(starts)?.len();
    let fraction = match &text[length..] {
        [b'.' | b',', rest @ ..] => 1 + rest.iter().take_while(|it| it.is_ascii_digit()).count(),
        _ => 0,
    };
    Some(length + fraction)
}

/// A number of 32 bits or fewer is more likely a value.
fn address_length(text: &[u8]) -> Option<usize> {
    let digits = text.strip_prefix(b"0x")?.iter().take_while(|it| it.is_ascii_hexdigit()).count();
    (digits > 8).then_some(2 + digits)
}

fn is_duration(word: &[u8]) -> bool {
    let inner = word.strip_prefix(b"(").and_then(|rest| rest.strip_suffix(b"s)"));
    inner.is_some_and(|inner| inner.iter().all(|byte| b"0123456789.m".contains(byte)))
}

/// `E501`, `TS2339:` or `error[E0308]:`.
fn is_error_code(word: &[u8]) -> bool {
    let code = word.strip_prefix(b"error[").unwrap_or(word);
    let letters = code.iter().take_while(|byte| byte.is_ascii_uppercase()).count();
    let digits = code[letters..].iter().take_while(|byte| byte.is_ascii_digit()).count();
    letters > 0 && digits > 2 && code[letters + digits..].iter().all(|byte| b"]:".contains(byte))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn is_equal(by: fn(&[u8], &mut FxHasher), lines: [&str; 2]) -> bool {
        let [first, second] = lines.map(|line| {
            let mut hash = FxHasher::default();
            by(line.as_bytes(), &mut hash);
            hash.finish()
        });
        first == second
    }

    #[test]
    fn an_error_is_the_same_at_another_time_and_not_with_another_value() {
        let later = ["10:00:01 no <Cart at 0x7f3a11b2c0>", "10:07:44 no <Cart at 0x7f3a99e410>"];
        assert!(is_equal(hash_error, later));
        assert!(!is_equal(hash_error, ["assert 0x10 == 4", "assert 0x20 == 4"]));
        assert!(!is_equal(hash_error, ["no /2024-03-10/users.csv", "no /2024-03-10/orders.csv"]));
        assert!(is_equal(
            hash_error,
            ["[2024-03-10T10:00:01.5Z] no", "[2024-03-11T10:07:44.25Z] no"]
        ));
    }

    #[test]
    fn what_a_test_asserts_counts_in_its_message() {
        assert!(is_equal(hash_message, ["10:00:01 at 0x7f3a11b2c0", " 10:07:44 at 0x7f3a99e410"]));
        assert!(!is_equal(hash_message, ["got 10:00:00", "got 11:00:00"]));
        assert!(!is_equal(hash_message, ["got 'a  b'", "got 'a   b'"]));
    }

    #[test]
    fn a_family_shares_its_words_and_its_code() {
        assert!(is_equal(hash_family, ["a/b.c:1: no field 'x'", "c/d.c:90: no field 'y'"]));
        assert!(!is_equal(hash_family, ["E501 bad line", "E502 bad line"]));
    }
}
