//! Bounds the memory that an agent's JSON takes once it is parsed.
//!
//! A parsed value takes up to 150 bytes however short it is, so a limit on bytes is not enough.

use serde_json::Value;

/// Each value costs the model a token, so no conversation that a provider takes has more.
pub const MAX_VALUES: usize = 1_000_000;

/// Fields whose string is itself JSON, which is parsed in turn.
const NESTING_FIELDS: [&[u8]; 2] = [b"arguments", b"tool_output"];

/// Whether `json` has more than [`MAX_VALUES`] values. It need not be well formed.
pub fn has_too_many_values(json: &[u8]) -> bool {
    // The first two tests are quicker, and settle nearly every case.
    json.len() > MAX_VALUES && marks(json) > MAX_VALUES && count_values(json) > MAX_VALUES
}

/// About how many values `json` has, without parsing it.
pub fn count_values(json: &[u8]) -> usize {
    let (mut rest, mut count, mut is_nested) = (json, 0, false);
    while let Some(quote) = memchr::memchr(b'"', rest) {
        let (before, string) = (&rest[..quote], &rest[quote + 1..]);
        let (string, after) = string.split_at(string_length(string));
        count += marks(before) + if is_nested { marks(string) } else { 0 };
        is_nested = NESTING_FIELDS.contains(&string);
        rest = after.get(1..).unwrap_or_default();
    }
    count + marks(rest)
}

/// `None` if it is not JSON, or has too many values.
pub(crate) fn parse(json: &[u8]) -> Option<Value> {
    (!has_too_many_values(json)).then(|| serde_json::from_slice(json).ok())?
}

/// One of these stands before every value but the outermost.
fn marks(json: &[u8]) -> usize {
    memchr::memchr3_iter(b',', b'[', b'{', json).count()
}

/// Where the quote is that closes the string at the start of `json`.
fn string_length(json: &[u8]) -> usize {
    let backslashes = |end: usize| json[..end].iter().rev().take_while(|&&it| it == b'\\').count();
    memchr::memchr_iter(b'"', json).find(|&at| backslashes(at) % 2 == 0).unwrap_or(json.len())
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn values_count_and_punctuation_in_a_text_does_not() {
        let list = |count| format!("[{}0]", "0,".repeat(count - 1));
        assert!(parse(list(MAX_VALUES).as_bytes()).is_some());
        let over = list(MAX_VALUES + 1);
        assert!(parse(over.as_bytes()).is_none());
        let is_refused = |value: Value| has_too_many_values(value.to_string().as_bytes());
        assert!(!is_refused(json!({"path": "a\\", "output": format!("\"{over}")})));
        assert!(is_refused(json!({"path": "a\\", "arguments": over})));
    }
}
