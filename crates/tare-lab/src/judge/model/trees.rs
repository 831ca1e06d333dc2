//! Gradient-boosted trees. Their thresholds are drawn at random, which carries over to unseen tools better.

use serde::{Deserialize, Serialize};

use super::{Example, rounded, sigmoid};

const TREES: usize = 150;
const DEPTH: usize = 8;
const STEP: f32 = 0.12;
/// Shrinks leaves that hold little weight.
const SMOOTHING: f32 = 20.0;
/// A split that lowers the loss by less is not worth its place in the model's file.
const LEAST_GAIN: f32 = 1.5;
/// A line with less of its example's blame is left out of a tree, which saves most of the time.
const LEAST_BLAME: f32 = 0.01;

#[derive(Serialize, Deserialize)]
pub struct Trees(Vec<Tree>);

#[derive(Serialize, Deserialize)]
#[serde(untagged)]
enum Tree {
    Leaf(f32),
    /// A feature, a threshold, and the branches for a value up to it and above it.
    Split(usize, f32, Box<Tree>, Box<Tree>),
}

/// A line, with the first and second derivatives of its loss.
#[derive(Clone, Copy)]
struct Gradient<'a> {
    numbers: &'a [f32],
    slope: f32,
    curve: f32,
}

impl Trees {
    pub fn fit(examples: &[&Example]) -> Self {
        let mut random = fastrand::Rng::with_seed(0);
        let mut scores = Vec::from_iter(examples.iter().map(|it| vec![0.0; it.lines.len()]));
        let mut trees = Vec::new();
        for _ in 0..TREES {
            let gradients = examples
                .iter()
                .zip(&scores)
                .flat_map(|(example, scores)| gradients(example, scores));
            let tree = Tree::grow(gradients.collect(), DEPTH, &mut random);
            for (score, line) in
                scores.iter_mut().flatten().zip(examples.iter().flat_map(|it| &it.lines))
            {
                *score += tree.score(&line.numbers);
            }
            trees.push(tree);
        }
        Self(trees)
    }

    pub fn score(&self, numbers: &[f32]) -> f32 {
        self.0.iter().map(|tree| tree.score(numbers)).sum()
    }
}

/// A view is judged by its worst line, so the lines that score highest take the blame for an error.
fn gradients<'a>(example: &'a Example, scores: &[f32]) -> Vec<Gradient<'a>> {
    let total: f32 = scores.iter().map(|score| score.exp()).sum();
    let blames = Vec::from_iter(scores.iter().map(|score| score.exp() / total));
    let chance = sigmoid(blames.iter().zip(scores).map(|(blame, score)| blame * score).sum());
    let slope = example.weight * (f32::from(example.is_harmful) - chance);
    let curve = example.weight * (chance * (1.0 - chance)).max(0.02);
    let least = LEAST_BLAME.min(0.5 / scores.len() as f32);
    let blamed = example.lines.iter().zip(blames).filter(|(_, blame)| *blame > least);
    blamed
        .map(|(line, blame)| Gradient {
            numbers: &line.numbers,
            slope: slope * blame,
            curve: curve * blame,
        })
        .collect()
}

impl Tree {
    fn grow(gradients: Vec<Gradient>, depth: usize, random: &mut fastrand::Rng) -> Self {
        let (slope, curve) =
            gradients.iter().fold((0.0, 0.0), |sum, it| (sum.0 + it.slope, sum.1 + it.curve));
        let width = gradients.first().filter(|_| depth > 0).map_or(0, |it| it.numbers.len());
        let offers = Vec::from_iter((0..width / 3).map(|_| {
            let feature = random.usize(..width);
            (feature, rounded(gradients[random.usize(..gradients.len())].numbers[feature] + 0.001))
        }));
        let mut sums_above = vec![(0.0, 0.0); offers.len()];
        for it in &gradients {
            for ((feature, threshold), sums) in offers.iter().zip(&mut sums_above) {
                let is_above = f32::from(it.numbers[*feature] > *threshold);
                *sums = (sums.0 + is_above * it.slope, sums.1 + is_above * it.curve);
            }
        }
        let worth = |slope: f32, curve: f32| slope * slope / (curve + SMOOTHING);
        let gains = sums_above.iter().map(|above| {
            worth(above.0, above.1) + worth(slope - above.0, curve - above.1) - worth(slope, curve)
        });
        let best = offers.into_iter().zip(gains).max_by(|a, b| a.1.total_cmp(&b.1));
        let Some(((feature, threshold), _)) = best.filter(|it| it.1 > LEAST_GAIN) else {
            return Self::Leaf(rounded(STEP * slope / (curve + SMOOTHING)));
        };
        let (above, below) = gradients.into_iter().partition(|it| it.numbers[feature] > threshold);
        let [below, above] =
            [below, above].map(|gradients| Box::new(Self::grow(gradients, depth - 1, random)));
        Self::Split(feature, threshold, below, above)
    }

    fn score(&self, numbers: &[f32]) -> f32 {
        match self {
            Self::Leaf(score) => *score,
            Self::Split(feature, threshold, _, above) if numbers[*feature] > *threshold => {
                above.score(numbers)
            }
            Self::Split(_, _, below, _) => below.score(numbers),
        }
    }
}
