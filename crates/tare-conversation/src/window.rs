//! What the model has in front of it, as a conversation goes on. Notes may point only to that.

use std::borrow::Cow;
use std::slice;

use rustc_hash::FxHashMap;
use tare_agents::Agent;
use tare_engine::{Call, CallId, EarlierText, SPARSE_NUMBERS_NOTE};

use crate::conversation::{Conversation, Step, ToolResult};
use crate::event::ToolCall;
use crate::keys::join;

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
    /// The tag of each call and result, with the sum of all tags before its call.
    tags: FxHashMap<u128, u128>,
    sum: u128,
    /// The same sum for each call.
    sums: Vec<u128>,
    explains_numbers: bool,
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
        Self {
            agent,
            steps,
            tags: FxHashMap::default(),
            sum: 0,
            sums: Vec::new(),
            explains_numbers: false,
            text,
            calls: Vec::new(),
        }
    }

    /// Moves on to the next result, which must then be [`settle`](Self::settle)d.
    pub fn next_result(&mut self) -> Option<&'c ToolResult<'c>> {
        loop {
            match self.steps.next()? {
                Step::Compaction => {
                    self.tags.clear();
                    self.calls.clear();
                    self.sums.clear();
                    self.explains_numbers = false;
                    self.text = self.text.take().map(|_| EarlierText::default());
                }
                Step::Call { call, tag } => {
                    self.sums.push(self.sum);
                    self.add_tag(*tag, self.sum);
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

    /// Whether the model has been told how to read a file with most line numbers left out.
    pub fn explains_numbers(&self) -> bool {
        self.explains_numbers
    }

    /// What to store with notes that point to `targets`, for [`settle`](Self::settle) to check.
    ///
    /// A note names its target by the calls since, as in "the previous Read". So it depends on all
    /// that lies between too, for which one more tag stands.
    pub fn dependencies(&self, mut targets: Vec<u128>) -> Vec<u128> {
        let seal = self.seal(&targets);
        targets.extend(seal);
        targets
    }

    /// Takes `result` in, with any new body and what its notes depend on.
    ///
    /// If the client has since changed any of that, the result stays as it came. The client has
    /// then changed the history itself, from an earlier point, so the cache loses no more.
    pub fn settle(
        &mut self,
        result: &'c ToolResult<'c>,
        new: Option<(&str, &[u128])>,
    ) -> Option<Edit> {
        let is_true = |(_, targets): &(_, &[u128])| {
            let seal = self.seal(targets);
            targets.iter().all(|tag| self.tags.contains_key(tag) || seal == Some(*tag))
        };
        let body = new.filter(is_true).map(|(body, _)| body);
        let tag = result.tag(body.is_some());
        self.add_tag(tag, self.sums.get(result.call_number).copied().unwrap_or_default());
        self.explains_numbers =
            self.explains_numbers || body.unwrap_or(result.body()).contains(SPARSE_NUMBERS_NOTE);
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

    fn add_tag(&mut self, tag: u128, sum_before_call: u128) {
        self.tags.insert(tag, sum_before_call);
        self.sum = self.sum.wrapping_add(tag);
    }

    /// Stands for all calls and results since the call of each of `targets` that is still there.
    fn seal(&self, targets: &[u128]) -> Option<u128> {
        let since =
            targets.iter().filter_map(|tag| Some(self.sum.wrapping_sub(*self.tags.get(tag)?)));
        since.map(|sum| join([sum])).reduce(u128::wrapping_add)
    }
}
