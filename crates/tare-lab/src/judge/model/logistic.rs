//! Logistic regression on sparse inputs, fitted by AdaGrad over all points at once.

use super::{rounded, sigmoid};

const PASSES: usize = 200;
const STEP: f32 = 0.3;

pub struct Point {
    /// The number and the value of each input that is not zero.
    pub inputs: Vec<(usize, f32)>,
    pub is_harmful: bool,
    pub weight: f32,
}

/// A weight for each of `width` inputs. `decay` pulls them to zero.
pub fn fit(points: &[Point], width: usize, decay: f32) -> Vec<f32> {
    let (mut weights, mut squares) = (vec![0.0; width], vec![0.0_f32; width]);
    for _ in 0..PASSES {
        let mut slopes = Vec::from_iter(weights.iter().map(|weight| decay * weight));
        for Point { inputs, is_harmful, weight } in points {
            let score = inputs.iter().map(|(at, value)| weights[*at] * value).sum();
            let error = weight * (sigmoid(score) - f32::from(*is_harmful));
            inputs.iter().for_each(|(at, value)| slopes[*at] += error * value);
        }
        for ((weight, square), slope) in weights.iter_mut().zip(&mut squares).zip(slopes) {
            *square += slope * slope;
            *weight -= STEP * slope / (square.sqrt() + 1e-6);
        }
    }
    weights.into_iter().map(rounded).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn finds_the_log_odds() {
        let points = [(true, 3.0), (false, 1.0)].map(|(is_harmful, weight)| Point {
            inputs: vec![(0, 1.0)],
            is_harmful,
            weight,
        });
        assert_eq!(fit(&points, 2, 0.0), [rounded(3.0_f32.ln()), 0.0]);
    }
}
