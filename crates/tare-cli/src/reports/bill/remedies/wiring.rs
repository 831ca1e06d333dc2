//! Wiring tare into an agent. The core is given its past conversations, or a sample of them.

use std::collections::BTreeMap;

use rayon::prelude::*;
use tare_agents::Agent;
use tare_core::{Context, Core};

use super::stretch::Stretch;
use super::{Facts, Offer, Remedy, Sighting};
use crate::terminal::units::{count, plural};
use crate::wiring::is_wired;

/// Results of up to this many tokens are all replayed. Of more, a sample is.
const REPLAYED_TOKENS: u64 = 300_000;
const SAMPLE_SIZE: usize = 8;
/// Without it, no tool can be deferred.
const TOOL_SEARCH: &str = "ToolSearch";

#[derive(Default)]
pub struct Wiring(BTreeMap<&'static str, Past>);

/// One agent's conversations without tare.
struct Past {
    agent: &'static Agent,
    stretches: Vec<Stretch>,
    /// The dollars that deferring its rare tools would have saved.
    deferral: f64,
}

impl Remedy for Wiring {
    fn see(&mut self, sighting: &Sighting) {
        let agent = sighting.timeline.transcript.agent;
        if !sighting.had_tare {
            let new = Past { agent, stretches: Vec::new(), deferral: 0.0 };
            let past = self.0.entry(agent.name).or_insert(new);
            past.stretches.append(&mut Stretch::all_in(sighting));
            past.deferral += deferral(sighting);
        }
    }

    fn offers(&self, facts: &Facts) -> Vec<Offer> {
        let unwired = self.0.values().filter(|past| !is_wired(facts.context, past.agent));
        unwired.map(|past| past.offer(facts)).collect()
    }
}

fn deferral(sighting @ Sighting { timeline, .. }: &Sighting) -> f64 {
    let rare = timeline.transcript.agent.fixed_prompt.rare_tools.iter();
    let can_defer = timeline.listed_tools.contains_key(TOOL_SEARCH);
    let idle = rare.filter(|tool| can_defer && !timeline.called_tools.contains(**tool));
    idle.map(|tool| sighting.cost_of_listing(tool)).sum()
}

impl Past {
    fn offer(&self, facts: &Facts) -> Offer {
        let Self { agent, stretches: all, deferral } = self;
        let is_small = all.iter().map(|stretch| stretch.tokens).sum::<u64>() <= REPLAYED_TOKENS;
        let chosen = match facts.replays_all || is_small || all.len() <= SAMPLE_SIZE {
            true => all.iter().map(|stretch| (stretch, 1.0)).collect(),
            false => sample(all),
        };
        let core = core_for(agent, facts.context);
        let savings: Vec<_> =
            chosen.par_iter().map(|(it, weight)| it.saving(&core) * weight).collect();
        let (is_sampled, total) =
            (chosen.len() < all.len(), plural(all.len() as u64, "conversation"));
        let replayed =
            if is_sampled { format!("{} of {total}", count(chosen.len() as u64)) } else { total };
        Offer {
            remedy: "wire",
            title: format!("Wire tare into {}", agent.title),
            saving: savings.iter().chain(core.policy.lightens_prompt.then_some(deferral)).sum(),
            command: format!("tare init -g --agent {}", agent.name),
            basis: format!("The results of {replayed} were replayed. Recalls are not taken off."),
            is_sampled,
        }
    }
}

/// The stretches that hold evenly spaced dollars, each with the factor that makes its saving stand
/// for its share of all.
fn sample<'a>(all: &'a [Stretch]) -> Vec<(&'a Stretch, f64)> {
    let mut sorted = Vec::from_iter(all);
    // Long conversations repeat more, so the sample should have each length.
    sorted.sort_by_key(|stretch| stretch.tokens);
    let spacing = all.iter().map(|stretch| stretch.cost).sum::<f64>() / SAMPLE_SIZE as f64;
    let mut reached = 0.0;
    let pick = |stretch: &'a Stretch| {
        let before = f64::round(reached / spacing);
        reached += stretch.cost;
        let hits = f64::round(reached / spacing) - before;
        (hits > 0.0).then(|| (stretch, hits * spacing / stretch.cost))
    };
    sorted.into_iter().filter_map(pick).collect()
}

/// With the user's settings and no store.
fn core_for(agent: &'static Agent, context: &Context) -> Core {
    let mut core = Core::new(None);
    (core.agent, core.policy) = (Some(agent), context.configured_policy());
    core.settings = context.read_by(agent, None, None).settings_without_pipelines();
    core
}
