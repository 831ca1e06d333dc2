//! The default judge: scores each lost line, and turns the worst score into a probability.

pub mod logistic;
pub mod trees;
pub mod wording;

use serde::{Deserialize, Serialize};

use self::trees::Trees;
use self::wording::Wording;
use super::features::{Features, describe};
use super::loss::align;
use super::{Pair, Verdict};
use crate::mask::visible;

/// The score of a pair that loses nothing.
const NO_LOSS: f32 = -10.0;
/// The trees know some of what the wording says.
const WORDING_SHARE: f32 = 0.7;

/// Lost lines to learn from: all of a harmless view, or those that a harmful cut has hit.
pub struct Example<'a> {
    pub family: &'a str,
    pub lines: Vec<Features>,
    pub is_harmful: bool,
    pub weight: f32,
}

#[derive(Serialize, Deserialize)]
pub struct Model {
    /// The features that it was trained on.
    pub features: Vec<String>,
    /// A pair's log-odds at a score of nought, and their growth with the score.
    pub calibration: [f32; 2],
    pub scorer: Scorer,
}

/// A part that is left at its default adds nothing.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Scorer {
    pub wording: Wording,
    pub trees: Trees,
}

impl Model {
    pub fn embedded() -> anyhow::Result<Self> {
        Ok(serde_json::from_str(include_str!("../data/model.json"))?)
    }

    pub fn judge(&self, pair: &Pair) -> Verdict {
        let ranked = self.scorer.rank(&describe(pair, &align(pair.raw, pair.view)));
        let [base, growth] = self.calibration;
        Verdict::new(
            sigmoid(base + growth * worst(&ranked)).into(),
            ranked.iter().map(|(line, _)| *line),
            &Vec::from_iter(visible(pair.raw).lines().map(str::to_owned)),
        )
    }
}

impl Scorer {
    /// The number and the score of each line, the most missed first.
    pub fn rank(&self, lines: &[Features]) -> Vec<(usize, f32)> {
        let score = |line: &Features| {
            let wording = self.wording.score(&line.text) * line.damage.sqrt();
            (line.line, self.trees.score(&line.numbers) + WORDING_SHARE * wording)
        };
        let mut ranked = Vec::from_iter(lines.iter().map(score));
        ranked.sort_by(|a, b| b.1.total_cmp(&a.1));
        ranked
    }
}

/// A view is as bad as its worst loss, so that many harmless ones add up to nothing.
pub fn worst(ranked: &[(usize, f32)]) -> f32 {
    ranked.first().map_or(NO_LOSS, |(_, score)| *score)
}

fn sigmoid(odds: f32) -> f32 {
    1.0 / (1.0 + (-odds).exp())
}

/// Keeps the model's file short.
fn rounded(value: f32) -> f32 {
    (value * 1000.0).round() / 1000.0
}
