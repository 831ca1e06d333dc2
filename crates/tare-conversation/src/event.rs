//! What happens in a conversation.

use serde_json::Value;
use tare_engine::Digest;

/// One thing that happened.
#[non_exhaustive]
pub enum Event {
    /// The user's words.
    Prompt(String),
    /// A summary has replaced all that came before, which the model no longer sees.
    Compaction(String),
    /// The model called a tool.
    Call(ToolCall),
    /// A call whose result must stay as it is, and may not be pointed to.
    HiddenCall,
    /// A tool answered.
    Output(Output),
    /// The model has spoken, so the provider has seen all that came before.
    Answer,
    /// The model may be shown other earlier text than these events have, as when several agents
    /// share one list or the provider may drop old results.
    UnsureHistory,
}

/// A call of one of the agent's tools.
pub struct ToolCall {
    /// The provider's ID for it.
    pub id: String,
    /// The agent's name for the tool.
    pub tool: String,
    /// The arguments. Null if they could not be decoded.
    pub input: Value,
}

/// A result, or one text part of a result.
#[derive(Default)]
pub struct Output {
    /// The ID of the call that it answers.
    pub call_id: String,
    /// The text, with the agent's own words around it.
    pub text: String,
    /// `None` where the API has no such flag.
    pub is_error: Option<bool>,
    /// Keeps the lines found in `text`, for a later conversation that shares this value.
    pub digest: Digest,
}
