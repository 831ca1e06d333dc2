//! The default judge: scores each lost line, and turns the worst score into a probability.

pub mod calibration;
pub mod trees;

use serde::{Deserialize, Serialize};

use self::calibration::Curve;
use self::trees::Trees;
use super::features::{Features, describe};
use super::loss::align;
use super::{Pair, Verdict};
use crate::mask::visible;

/// The score of a pair that loses nothing.
const NO_LOSS: f32 = -10.0;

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
    /// The AUC on the labelled tools of a model that was trained in the same way without them.
    pub unseen_auc: f64,
    pub calibration: Curve,
    pub trees: Trees,
}

impl Model {
    pub fn embedded() -> anyhow::Result<Self> {
        Ok(serde_json::from_str(include_str!("../data/model.json"))?)
    }

    pub fn judge(&self, pair: &Pair) -> Verdict {
        let ranked = rank(&self.trees, pair);
        Verdict::new(
            self.calibration.probability(worst(&ranked)).into(),
            ranked.iter().map(|(line, _)| *line),
            &Vec::from_iter(visible(pair.raw).lines().map(str::to_owned)),
        )
    }
}

/// The number and the score of each lost line, the most missed first.
pub fn rank(trees: &Trees, pair: &Pair) -> Vec<(usize, f32)> {
    let lines = describe(pair, &align(pair.raw, pair.view));
    let mut ranked = Vec::from_iter(lines.iter().map(|it| (it.line, trees.score(&it.numbers))));
    ranked.sort_by(|a, b| b.1.total_cmp(&a.1));
    ranked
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
