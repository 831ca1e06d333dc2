//! Values as CSV that a spreadsheet takes for data.

use std::io::{self, Write};

use serde_json::Value;

/// Writes the header and the rows, with `decimals` places in each fraction.
pub fn write<'a, Row: IntoIterator<Item = &'a Value>>(
    out: &mut impl Write,
    columns: &[&str],
    rows: impl IntoIterator<Item = Row>,
    decimals: usize,
) -> io::Result<()> {
    writeln!(out, "{}", columns.join(","))?;
    for row in rows {
        let cells = Vec::from_iter(row.into_iter().map(|value| cell(value, decimals)));
        writeln!(out, "{}", cells.join(","))?;
    }
    Ok(())
}

fn cell(value: &Value, decimals: usize) -> String {
    match value {
        Value::Null => String::new(),
        Value::String(string) => text(string),
        Value::Array(names) => {
            text(&Vec::from_iter(names.iter().filter_map(Value::as_str)).join("+"))
        }
        Value::Number(number) if number.is_f64() => {
            format!("{:.decimals$}", number.as_f64().unwrap_or_default())
        }
        other => other.to_string(),
    }
}

/// A spreadsheet runs a cell that starts like a formula, quoted or not. An apostrophe stops it.
fn text(text: &str) -> String {
    let is_formula =
        text.starts_with(['\t', '\r']) || text.trim_start().starts_with(['=', '+', '-', '@']);
    let text = format!("{}{text}", if is_formula { "'" } else { "" });
    // Some locales split cells at a semicolon or a tab.
    if text.contains([',', ';', '\t', '"', '\n', '\r']) {
        format!("\"{}\"", text.replace('"', "\"\""))
    } else {
        text
    }
}
