//! Marks the long arrays and objects in compact JSON, so that no part is shown without its keys.

use crate::block::{Level, Mark};
use crate::line::Line;

/// A shorter array or object on one line is hardly ever split.
const LEAST_BYTES: usize = 240;
const ROWS: &str = "rows of ";

/// `line` shows `text`, which may be a fragment: its brackets need not match.
pub(super) fn mark(line: Line, text: &str) {
    let bytes = text.as_bytes();
    // Where each open container's member starts, and where the current member does.
    let (mut open, mut member) = (Vec::new(), 0);
    let (mut is_in_string, mut is_escaped, mut line_start) = (false, false, 0);
    for (at, &byte) in bytes.iter().enumerate() {
        match byte {
            _ if std::mem::take(&mut is_escaped) => {}
            b'\\' => is_escaped = true,
            b'"' => is_in_string = !is_in_string,
            _ if is_in_string => {}
            b',' => member = at + 1,
            b'\n' => (member, line_start) = (at + 1, at + 1),
            b'[' | b'{' => open.push(std::mem::replace(&mut member, at + 1)),
            b']' | b'}' => {
                let end = at + 1 + usize::from(matches!(bytes.get(at + 1), Some(b',' | b'\n')));
                match open.pop() {
                    Some(start) if at - start < LEAST_BYTES && start >= line_start => continue,
                    Some(start) => line.mark_at(start, Mark::Heading(Level::Bracket)),
                    None => {}
                }
                line.mark_at(end, Mark::CloseBracket);
            }
            _ => {}
        }
    }
    open.into_iter().for_each(|start| line.mark_at(start, Mark::Heading(Level::Bracket)));
    if text.starts_with(ROWS) {
        line.mark(Mark::Heading(Level::Bracket));
        line.mark_after(Mark::CloseBracket);
    }
}
