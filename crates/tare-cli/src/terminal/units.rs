//! Numbers as a person reads them.

/// `1234567` as `1,234,567`.
pub fn count(number: impl Into<i128>) -> String {
    let number = number.into();
    let digits = number.unsigned_abs().to_string();
    let mut text = String::from(if number < 0 { "-" } else { "" });
    for (index, digit) in digits.chars().enumerate() {
        if index > 0 && (digits.len() - index).is_multiple_of(3) {
            text.push(',');
        }
        text.push(digit);
    }
    text
}

/// `1 command`, `2,000 commands`.
pub fn plural(number: u64, noun: &str) -> String {
    format!("{} {noun}{}", count(number), if number == 1 { "" } else { "s" })
}

pub fn percent(value: f64) -> String {
    format!("{value:.1}%").replace("-0.0%", "0.0%")
}

/// An estimate, without its sign.
pub fn dollars(amount: f64) -> String {
    match amount.abs() {
        amount if amount > 0.0 && amount < 0.005 => "under $0.01".to_owned(),
        amount => format!("about ${amount:.2}"),
    }
}

/// `$1,234.50`, to the cent.
pub fn money(amount: f64) -> String {
    let cents = (amount.abs() * 100.0).round() as u64;
    let sign = if amount < 0.0 && cents > 0 { "-" } else { "" };
    format!("{sign}${}.{:02}", count(cents / 100), cents % 100)
}

/// `part` as a percentage of `whole`.
pub fn share(part: f64, whole: f64) -> String {
    percent(if whole > 0.0 { 100.0 * part / whole } else { 0.0 })
}

/// A column of one character for each value, and a space for none.
pub fn sparkline(values: &[f64]) -> String {
    const HEIGHTS: [char; 9] = [' ', '▁', '▂', '▃', '▄', '▅', '▆', '▇', '█'];
    let largest = values.iter().copied().fold(0.0, f64::max);
    values.iter().map(|value| HEIGHTS[(value / largest * 8.0).ceil() as usize]).collect()
}

/// A bar of up to `width` columns, drawn to an eighth of a column. Nothing for a loss.
pub fn bar(value: f64, largest: f64, width: u8) -> String {
    const EIGHTHS: [&str; 8] = ["", "▏", "▎", "▍", "▌", "▋", "▊", "▉"];
    if value <= 0.0 {
        return String::new();
    }
    let eighths = (value / largest * f64::from(width) * 8.0).ceil() as usize;
    "█".repeat(eighths / 8) + EIGHTHS[eighths % 8]
}
