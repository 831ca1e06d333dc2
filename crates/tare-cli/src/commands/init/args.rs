//! The flags of `tare init`, and which agents they pick.

use anyhow::anyhow;
use tare_agents::{Agent, Mode};
use tare_core::Context;

use crate::wiring;

/// Wire tare into the coding agents on this machine
///
/// Shows what will change and asks. With no terminal it does not ask: it wires the agents that are
/// named, or with -g those that it finds and Claude Code. An agent whose permission rules would be
/// affected is wired only when it is named, or on your answer.
#[derive(clap::Args)]
pub struct Args {
    /// Put rules files in the home folder, not in this project. Hooks are user-wide either way
    #[arg(short, long)]
    pub global: bool,
    /// Write a set-up into this project that is safe to commit. It is for Claude Code
    #[arg(long, conflicts_with_all = ["global", "claude_md", "as_rtk"])]
    pub team: bool,
    /// Wire this agent, whether or not it is found. May be repeated
    #[arg(long, value_name = "NAME", value_parser = known_agent, value_delimiter = ',')]
    agent: Vec<&'static Agent>,
    /// Short for --agent codex
    #[arg(long)]
    codex: bool,
    /// Short for --agent copilot
    #[arg(long)]
    copilot: bool,
    /// Short for --agent gemini
    #[arg(long)]
    gemini: bool,
    /// Short for --agent opencode
    #[arg(long)]
    opencode: bool,
    /// Give Claude Code a section in CLAUDE.md, in place of hooks
    #[arg(long, conflicts_with = "hook_only")]
    pub claude_md: bool,
    /// Write no rules files
    #[arg(long)]
    hook_only: bool,
    /// Do not ask
    #[arg(short, long, visible_alias = "auto-patch")]
    pub yes: bool,
    /// Take rtk's hooks out
    #[arg(long)]
    pub replace_rtk: bool,
    /// Make a link named rtk, so that whatever calls rtk gets tare. Wires only the agents named
    #[arg(long)]
    pub as_rtk: bool,
    /// Show the changes and make none
    #[arg(long, visible_alias = "no-patch")]
    pub dry_run: bool,
    /// The same as `tare status`
    #[arg(long)]
    pub show: bool,
    /// Take tare out
    #[arg(long)]
    pub uninstall: bool,
}

fn known_agent(name: &str) -> anyhow::Result<&'static Agent> {
    tare_agents::named(&name.to_ascii_lowercase()).ok_or_else(|| {
        let mut names: Vec<_> = tare_agents::all().iter().map(|agent| agent.name).collect();
        names.sort_unstable();
        anyhow!("the agents are {}", names.join(", "))
    })
}

impl Args {
    pub fn is_named(&self, agent: &Agent) -> bool {
        let flags = [
            ("claude", self.claude_md),
            ("codex", self.codex),
            ("copilot", self.copilot),
            ("gemini", self.gemini),
            ("opencode", self.opencode),
        ];
        flags.contains(&(agent.name, true))
            || self.agent.iter().any(|named| named.name == agent.name)
    }

    pub fn names_any(&self) -> bool {
        tare_agents::all().iter().any(|agent| self.is_named(agent))
    }

    pub fn selects(&self, agent: &Agent, context: &Context) -> bool {
        if self.names_any() || self.as_rtk {
            return self.is_named(agent);
        }
        if self.team {
            return agent.has_team_wiring();
        }
        self.uninstall
            || wiring::has_agent(context, agent)
            || (self.global && agent.name == "claude")
    }

    pub fn mode(&self) -> Mode {
        match (self.claude_md, self.hook_only) {
            _ if self.team => Mode::Team,
            (true, _) => Mode::RulesOnly,
            (_, true) => Mode::HookOnly,
            _ => Mode::Best,
        }
    }
}
