//! Quotes for a name or a value whose ends could not be told without them.

/// What stands between the quotes.
pub(crate) fn escaped(text: &str) -> String {
    text.replace('\\', r"\\").replace('"', "\\\"")
}

pub(crate) fn quoted(text: &str) -> String {
    format!("\"{}\"", escaped(text))
}
