//! The benchmark's Markdown tables.

use super::Pair;

/// One thing that was measured of both binaries.
pub struct Measurement {
    pub measure: String,
    pub unit: Unit,
    pub values: Pair<f64>,
}

#[derive(Clone, Copy)]
pub enum Unit {
    Count,
    /// From 0 to 1.
    Share,
    Milliseconds,
    Seconds,
    Megabytes,
}

impl Measurement {
    pub fn new(measure: impl Into<String>, unit: Unit, values: Pair<f64>) -> Self {
        Self { measure: measure.into(), unit, values }
    }

    fn cells(&self) -> [String; 4] {
        let [ours, theirs] = self.values.map(|value| match self.unit {
            _ if value.is_nan() => NONE.to_owned(),
            Unit::Count => format!("{value:.0}"),
            Unit::Share => format!("{:.1}%", value * 100.0),
            Unit::Milliseconds => format!("{value:.2} ms"),
            Unit::Seconds => format!("{value:.2} s"),
            Unit::Megabytes => format!("{value:.1} MB"),
        });
        [self.measure.clone(), ours, theirs, ratio(self.values)]
    }
}

const NONE: &str = "n/a";

/// On a busy machine an added time can come out below zero, which has no ratio.
fn ratio([ours, theirs]: Pair<f64>) -> String {
    if ours >= 0.0 && theirs > 0.0 { format!("{:.3}", ours / theirs) } else { NONE.to_owned() }
}

pub fn of_ratios([ours, theirs]: Pair<&str>, rows: &[Measurement]) -> String {
    markdown(["Measure", ours, theirs, "Ratio"], rows.iter().map(Measurement::cells))
}

/// The first column is text, and the others are figures.
pub fn markdown<const N: usize>(
    head: [&str; N],
    rows: impl Iterator<Item = [String; N]>,
) -> String {
    let line = |cells: [String; N]| {
        format!("| {} |\n", cells.map(|cell| cell.replace('|', r"\|")).join(" | "))
    };
    let rule = format!("|---|{}\n", "--:|".repeat(N - 1));
    line(head.map(str::to_owned)) + &rule + &rows.map(line).collect::<String>()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_ratio_is_the_binarys_figure_over_the_peers_where_there_is_one() {
        let rows = [
            Measurement::new("a | b", Unit::Milliseconds, [1.0, 8.0]),
            Measurement::new("noise", Unit::Milliseconds, [-0.5, 8.0]),
            Measurement::new("none", Unit::Count, [0.0, 0.0]),
            Measurement::new("no facts", Unit::Share, [f64::NAN, 0.5]),
        ];
        assert_eq!(
            of_ratios(["tare", "peer"], &rows),
            "| Measure | tare | peer | Ratio |\n|---|--:|--:|--:|\n\
             | a \\| b | 1.00 ms | 8.00 ms | 0.125 |\n| noise | -0.50 ms | 8.00 ms | n/a |\n\
             | none | 0 | 0 | n/a |\n| no facts | n/a | 50.0% | n/a |\n"
        );
    }
}
