//! Makes long outputs: from a template, and from a fixture. The same input gives the same text.

use crate::cases::Part;
use crate::text::pattern;

/// Each side of a flood passes the default cap.
const FLOOD_LINES: usize = 520;
/// A fixture is repeated until it is twice the default cap, but at most so many times.
const REPEATED_BYTES: usize = 60_000;
const MOST_COPIES: usize = 400;
/// One failure in so many has a cause of its own.
const RARITY: usize = 53;

/// How many different causes a template's failures have.
#[derive(Clone, Copy)]
pub enum Causes {
    Few,
    Many,
}

/// Six letters that differ for each number, so that no filter can fold lines by their shape.
fn word(number: usize) -> String {
    let mut rest = number * 7_919;
    let syllable = |_| {
        let (consonant, vowel) = (b"bdfgklmnprstvz"[rest % 14], b"aeiou"[rest / 14 % 5]);
        rest /= 70;
        [char::from(consonant), char::from(vowel)]
    };
    (0..3).flat_map(syllable).collect()
}

pub fn expand(parts: &[Part], causes: Causes) -> String {
    let cause = |number: usize| match causes {
        Causes::Few if !number.is_multiple_of(RARITY) => "the basket has no currency".to_owned(),
        _ => format!(
            "the {} tariff cannot be applied to a {} basket",
            word(number),
            word(number + 1)
        ),
    };
    let copy = |part: &Part, number: usize| {
        let text = part.text.replace("{n}", &number.to_string()).replace("{word}", &word(number));
        text.replace("{cause}", &cause(number)) + "\n"
    };
    let copies = parts.iter().flat_map(|it| (1..=it.times.unwrap_or(1)).map(move |n| (it, n)));
    copies.map(|(part, number)| copy(part, number)).collect()
}

/// `output` in the middle of a long log, where a blind cut would take it.
pub fn in_a_flood(output: &str) -> String {
    let line = |number| {
        format!(
            "moved crate {} from the yard to shelf {} of the depot\n",
            word(number),
            word(number * 3)
        )
    };
    let log = |first| String::from_iter((first..first + FLOOD_LINES).map(line));
    log(1) + output + &log(FLOOD_LINES + 1)
}

/// `output` many times over, with other messages in the middle copy. None if it has no message.
pub fn with_a_rare_cause(output: &str) -> Option<String> {
    let label =
        pattern!(r"(?m)(?:^|[ \]])(?:error|\w+Error|\w+Exception)(?:\[\w+\]| [A-Z]+\d+)?: ");
    let rare = label.replace_all(output, format!("${{0}}{} ", word(RARITY)));
    let half = output.repeat((REPEATED_BYTES / output.len().max(1)).clamp(2, MOST_COPIES) / 2);
    (rare != output).then(|| format!("{half}{rare}{half}"))
}

#[cfg(test)]
mod tests {
    use std::collections::HashSet;

    use super::*;
    use crate::cases::{DEFAULT_CAP, catalogue};

    #[test]
    fn every_template_passes_the_cap() {
        for long in &catalogue().long_outputs {
            assert!(expand(&long.parts, Causes::Few).len() > DEFAULT_CAP, "{}", long.name);
        }
    }

    #[test]
    fn causes_are_few_or_all_different() {
        let parts = [Part { text: "{cause}".to_owned(), times: Some(2 * RARITY) }];
        let distinct = |causes| HashSet::<&str>::from_iter(expand(&parts, causes).lines()).len();
        assert_eq!([Causes::Few, Causes::Many].map(distinct), [3, 2 * RARITY]);
    }

    #[test]
    fn a_fixture_is_buried_deeper_than_the_cap_reaches() {
        let error = format!("a.c:1: error: no lamp\n{}\n", "x".repeat(200));
        let (flood, repeated) = (in_a_flood(&error), with_a_rare_cause(&error).unwrap());
        let rare = format!("error: {} no lamp", word(RARITY));
        for (text, needle) in [(&flood, "error"), (&repeated, &rare)] {
            let (before, after) = text.split_once(needle).unwrap();
            assert!(before.len().min(after.len()) > DEFAULT_CAP / 2 && !after.contains(needle));
        }
        assert_eq!(with_a_rare_cause("all is well\n"), None);
    }
}
