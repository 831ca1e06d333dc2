//! An MCP server that is never called, and whose tools every request lists.

use std::collections::{BTreeMap, BTreeSet};

use super::{Facts, Offer, Remedy, Setting, Sighting};
use crate::reports::bill::part::mcp_server;

#[derive(Default)]
pub struct IdleServer {
    /// What listing each server's tools cost.
    costs: BTreeMap<String, f64>,
    called: BTreeSet<String>,
}

impl Remedy for IdleServer {
    fn see(&mut self, sighting @ Sighting { timeline, .. }: &Sighting) {
        self.called.extend(
            timeline.called_tools.iter().filter_map(|it| mcp_server(it)).map(str::to_owned),
        );
        for tool in timeline.listed_tools.keys() {
            if let Some(server) = mcp_server(tool) {
                *self.costs.entry(server.to_owned()).or_default() += sighting.cost_of_listing(tool);
            }
        }
    }

    fn offers(&self, facts: &Facts) -> Vec<Offer> {
        // The setting is for all projects, and one that was not read may need the server.
        let is_idle =
            |(server, _): &(&String, _)| facts.is_everywhere && !self.called.contains(*server);
        let offer = |(server, &saving): (&String, &f64)| {
            let setting: Setting = format!("hide-mcp:{server}").parse().ok()?;
            (!setting.is_set(facts.context)).then(|| Offer {
                remedy: "idle_server",
                title: format!("Hide the unused MCP server {server}"),
                saving,
                command: setting.command(),
                basis: "Each request listed its tools, and no session called one.".to_owned(),
                is_sampled: false,
            })
        };
        self.costs.iter().filter(is_idle).filter_map(offer).collect()
    }
}
