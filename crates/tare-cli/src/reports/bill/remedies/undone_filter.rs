//! A filter whose views were recalled so often that the turns cost more than it saved.

use super::{Facts, Offer, Remedy, Setting};
use crate::reports::bill::saved::Saving;
use crate::terminal::units::{money, plural};

/// Fewer may be chance.
const LEAST_RECALLS: u64 = 3;

pub struct UndoneFilter;

impl Remedy for UndoneFilter {
    fn offers(&self, facts: &Facts) -> Vec<Offer> {
        let offer = |(filter, saving): (&String, &Saving)| {
            let setting: Setting = format!("exclude:{filter}").parse().ok()?;
            (saving.recalls >= LEAST_RECALLS && !setting.is_set(facts.context)).then(|| Offer {
                remedy: "undone_filter",
                title: format!("Turn off tare's filter {filter}"),
                saving: -net_of_all_that_go(filter, facts),
                command: setting.command(),
                basis: format!(
                    "It saved {}, and {} of its views cost {}.",
                    money(saving.gross),
                    plural(saving.recalls, "recall"),
                    money(saving.undone),
                ),
                is_sampled: false,
            })
        };
        facts.saved.filters.iter().filter_map(offer).collect()
    }
}

/// Excluding a filter's commands also stops every other filter that serves one of them.
fn net_of_all_that_go(filter: &str, facts: &Facts) -> f64 {
    let commands = |name: &str| {
        tare_engine::tools().find(|tool| tool.name == name).map_or(&[][..], |it| it.commands)
    };
    let is_excluded = |command: &&str| {
        commands(filter).iter().any(|it| format!("{command} ").starts_with(&format!("{it} ")))
    };
    let stopped = facts.saved.filters.iter().filter(|(it, _)| commands(it).iter().any(is_excluded));
    stopped.map(|(_, saving)| saving.net()).sum()
}
