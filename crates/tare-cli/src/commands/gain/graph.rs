//! Savings by day, as bars.

use std::io::{self, Write};

use tare_store::report::Timeline;

use crate::terminal::table;
use crate::terminal::table::Align::{Left, Right};
use crate::terminal::units::{bar, count};

const DAYS: usize = 30;
const WIDTH: u8 = 48;

pub fn print(out: &mut impl Write, timeline: &Timeline) -> io::Result<()> {
    let earlier = timeline.days.len().saturating_sub(DAYS);
    let days = timeline.days.iter().skip(earlier).map(|(day, totals)| (day, totals.saved_tokens()));
    let largest = days.clone().map(|(_, saved)| saved).max().unwrap_or(0);
    let rows = days.map(|(day, saved)| {
        [day.to_string(), count(saved), bar(saved as f64, largest as f64, WIDTH)]
    });
    table::print(out, [("Day", Left), ("Saved", Right), ("", Left)], rows)
}
