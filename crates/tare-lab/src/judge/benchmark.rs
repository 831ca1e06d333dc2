//! Measures a judge on planted over-filtering against legitimate compression.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt;

use anyhow::Context;
use serde::Serialize;

use super::labels::{Labels, Sample};
use super::metrics::{Calibration, Scored, auc, auc_interval};
use super::plant::Capture;
use super::{Judge, Kind};
use crate::mask::visible;

/// A harmful view that removes less of the text than this is small, and a harmless one over `LARGE` is large.
const SMALL: f64 = 0.3;
const LARGE: f64 = 0.5;

#[derive(Serialize)]
pub struct Figures {
    judge: String,
    /// Those that got a verdict. Every figure is about them.
    pairs: usize,
    harmful: usize,
    tools: usize,
    auc: f64,
    auc_interval: Option<[f64; 2]>,
    /// The built-in model has seen these tools. This is its method's AUC when they are left out.
    unseen_auc: Option<f64>,
    /// The AUC of judging by the share of text removed.
    baseline_auc: f64,
    /// Each kind against all harmless pairs.
    kinds: BTreeMap<String, Part>,
    small_harmful_against_large_harmless: Part,
    calibration: Calibration,
    /// For each reason, the pairs left without a verdict.
    no_verdict: BTreeMap<String, usize>,
    /// Labels whose text is no longer in their fixture's view.
    stale_labels: usize,
    tokens_spent: u64,
}

#[derive(Serialize)]
struct Part {
    harmful: usize,
    harmless: usize,
    auc: Option<f64>,
}

struct Judged<'a> {
    sample: &'a Sample<'a>,
    scored: Scored,
    removed: f64,
}

pub fn measure(judge: &Judge, labels: &Labels, captures: &[Capture]) -> anyhow::Result<Figures> {
    let (mut samples, found) = labels.samples(captures);
    // What a small budget reaches is then a fair sample.
    fastrand::Rng::with_seed(0).shuffle(&mut samples);
    let answers = judge.judge_all(&Vec::from_iter(samples.iter().map(Sample::pair)))?;
    let (mut judged, mut no_verdict) = (Vec::new(), BTreeMap::new());
    for (sample, answer) in samples.iter().zip(answers) {
        let [raw, view] = [&sample.capture.raw, &sample.view].map(|it| visible(it).len() as f64);
        match answer.map(|it| Scored { score: it.probability, is_harmful: sample.kind.is_some() }) {
            Ok(scored) => judged.push(Judged { sample, scored, removed: 1.0 - view / raw }),
            Err(reason) => *no_verdict.entry(reason).or_default() += 1,
        }
    }
    let scored = Vec::from_iter(judged.iter().map(|it| it.scored));
    let too_few = || format!("too few pairs got a verdict to measure anything: {no_verdict:?}");
    let mut tools = BTreeMap::<&str, Vec<Scored>>::new();
    judged.iter().for_each(|it| tools.entry(it.sample.capture.tool()).or_default().push(it.scored));
    let kinds = BTreeSet::from_iter(judged.iter().filter_map(|it| it.sample.kind));
    let of_kind = |kind: &str| Part::of(&judged, |it| it.sample.kind.is_none_or(|own| own == kind));
    Ok(Figures {
        judge: judge.name(),
        pairs: judged.len(),
        harmful: scored.iter().filter(|it| it.is_harmful).count(),
        tools: tools.len(),
        auc: auc(scored.clone()).with_context(too_few)?,
        auc_interval: auc_interval(&Vec::from_iter(tools.into_values())),
        unseen_auc: match &judge.0 {
            Kind::Default(model) => Some(model.unseen_auc),
            Kind::Endpoint(_) => None,
        },
        baseline_auc: auc(judged.iter().map(|it| Scored { score: it.removed, ..it.scored }))
            .with_context(too_few)?,
        kinds: kinds.into_iter().map(|kind| (kind.to_owned(), of_kind(kind))).collect(),
        small_harmful_against_large_harmless: Part::of(&judged, |it| {
            if it.scored.is_harmful { it.removed < SMALL } else { it.removed > LARGE }
        }),
        calibration: Calibration::of(&scored),
        no_verdict,
        stale_labels: labels.count() - found,
        tokens_spent: judge.tokens_spent(),
    })
}

impl Part {
    fn of(judged: &[Judged], is_in: impl Fn(&Judged) -> bool) -> Self {
        let scored = Vec::from_iter(judged.iter().filter(|it| is_in(it)).map(|it| it.scored));
        let harmful = scored.iter().filter(|it| it.is_harmful).count();
        Self { harmful, harmless: scored.len() - harmful, auc: auc(scored) }
    }
}

impl fmt::Display for Part {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let auc = self.auc.map_or("none ".to_owned(), |auc| format!("{auc:.3}"));
        write!(out, "{auc}  ({} against {})", self.harmful, self.harmless)
    }
}

impl fmt::Display for Figures {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let Self { judge, pairs, harmful, tools, auc, baseline_auc, calibration, .. } = self;
        writeln!(
            out,
            "Judge: {judge}\n{pairs} pairs of {tools} tools, {harmful} of them harmful\n"
        )?;
        let interval =
            self.auc_interval.map(|[low, high]| format!("  (95%: {low:.3} to {high:.3})"));
        writeln!(out, "{:<32}{auc:.3}{}", "AUC", interval.unwrap_or_default())?;
        for (kind, part) in &self.kinds {
            writeln!(out, "  {kind:<30}{part}")?;
        }
        writeln!(
            out,
            "  {:<30}{}",
            "small harmful, large harmless", self.small_harmful_against_large_harmless
        )?;
        if let Some(auc) = self.unseen_auc {
            writeln!(out, "{:<32}{auc:.3}", "AUC if not trained on them")?;
        }
        writeln!(out, "{:<32}{baseline_auc:.3}\n", "AUC of the share removed")?;
        writeln!(
            out,
            "Brier score {:.3}, calibration error {:.3}",
            calibration.brier, calibration.expected_error
        )?;
        for bin in &calibration.bins {
            let (said, was) = (bin.mean_probability, bin.harmful_share);
            writeln!(out, "  said {said:.2}, harmful {was:.2}  ({} pairs)", bin.pairs)?;
        }
        if self.stale_labels > 0 {
            writeln!(out, "Labels that no longer match their fixture: {}", self.stale_labels)?;
        }
        super::ranking::write_costs(out, &self.no_verdict, self.tokens_spent)
    }
}
