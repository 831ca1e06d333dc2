//! Claude Code's one-hour cache. Each write costs more, and a pause under an hour costs nothing.

use super::{Facts, Offer, Remedy, Setting, Sighting};
use crate::reports::bill::timeline::{FIVE_MINUTES, HOUR, Step};
use crate::reports::prices::dollars;
use crate::terminal::units::plural;

#[derive(Default)]
pub struct HourCache {
    saving: f64,
    /// The misses that it would have spared.
    pauses: u64,
}

impl Remedy for HourCache {
    fn see(&mut self, Sighting { timeline, .. }: &Sighting) {
        if timeline.transcript.agent.name != "claude" {
            return;
        }
        let befores = [None].into_iter().chain(timeline.steps.iter().map(Some));
        let asides = timeline.asides.iter().map(|step| (step, None));
        for (step, before) in timeline.steps.iter().zip(befores).chain(asides) {
            let (rates, written) = (step.rates(), step.tokens.cache_write);
            // With no price of its own, the longer cache would look free.
            if rates.cache_write_1h > rates.cache_write {
                let spared = before.map_or(0, |before| spared(before, step));
                self.pauses += u64::from(spared > 0);
                self.saving += dollars(written, rates.cache_write)
                    - dollars(written - spared, rates.cache_write_1h)
                    - dollars(spared, rates.cache_read);
            }
        }
    }

    fn offers(&self, facts: &Facts) -> Vec<Offer> {
        if Setting::HourCache.is_set(facts.context) {
            return Vec::new();
        }
        vec![Offer {
            remedy: "hour_cache",
            title: "Keep the cache for an hour".to_owned(),
            saving: self.saving,
            command: Setting::HourCache.command(),
            basis: format!(
                "The cache expired in {} of under an hour. The dearer writes are taken off.",
                plural(self.pauses, "pause")
            ),
            is_sampled: false,
        }]
    }
}

/// The tokens that were written again, and that a longer cache would still have had.
fn spared(before: &Step, step: &Step) -> u64 {
    let would_be_warm = before.lifetime == FIVE_MINUTES
        && (FIVE_MINUTES..=HOUR).contains(&step.pause)
        && before.model.name == step.model.name;
    if would_be_warm { step.missed().min(step.tokens.cache_write) } else { 0 }
}
