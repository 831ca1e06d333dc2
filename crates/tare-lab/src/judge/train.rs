//! Trains the default judge, and chooses its form by measurement.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt;

use anyhow::Context;
use serde::Serialize;

use super::examples::examples;
use super::features::{self, describe};
use super::labels::Labels;
use super::loss::align;
use super::metrics::{Scored, auc};
use super::model::logistic::{self, Point};
use super::model::trees::Trees;
use super::model::wording::Wording;
use super::model::{Example, Model, Scorer, worst};
use super::plant::Capture;

const FOLDS: usize = 4;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Form {
    Wording,
    Trees,
    TreesAndWording,
}

#[derive(Serialize)]
pub struct Choice {
    captures: usize,
    validation_pairs: usize,
    validation_auc: BTreeMap<Form, f64>,
    chosen: Form,
}

/// Chooses a form and calibrates it by cross-validation over the tools of `validation`, and then fits it to all.
pub fn train(
    mut captures: Vec<Capture>,
    validation: &Labels,
    held_out: &Labels,
) -> anyhow::Result<(Model, Choice)> {
    captures.retain(|capture| !held_out.covers(capture));
    let examples = examples(&captures);
    let (samples, _) = validation.samples(&captures);
    let families = BTreeSet::from_iter(samples.iter().map(|it| it.capture.family()));
    let mut outcomes = BTreeMap::<Form, Vec<Scored>>::new();
    for fold in 0..FOLDS.min(families.len()) {
        let unseen = BTreeSet::from_iter(families.iter().copied().skip(fold).step_by(FOLDS));
        let forms = fit_forms(examples.iter().filter(|it| !unseen.contains(it.family)));
        for sample in samples.iter().filter(|it| unseen.contains(it.capture.family())) {
            let lines = describe(&sample.pair(), &align(&sample.capture.raw, &sample.view));
            for (form, scorer) in &forms {
                let (score, is_harmful) =
                    (worst(&scorer.rank(&lines)).into(), sample.kind.is_some());
                outcomes.entry(*form).or_default().push(Scored { score, is_harmful });
            }
        }
    }
    let figures = BTreeMap::from_iter(
        outcomes.iter().filter_map(|(form, it)| Some((*form, auc(it.iter().copied())?))),
    );
    let best = figures.iter().max_by(|a, b| a.1.total_cmp(b.1));
    let (&chosen, _) = best.context("no validation label matches its fixture")?;
    let model = Model {
        features: features::names(),
        calibration: calibrate(&outcomes[&chosen]),
        scorer: fit_forms(examples.iter())[&chosen].clone(),
    };
    let (captures, validation_pairs) = (captures.len(), samples.len());
    Ok((model, Choice { captures, validation_pairs, validation_auc: figures, chosen }))
}

impl fmt::Display for Choice {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        writeln!(out, "AUC on {} validation pairs", self.validation_pairs)?;
        for (form, auc) in &self.validation_auc {
            writeln!(out, "  {auc:.3}  {form:?}")?;
        }
        writeln!(out, "Trained {:?} on {} captures", self.chosen, self.captures)
    }
}

fn fit_forms<'a>(examples: impl Iterator<Item = &'a Example<'a>>) -> BTreeMap<Form, Scorer> {
    let examples = Vec::from_iter(examples);
    let (wording, trees) = (Wording::fit(&examples), Trees::fit(&examples));
    BTreeMap::from([
        (Form::Wording, Scorer { wording: wording.clone(), ..Scorer::default() }),
        (Form::Trees, Scorer { trees: trees.clone(), ..Scorer::default() }),
        (Form::TreesAndWording, Scorer { wording, trees }),
    ])
}

fn calibrate(outcomes: &[Scored]) -> [f32; 2] {
    let point = |it: &Scored| Point {
        inputs: vec![(0, 1.0), (1, it.score as f32)],
        is_harmful: it.is_harmful,
        weight: 1.0,
    };
    let weights = logistic::fit(&Vec::from_iter(outcomes.iter().map(point)), 2, 0.0);
    [weights[0], weights[1]]
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::judge::plant::tests::capture;

    fn trained(held_out_raw: &str) -> Model {
        let of_tool = |tool| {
            let view = format!("{tool}.c:3: error: no such name\n");
            capture(
                &format!("{tool}/a"),
                &format!("Fetching {tool}...\n{view}Leaving {tool}...\n"),
                &view,
            )
        };
        let mut captures = Vec::from(["one", "two", "three", "four"].map(of_tool));
        captures.push(capture("unseen/a", held_out_raw, "kept\n"));
        let labels = |name| {
            Labels::parse(&format!("['{name}/a']\nerror = ['error: no such name']")).unwrap()
        };
        train(captures, &labels("four"), &labels("unseen")).unwrap().0
    }

    #[test]
    fn training_learns_repeats_itself_and_is_blind_to_held_out_tools() {
        let [model, again] = ["kept\nthis\n", "error: that\nkept\n"].map(trained);
        assert_eq!(serde_json::to_string(&model).unwrap(), serde_json::to_string(&again).unwrap());
        let new = capture("new/a", "Fetching x...\nx.c:9: error: no such type\n", "");
        let [fair, harmful] = ["x.c:9: error: no such type\n", "Fetching x...\n"]
            .map(|it| model.judge(&new.with(it)));
        assert!(fair.probability < 0.5 && harmful.probability > 0.5, "{fair:?} {harmful:?}");
    }

    #[test]
    fn the_embedded_model_was_trained_on_these_features() {
        assert_eq!(
            Model::embedded().unwrap().features,
            features::names(),
            "train it again; see docs/judge.md"
        );
    }
}
