//! How each agent is run without a user. Its tool calls are read by `tare_agents::transcripts`.

mod claude;
mod pi;

use std::process::Command;

use serde_json::Value;

use super::cost::Usage;
use super::workspace::Workspace;

#[derive(Clone, Copy, clap::ValueEnum)]
pub enum Agent {
    Pi,
    Claude,
}

impl Agent {
    pub fn driver(self) -> &'static Driver {
        match self {
            Self::Pi => &pi::DRIVER,
            Self::Claude => &claude::DRIVER,
        }
    }
}

pub struct Driver {
    /// The program's name, which is also the value of `tare init --agent`.
    pub name: &'static str,
    /// About what its system prompt and tools take, for the estimate.
    pub prompt_tokens: u64,
    /// The variable with the key, which `configure` must hide from the agent's commands.
    pub key_variable: &'static str,
    /// Writes its settings, and adds what makes it answer the prompt and exit.
    pub configure: fn(&mut Command, &Workspace, &Request) -> anyhow::Result<()>,
    /// The ID and the usage of the model's reply, if a row of the transcript holds one.
    pub reply: fn(&Value) -> Option<(&str, Usage)>,
}

pub struct Request<'a> {
    pub prompt: &'a str,
    pub model: &'a str,
    pub base_url: Option<&'a str>,
}

/// `names` are the agent's for fresh input, cache reads, cache writes and output.
fn usage(usage: &Value, names: [&str; 4]) -> Usage {
    let [fresh, cache_read, cache_write, output] =
        names.map(|name| usage[name].as_u64().unwrap_or_default());
    Usage { fresh, cache_read, cache_write, output }
}
