//! Tells whether two errors are the same, or only alike.

use std::hash::Hasher;

use rustc_hash::FxHasher;

/// Adds `line` to a hash that is equal for two reports of one error. Times, durations and
/// addresses are left out, since they differ from one report to the next.
pub(crate) fn hash_error(line: &[u8], hash: &mut FxHasher) {
    for word in line.split(u8::is_ascii_whitespace).filter(|word| !word.is_empty()) {
        if !word.iter().any(u8::is_ascii_digit) || !is_incidental(word) {
            hash.write(word);
        }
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

fn is_incidental(word: &[u8]) -> bool {
    let has_form = |form: &[u8]| {
        let fits =
            |(byte, form): (&u8, &u8)| byte == form || *form == b'9' && byte.is_ascii_digit();
        word.windows(form.len()).any(|part| part.iter().zip(form).all(fits))
    };
    let is_address = || {
        let starts =
            |part: &[u8]| part.starts_with(b"0x") && part[2..].iter().all(u8::is_ascii_hexdigit);
        word.windows(11).any(starts)
    };
    let is_duration = || {
        let inner = word.strip_prefix(b"(").and_then(|rest| rest.strip_suffix(b"s)"));
        inner.is_some_and(|inner| inner.iter().all(|byte| b"0123456789.m".contains(byte)))
    };
    word.len() >= 8 && (has_form(b"99:99:99") || has_form(b"9999-99-99") || is_address())
        || is_duration()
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
    }

    #[test]
    fn a_family_shares_its_words_and_its_code() {
        assert!(is_equal(hash_family, ["a/b.c:1: no field 'x'", "c/d.c:90: no field 'y'"]));
        assert!(!is_equal(hash_family, ["E501 bad line", "E502 bad line"]));
    }
}
