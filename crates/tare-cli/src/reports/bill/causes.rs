//! Shares each request's input cost among what its context holds.
//!
//! The provider's counts say how much the context grew, and estimates only divide that growth.

use super::part::{ByCause, Cause, Part};
use super::timeline::{MOST_TOKENS_PER_ESTIMATE, Step, Timeline};

/// One request's account.
pub struct Share<'a> {
    pub step: &'a Step,
    /// The tokens in its context.
    pub held: ByCause,
    /// They add up to its input cost.
    pub costs: ByCause,
}

/// Gives `visit` each request's account. Returns what each result cost while it was in the context.
pub fn share_out<'a>(
    timeline: &'a Timeline,
    mut visit: impl FnMut(Share<'a>),
) -> Vec<(&'a Part, f64)> {
    let (mut held, mut results) = (ByCause::default(), Vec::new());
    for stretch in timeline.steps.chunk_by(|_, next| !next.starts_over()) {
        // What a token that was there from the stretch's start has cost so far.
        let mut running = 0.0;
        let mut entered = Vec::new();
        for step in stretch {
            let scale = grow(&mut held, step);
            entered
                .extend(step.results.iter().map(|it| (it, f64::from(it.tokens) * scale, running)));
            let price = (step.input_cost() - step.miss_cost()) / held.total().max(1.0);
            running += price;

            let mut share = Share { step, held: ByCause::default(), costs: ByCause::default() };
            share.held.add_scaled(&held, step.tokens.input() as f64 / held.total().max(1.0));
            share.costs.add_scaled(&held, price);
            let has_expired = step.pause > step.lifetime;
            let miss = if has_expired { Cause::CacheExpired } else { Cause::CacheBroken };
            share.costs[miss] = step.miss_cost();
            visit(share);
        }
        results.extend(entered.into_iter().map(|(it, size, since)| (it, size * (running - since))));
    }
    results
}

/// Adds what is new in `step`. Returns how many tokens each estimated one stood for.
fn grow(held: &mut ByCause, step: &Step) -> f64 {
    let growth = step.growth() as f64;
    if step.starts_over() {
        let fixed = Some(held[Cause::FixedPrompt]).filter(|it| *it > 0.0).unwrap_or(growth);
        *held = ByCause::default();
        held[Cause::FixedPrompt] = fixed.min(growth);
        held[Cause::Conversation] = growth - fixed.min(growth);
        return 0.0;
    }
    let scale = (growth / step.estimated_growth().max(1) as f64).min(MOST_TOKENS_PER_ESTIMATE);
    held[Cause::Conversation] += growth;
    for part in &step.results {
        held[part.cause] += f64::from(part.tokens) * scale;
        held[Cause::Conversation] -= f64::from(part.tokens) * scale;
    }
    scale
}
