//! What a caller can choose about a view.

use std::sync::Arc;

use crate::call::SHELL_TOOL;
use crate::filter::Filter;
use crate::pipeline::Pipeline;

/// How the engine behaves.
#[derive(Clone)]
pub struct Settings {
    /// Remove noise and reshape, but cut nothing.
    pub lossless: bool,
    /// How many bytes of a command's output the agent passes on. A longer view is cut to fit.
    pub cap: usize,
    /// Record each step in the report.
    pub explain: bool,
    /// The output is stderr alone, which a user's filter sees only if it asks to.
    pub is_stderr: bool,
    /// Filters that run before the built-in ones.
    pub filters: Vec<Arc<dyn Filter>>,
    /// The first of these that selects the capture decides its stages.
    pub pipelines: Vec<Pipeline>,
    /// The agent's tool that the output is from, for pipelines. See [`Call`](crate::Call).
    pub tool: String,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            lossless: false,
            cap: 30_000,
            explain: false,
            is_stderr: false,
            filters: Vec::new(),
            pipelines: Vec::new(),
            tool: SHELL_TOOL.to_owned(),
        }
    }
}
