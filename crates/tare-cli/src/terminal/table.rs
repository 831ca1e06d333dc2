//! Aligned columns for the terminal.

use std::io::{self, Write};

use super::printable;

/// Which side of its column a cell keeps to.
#[derive(Clone, Copy)]
pub enum Align {
    Left,
    Right,
}

/// Prints a blank line, and then the rows under their headings.
pub fn print<const N: usize>(
    out: &mut impl Write,
    columns: [(&str, Align); N],
    rows: impl IntoIterator<Item = [String; N]>,
) -> io::Result<()> {
    let mut lines = vec![columns.map(|(heading, _)| heading.to_owned())];
    lines.extend(rows.into_iter().map(|row| row.map(|cell| printable(&cell))));
    let width = |column: usize| lines.iter().map(|line| line[column].chars().count()).max();
    let widths: [usize; N] = std::array::from_fn(|column| width(column).unwrap_or(0));
    writeln!(out)?;
    for line in &lines {
        let cells: [String; N] = std::array::from_fn(|column| {
            let cell = &line[column];
            let padding = " ".repeat(widths[column] - cell.chars().count());
            match columns[column].1 {
                Align::Left => format!("{cell}{padding}"),
                Align::Right => format!("{padding}{cell}"),
            }
        });
        writeln!(out, "{}", cells.join("  ").trim_end())?;
    }
    Ok(())
}
