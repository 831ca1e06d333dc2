//! The saving in dollars, with what that assumes.

use std::io::{self, Write};

use tare_store::report::{Billed, Prices, Report};

use crate::reports::prices::{self, PriceTable, USUAL_MODEL};
use crate::terminal::table::Align::{Left, Right};
use crate::terminal::units::{count, dollars};
use crate::terminal::{printable, table};

/// `given` are the user's prices for all models, in place of the listed ones.
pub fn print(
    out: &mut impl Write,
    report: &Report,
    listed: &PriceTable,
    given: Option<Prices>,
) -> io::Result<()> {
    let money = given.map_or_else(|| listed.money(report), |prices| report.money(prices));
    if !report.billed.is_empty() {
        let columns = [
            ("Through the gateway", Left),
            ("Requests", Right),
            ("Fresh", Right),
            ("Cache read", Right),
            ("Cache write", Right),
            ("Output", Right),
        ];
        let row = |Billed { requests, usage }: &Billed| {
            let tokens = [usage.fresh, usage.cache_read, usage.cache_write, usage.output];
            let [fresh, read, write, output] = tokens.map(count);
            [usage.model.clone(), count(*requests), fresh, read, write, output]
        };
        table::print(out, columns, report.billed.values().map(row))?;
    }
    let verb = if money.saved < 0.0 { "lost" } else { "saved" };
    write!(out, "\nMoney: {} {verb}", dollars(money.saved))?;
    if !report.billed.is_empty() {
        write!(out, "; the gateway's requests cost {}", dollars(money.billed))?;
    }
    writeln!(out, ". This assumes:")?;
    let date = prices::about("date");
    match (given, money.reads_per_token) {
        (Some(_), _) => writeln!(out, "- your prices, for every model;")?,
        (None, Some(_)) => writeln!(out, "- each model's prices of {date};")?,
        (None, None) => writeln!(out, "- the prices of {USUAL_MODEL} (set yours with --prices);")?,
    }
    for model in report.billed.keys().filter(|it| given.is_none() && listed.of(it).is_none()) {
        writeln!(out, "- no cost for {}, whose price is not known;", printable(model))?;
    }
    match money.reads_per_token {
        Some(reads) => writeln!(
            out,
            "- that a saved token would have been sent once and read from the cache\n  {reads:.1} times, like the average token through the gateway."
        ),
        None => writeln!(
            out,
            "- that a saved token would have been written to the cache once.\n  `tare bill` counts the later reads too."
        ),
    }
}
