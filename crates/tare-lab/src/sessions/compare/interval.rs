//! Confidence intervals for few tasks. Trials of one task resemble each other, so each task gives
//! one number: its mean difference between the arms.

use serde::Serialize;

/// Each tail of a 95% interval is one part in this many.
const TAIL: usize = 40;

#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Interval {
    pub low: f64,
    pub high: f64,
}

impl Interval {
    /// The shifts that the exact sign-flip test does not reject. Its ends are order statistics of
    /// the means of all subsets. It assumes only that the differences are symmetric, as they are
    /// if the arm makes no difference. Fewer than six tasks can reject nothing.
    pub fn of(differences: &[f64]) -> Option<Self> {
        let subsets = 1_usize << differences.len();
        let mean_of = |subset: usize| {
            let members = differences.iter().enumerate().filter(|(bit, _)| subset >> bit & 1 == 1);
            // Sums of thirds miss zero by a rounding error, which must not count as a difference.
            (mean(members.map(|(_, it)| *it)) * 1e9).round() / 1e9 + 0.0
        };
        let mut means = Vec::from_iter((1..subsets).map(mean_of));
        means.sort_by(f64::total_cmp);
        let outside = (subsets / TAIL).checked_sub(1)?;
        Some(Self { low: means[outside], high: means[means.len() - 1 - outside] })
    }

    /// Bounds a rate. Where every task succeeds in both arms the exact interval has no width, though
    /// a few tasks cannot rule out a rare loss. So one that holds zero is widened to what it would
    /// be with one more task lost outright and one won.
    pub fn of_rates(differences: &[f64]) -> Option<Self> {
        let exact = Self::of(differences)?;
        if !exact.holds(0.0) {
            return Some(exact);
        }
        let padded = Self::of(&[differences, &[-1.0, 1.0]].concat())?;
        Some(Self { low: exact.low.min(padded.low), high: exact.high.max(padded.high) })
    }

    pub fn holds(self, value: f64) -> bool {
        (self.low..=self.high).contains(&value)
    }
}

pub fn mean(values: impl Iterator<Item = f64>) -> f64 {
    let (sum, count) = values.fold((0.0, 0.0), |(sum, count), value| (sum + value, count + 1.0));
    sum / count
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn six_tasks_are_the_fewest() {
        assert_eq!(Interval::of(&[1.0, 2.0, 3.0, 4.0, 5.0]), None);
        let six = Interval::of(&[1.0, 2.0, 3.0, 4.0, 5.0, 6.0]);
        assert_eq!(six, Some(Interval { low: 1.0, high: 6.0 }));
    }

    /// Darwin's maize, for which Fisher's sign-flip test gives p = 0.053.
    #[test]
    fn agrees_with_fishers_example() {
        let heights = [49, -67, 8, 16, 6, 23, 28, 41, 14, 29, 56, 24, 75, 60, -48].map(f64::from);
        let Interval { low, high } = Interval::of(&heights).unwrap();
        assert!((-0.5..0.0).contains(&low) && (40.5..41.5).contains(&high), "{low} {high}");
    }

    #[test]
    fn covers_the_truth_when_trials_of_a_task_move_together() {
        let mut random = fastrand::Rng::with_seed(1);
        let mut noise = || random.f64() - random.f64();
        let covers = |_: &u32| {
            let task = |size| 2.0 + f64::from(size) * (3.0 * noise() + noise() + noise());
            Interval::of(&Vec::from_iter((1..=8).map(task))).unwrap().holds(2.0)
        };
        let covered = (0..1000).filter(covers).count();
        assert!((935..=975).contains(&covered), "{covered}");
    }

    #[test]
    fn equal_success_does_not_rule_out_a_loss() {
        assert_eq!(Interval::of_rates(&[0.0; 9]), Some(Interval { low: -0.25, high: 0.25 }));
        assert!(!Interval::of_rates(&[-0.2; 9]).unwrap().holds(0.0));
    }
}
