//! One of the bill's tables, with a bar for each row.

use std::io::{self, Write};

use jiff::Timestamp;
use serde_json::Value;

use crate::reports::bill::Bill;
use crate::reports::bill::export::{By, Table};
use crate::terminal::table::Align::{Left, Right};
use crate::terminal::units::{bar, count, money, share};
use crate::terminal::{short_id, table};

const BAR_COLUMNS: u8 = 14;

pub fn print(out: &mut impl Write, bill: &Bill, by: By, limit: usize) -> io::Result<()> {
    let table = Table::of(bill, by);
    if table.rows.is_empty() {
        return writeln!(out, "\nThese sessions have nothing to list in that table.");
    }
    let more = table.rows.len().saturating_sub(limit);
    let rows =
        if by.is_period() { &table.rows[more..] } else { &table.rows[..table.rows.len() - more] };
    let cost_column = table.column("cost").unwrap_or_default();
    let cost = |row: &Vec<Value>| row[cost_column].as_f64().unwrap_or_default();
    let largest = rows.iter().map(cost).fold(0.0, f64::max);
    let (names, counted) = (&table.columns[..table.names], table.columns[table.names]);
    let row = |row: &Vec<Value>| {
        let name = Vec::from_iter(names.iter().zip(row).map(|(column, it)| name(column, it)));
        [
            money(cost(row)),
            share(cost(row), bill.sums.total.cost()),
            bar(cost(row), largest, BAR_COLUMNS),
            row[table.names].as_u64().map(count).unwrap_or_default(),
            name.join("  "),
        ]
    };
    let (counted, names) = (if counted == "cost" { "" } else { counted }, names.join(", "));
    let [counted, names] = [counted, &names].map(heading);
    let columns = [("Cost", Right), ("", Right), ("", Left), (&counted, Right), (&names, Left)];
    table::print(out, columns, rows.iter().map(row))?;
    match more {
        0 => Ok(()),
        more => writeln!(out, "and {more} more; raise --limit to see them"),
    }
}

fn heading(key: &str) -> String {
    let (initial, rest) = key.split_at(key.len().min(1));
    initial.to_uppercase() + &rest.replace('_', " ")
}

fn name(column: &str, value: &Value) -> String {
    let text = value.as_str().unwrap_or_default();
    match (column, text.parse::<Timestamp>()) {
        ("time" | "start" | "end", Ok(time)) => time.strftime("%Y-%m-%d %H:%M").to_string(),
        ("session", _) => short_id(text),
        _ if text.is_empty() => "(none)".to_owned(),
        _ => text.to_owned(),
    }
}
