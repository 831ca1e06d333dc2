//! Puts a filter's commands into `exclude` in tare's settings, and takes them out again.
//!
//! Each has a comment above it, so that an entry of the user's own is never taken out.

use anyhow::Context as _;
use tare_engine::Tool;
use toml_edit::{Array, DocumentMut, Value};

const BYTE_ORDER_MARK: &str = "\u{feff}";

pub fn add(text: &str, tool: &Tool, comment: &str) -> anyhow::Result<String> {
    edit(text, |list| {
        for command in tool.commands {
            if !list.iter().any(|entry| entry.as_str() == Some(command)) {
                list.push_formatted(
                    Value::from(*command).decorated(format!("\n  # {comment}\n  "), ""),
                );
            }
        }
    })
}

pub fn remove(text: &str, comment: &str) -> anyhow::Result<String> {
    let is_ours = |entry: &Value| {
        let above = entry.decor().prefix().and_then(|it| it.as_str()).unwrap_or_default();
        above.lines().any(|line| line.trim().strip_prefix("# ") == Some(comment))
    };
    edit(text, |list| list.retain(|entry| !is_ours(entry)))
}

fn edit(text: &str, change: impl FnOnce(&mut Array)) -> anyhow::Result<String> {
    let body = text.trim_start_matches(BYTE_ORDER_MARK);
    let mut settings: DocumentMut = body.parse()?;
    let list = settings.entry("exclude").or_insert(toml_edit::value(Array::new()));
    let list = list.as_array_mut().context("`exclude` is not a list")?;
    let length = list.len();
    change(list);
    if list.len() == length {
        return Ok(text.to_owned());
    }
    let mark = if body.len() < text.len() { BYTE_ORDER_MARK } else { "" };
    let newline = if text.contains("\r\n") { "\r\n" } else { "\n" };
    Ok(format!("{mark}{settings}").replace("\r\n", "\n").replace('\n', newline))
}
