//! What the model has in front of it, as a conversation goes on. Notes may point only to that.

use std::borrow::Cow;
use std::slice;

use rustc_hash::FxHashSet;
use tare_agents::Agent;
use tare_engine::{Call, CallId, EarlierText};

use crate::conversation::{Conversation, Step, ToolResult};
use crate::event::ToolCall;

/// A change that a pass asks of the translator.
#[derive(Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Edit {
    /// Gives an [`Output`](crate::Output) another text.
    Replace {
        /// How many events came before it.
        event: usize,
        /// Its whole new text.
        text: String,
    },
}

/// Goes through a conversation, one result at a time.
pub struct Window<'c> {
    agent: Option<&'static Agent>,
    steps: slice::Iter<'c, Step<'c>>,
    tags: FxHashSet<u128>,
    /// `None` where no new note is wanted, since filling it reads every line.
    text: Option<EarlierText<'c>>,
    calls: Vec<CallId>,
}

impl<'c> Window<'c> {
    /// Before the first result. `points_back` says whether [`earlier`](Self::earlier) is wanted.
    pub fn new(conversation: &'c Conversation<'c>, points_back: bool) -> Self {
        let mut text = (points_back && !conversation.is_unsure).then(EarlierText::default);
        if let Some(text) = &mut text {
            text.reserve(conversation.results().map(|result| result.body.len()).sum());
        }
        let (agent, steps) = (conversation.agent, conversation.steps.iter());
        Self { agent, steps, tags: FxHashSet::default(), text, calls: Vec::new() }
    }

    /// Moves on to the next result, which must then be [`settle`](Self::settle)d.
    pub fn next_result(&mut self) -> Option<&'c ToolResult<'c>> {
        loop {
            match self.steps.next()? {
                Step::Compaction => {
                    self.tags.clear();
                    self.calls.clear();
                    self.text = self.text.take().map(|_| EarlierText::default());
                }
                Step::Call { call, tag } => {
                    self.tags.insert(*tag);
                    if let Some(text) = &mut self.text {
                        let numbers_lines = tare_agents::numbers_lines(self.agent, &call.tool);
                        self.calls.push(text.add(&call.tool, &call.input, numbers_lines, *tag));
                    }
                }
                Step::Result(result) => return Some(result),
            }
        }
    }

    /// What kind of call `result` answers, if that can be told.
    pub fn call(&self, result: &ToolResult) -> Option<Call> {
        let ToolCall { tool, input, .. } = result.call;
        tare_agents::call(self.agent, tool, input).filter(|_| !input.is_null())
    }

    /// The text that `result` may point back to, and its own call there.
    pub fn earlier(&self, result: &ToolResult) -> Option<(&EarlierText<'c>, CallId)> {
        self.text.as_ref().zip(self.calls.get(result.call_number).copied())
    }

    /// Takes `result` in, with any new body and the tags of what its notes point to.
    ///
    /// If the client has since cleared one of those, the result stays as it came. The client has
    /// then changed the history itself, from an earlier point, so the cache loses no more.
    pub fn settle(
        &mut self,
        result: &'c ToolResult<'c>,
        new: Option<(&str, &[u128])>,
    ) -> Option<Edit> {
        let is_true = |(_, targets): &(_, &[u128])| targets.iter().all(|it| self.tags.contains(it));
        let body = new.filter(is_true).map(|(body, _)| body);
        let tag = result.tag(body.is_some());
        self.tags.insert(tag);
        if let (Some(text), Some(&call)) = (&mut self.text, self.calls.get(result.call_number)) {
            let output = match body {
                Some(body) => {
                    let lines = [body, result.lines().get(result.body.len()..).unwrap_or_default()];
                    Cow::Owned(tare_agents::frame(&lines.concat()).output.into_owned())
                }
                None => tare_agents::frame(result.lines()).output,
            };
            text.add_result(call, output, tag, body.is_none().then_some(&result.output.digest));
        }
        body.map(|body| Edit::Replace { event: result.event, text: result.with_body(body) })
    }
}
