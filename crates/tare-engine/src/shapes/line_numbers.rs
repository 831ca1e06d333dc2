//! A file's text with a number before each line, as agents' read tools and `cat -n` print it.
//!
//! Most numbers can go. One that stays becomes a mark such as `[20]` above its line, so that no line
//! looks indented deeper than its neighbours.

use std::borrow::Cow;

use crate::line::Line;
use crate::render::NOTE_START;

/// What stands between the number and the text.
const SEPARATORS: [&str; 3] = ["\t", "→", ": "];

/// Leaves a mark above every tenth line, the last, and each that could not be found by counting.
pub(crate) fn keep_every_tenth(lines: &[Line]) {
    let is_listed = |text: &str| split_number(text).is_some() || text.trim().parse::<u32>().is_ok();
    for run in lines.split(|line| !is_listed(line.text())) {
        let texts: Vec<&str> = run.iter().map(|line| line.text()).collect();
        run.iter()
            .zip(sparse(&texts).unwrap_or_default())
            .for_each(|(line, text)| line.reshape(text));
    }
}

/// The new text of each line. `None` unless all from the first numbered one on are numbered or
/// notes, and none could be mistaken for a mark or a note once it has lost its number.
pub(crate) fn sparse<'a>(lines: &[&'a str]) -> Option<Vec<Cow<'a, str>>> {
    let start = lines.iter().position(|line| split_number(line).is_some())?;
    let mut shown: Vec<Cow<str>> = lines[..start].iter().map(|&line| line.into()).collect();
    let mut previous = None;
    for (index, &line) in lines.iter().enumerate().skip(start) {
        let (numbered, is_last) = (split_number(line), index + 1 == lines.len());
        shown.push(match numbered {
            Some((_, text))
                if mark_number(text.as_bytes()).is_some() || text.starts_with(NOTE_START) =>
            {
                return None;
            }
            Some((number, text))
                if number % 10 == 0 || is_last || previous != number.checked_sub(1) =>
            {
                format!("[{number}]\n{text}").into()
            }
            Some((_, text)) => text.into(),
            None if line.starts_with(NOTE_START) => line.into(),
            // A last line that is blank has been trimmed to its number, and the rest is put back later.
            None if is_last => {
                format!("[{}]", line.trim().trim_end_matches(':').parse::<u32>().ok()?).into()
            }
            None => return None,
        });
        previous = numbered.map(|(number, _)| number);
    }
    lines[..start].iter().all(|line| mark_number(line.as_bytes()).is_none()).then_some(shown)
}

/// The number in a line such as `[20]`.
pub(crate) fn mark_number(line: &[u8]) -> Option<u32> {
    let digits = line.strip_prefix(b"[")?.trim_ascii_end().strip_suffix(b"]")?;
    str::from_utf8(digits).ok()?.parse().ok()
}

fn split_number(line: &str) -> Option<(u32, &str)> {
    let line = line.trim_start_matches(' ');
    let (digits, rest) = line.split_at(line.bytes().take_while(u8::is_ascii_digit).count());
    let text = SEPARATORS.iter().find_map(|separator| rest.strip_prefix(separator))?;
    Some((digits.parse().ok()?, text))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::shapes::shown_after;

    #[test]
    fn marks_stand_at_both_ends_on_tens_and_after_a_jump() {
        let read = "  8\tfn a() {\n  9\t\tb();\n 10\t}\n 11\t\n 12\t7\tx\n 27→z\n 28→ w\n 29: v\n";
        let sparse = "[8]\nfn a() {\n\tb();\n[10]\n}\n\n7\tx\n[27]\nz\n w\n[29]\nv\n";
        assert_eq!(shown_after(read, keep_every_tenth), sparse);
    }

    #[test]
    fn numbers_stay_where_bare_text_could_mislead() {
        for read in ["1\ta\n2\t[7]\n3\tb\n", "1\ta\n2\t[tare: x]\n3\tb\n", "1\ta\n2\tb\nerror\n"] {
            assert_eq!(sparse(&Vec::from_iter(read.lines())), None);
        }
    }
}
