//! Scores a line by its runs of three characters: whether it reads like what views keep, or drop.

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};

use super::Example;
use super::logistic::{self, Point};
use crate::text::pattern;

/// A line says what sort it is within so many characters.
const READ_CHARACTERS: usize = 130;
/// A run that fewer tools print says more about the tool than about the line.
const LEAST_FAMILIES: usize = 3;
const DECAY: f32 = 3.0;

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Wording(BTreeMap<String, f32>);

impl Wording {
    pub fn fit(examples: &[&Example]) -> Self {
        let (mut lines, mut totals) = (BTreeMap::new(), [0.0; 2]);
        for example in examples {
            for line in &example.lines {
                let weight = example.weight * line.damage / example.lines.len() as f32;
                *lines.entry((&line.text, example.family, example.is_harmful)).or_default() +=
                    weight;
                totals[usize::from(example.is_harmful)] += weight;
            }
        }
        let mut families = BTreeMap::<String, BTreeSet<&str>>::new();
        for (text, family, _) in lines.keys() {
            trigrams(text)
                .into_iter()
                .for_each(|it| _ = families.entry(it).or_default().insert(family));
        }
        families.retain(|_, families| families.len() >= LEAST_FAMILIES);
        let known = Vec::from_iter(families.into_keys());
        let point = |((text, _, is_harmful), weight): ((&String, _, bool), f32)| {
            let all = trigrams(text);
            let places = all.iter().filter_map(|it| known.binary_search(it).ok());
            // Both sides weigh the same, so that a line of unknown runs scores nought.
            let balance =
                examples.len() as f32 / 2.0 / totals[usize::from(is_harmful)].max(f32::EPSILON);
            let inputs = places.map(|place| (place, value(&all))).collect();
            Point { inputs, is_harmful, weight: weight * balance }
        };
        let weights =
            logistic::fit(&Vec::from_iter(lines.into_iter().map(point)), known.len(), DECAY);
        Self(known.into_iter().zip(weights).collect())
    }

    pub fn score(&self, text: &str) -> f32 {
        let all = trigrams(text);
        all.iter().filter_map(|it| self.0.get(it)).sum::<f32>() * value(&all)
    }
}

/// All numbers but nought read alike.
fn trigrams(text: &str) -> BTreeSet<String> {
    let start = String::from_iter(text.trim().chars().take(READ_CHARACTERS));
    let start = format!(" {} ", pattern!("[1-9][0-9]*").replace_all(&start, "1"));
    Vec::from_iter(start.chars()).windows(3).map(String::from_iter).collect()
}

/// A long line's runs count for less each.
fn value(trigrams: &BTreeSet<String>) -> f32 {
    (trigrams.len().max(1) as f32).sqrt().recip()
}
