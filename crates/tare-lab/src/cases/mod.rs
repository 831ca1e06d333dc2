//! What the lab runs: a line, the scene that it runs in, and the interface that takes it to the binary.

pub mod added;
mod agents;
mod catalogue;
pub mod fixtures;
mod stress;

pub use self::agents::{Frame, Hook, Plugin, Provider, Shell};
pub use self::catalogue::{Catalogue, Probe, Project, Setup, catalogue};
pub use self::stress::{DEFAULT_CAP, LongOutput, Lookalike, PAUSE, Part, Reader, SHOWN_FILE};

use crate::process::{Output, Streams};
use crate::text::digest;

#[derive(Clone)]
pub struct Case {
    /// The project, fixture or file that it comes from.
    pub origin: String,
    pub line: String,
    pub scene: Scene,
    pub interface: Interface,
    pub streams: Streams,
    pub setup: Option<&'static Setup>,
    /// The shell form that the line was put in.
    pub form: Option<&'static str>,
    /// The program, with the flags that the seed chose for it.
    pub sample: Option<(String, Vec<String>)>,
    /// Programs and files without which it is skipped.
    pub needs: Vec<String>,
    /// How often the stand-in pauses while it prints.
    pub pauses: usize,
    pub expected: Expected,
}

/// What a case asks beyond the contract's general rules.
#[derive(Clone, Default)]
pub struct Expected {
    /// A program computed the output from the tool's, so a difference means that it was misfed.
    pub is_exact: bool,
    /// Text that no filter may drop without a note.
    pub kept: Vec<String>,
    /// The lines that a TOML filter's inline test says are left.
    pub declared: Option<String>,
    /// The text of a file that the line shows, which must come through unchanged.
    pub file_text: Option<String>,
    /// How many bytes the agent shows, where the case has one command and knows the agent.
    pub cap: Option<usize>,
}

#[derive(Clone)]
pub enum Scene {
    /// Real tools in a sample project.
    Project(&'static Project),
    /// The line runs, with a stand-in for the tool.
    Replay(StandIn),
    /// Nothing runs: this is what the line once printed.
    Saved(Output),
}

#[derive(Clone)]
pub struct StandIn {
    pub program: String,
    pub output: Output,
}

/// How a command, or its output, reaches the binary.
#[derive(Clone, Copy)]
pub enum Interface {
    Wrapper,
    Rewrite,
    Filter,
    /// With the name of one of its agents.
    Hook(&'static Hook, &'static str),
    Plugin(&'static Plugin),
    Shell(&'static Shell),
    Gateway(&'static Provider),
    /// The line calls one of the binary's own subcommands.
    Probe(&'static Probe),
}

impl Interface {
    pub fn name(self) -> String {
        match self {
            Self::Wrapper => "wrapper".to_owned(),
            Self::Rewrite => "rewrite".to_owned(),
            Self::Filter => "filter".to_owned(),
            Self::Hook(hook, agent) if hook.agents.len() > 1 => format!("hook-{agent}"),
            Self::Hook(hook, _) => format!("hook-{}", hook.name),
            Self::Plugin(plugin) => format!("plugin-{}", plugin.agent),
            Self::Shell(shell) => format!("shell-{}", shell.name),
            Self::Gateway(provider) => format!("gateway-{}", provider.name),
            Self::Probe(_) => "subcommand".to_owned(),
        }
    }

    pub fn agent(self) -> Option<&'static str> {
        match self {
            Self::Hook(_, agent) => Some(agent),
            Self::Plugin(plugin) => Some(&plugin.agent),
            Self::Shell(shell) => Some(&shell.name),
            _ => None,
        }
    }

    /// Whether the binary gets the output after the command has run without it.
    pub fn is_passive(self) -> bool {
        match self {
            Self::Filter | Self::Plugin(_) | Self::Gateway(_) => true,
            Self::Hook(hook, _) => hook.command.is_none(),
            Self::Wrapper | Self::Rewrite | Self::Shell(_) | Self::Probe(_) => false,
        }
    }

    /// An MCP tool's result comes with no command.
    pub fn tells_the_command(self) -> bool {
        !matches!(self, Self::Hook(hook, _) if !hook.request.contains("$COMMAND"))
    }
}

impl Case {
    pub fn new(origin: &str, line: &str, scene: Scene, interface: Interface) -> Self {
        Self {
            origin: origin.to_owned(),
            line: line.to_owned(),
            scene,
            interface,
            streams: Streams::Merged,
            setup: None,
            form: None,
            sample: None,
            needs: Vec::new(),
            pauses: 0,
            expected: Expected::default(),
        }
    }

    /// A passive interface is handed one text.
    pub fn captured_streams(&self) -> Streams {
        if self.interface.is_passive() { Streams::Merged } else { self.streams }
    }

    /// Does not change between runs, so that runs can be compared.
    pub fn id(&self) -> String {
        let setup = self.setup.map(|setup| format!("+{}", setup.name)).unwrap_or_default();
        let detail = digest(format!("{:?} {}", self.streams, self.line));
        format!("{}/{}{setup}/{detail}", self.origin, self.interface.name())
    }
}
