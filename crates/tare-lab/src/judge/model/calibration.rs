//! Turns a score into a probability, by a logistic curve.

use serde::{Deserialize, Serialize};

use super::{rounded, sigmoid};
use crate::judge::metrics::Scored;

const PASSES: usize = 5_000;
const STEP: f32 = 0.1;

/// The log-odds at a score of zero, and their growth with the score.
#[derive(Serialize, Deserialize)]
pub struct Curve(f32, f32);

impl Curve {
    /// Fits by gradient descent on the log loss.
    pub fn fit(outcomes: &[Scored]) -> Self {
        let (mut curve, step) = (Self(0.0, 0.0), STEP / outcomes.len() as f32);
        for _ in 0..PASSES {
            let (mut base, mut growth) = (0.0, 0.0);
            for it in outcomes {
                let error = curve.probability(it.score as f32) - f32::from(it.is_harmful);
                (base, growth) = (base + error, growth + error * it.score as f32);
            }
            curve = Self(curve.0 - step * base, curve.1 - step * growth);
        }
        Self(rounded(curve.0), rounded(curve.1))
    }

    pub fn probability(&self, score: f32) -> f32 {
        sigmoid(self.0 + self.1 * score)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn gives_the_share_of_harmful_pairs_at_each_score() {
        let of = |score, harmful| (0..4).map(move |at| Scored { score, is_harmful: at < harmful });
        let curve = Curve::fit(&Vec::from_iter(of(-1.0, 1).chain(of(3.0, 3))));
        assert_eq!([-1.0, 3.0].map(|score| rounded(curve.probability(score))), [0.25, 0.75]);
    }
}
