//! What one message says, whichever API it is for. It depends on that message's bytes alone.

use std::borrow::Cow;
use std::ops::Range;

use serde_json::Value;
pub(super) use tare_conversation::Event;
use tare_conversation::{Output, ToolCall};

use super::json::{Raw, offset_in};

/// An event, and for an output where its JSON string is in its message.
pub(super) type Placed = (Event, Range<usize>);

/// Gathers the events of one message.
pub(super) struct Events<'a> {
    /// The body, from the message's start.
    message: &'a str,
    pub list: Vec<Placed>,
}

impl<'a> Events<'a> {
    pub fn new(message: &'a str) -> Self {
        Self { message, list: Vec::new() }
    }

    pub fn add(&mut self, event: Event) {
        self.list.push((event, 0..0));
    }

    pub fn add_prompt(&mut self, content: Raw) {
        let texts = content.texts().into_iter().filter_map(Raw::string);
        texts.for_each(|text| self.add(Event::Prompt(text.into())));
    }

    pub fn add_compaction(&mut self, summary: Raw) {
        self.add(Event::Compaction(summary.word().into()));
    }

    pub fn add_call(&mut self, id: Raw, tool: Option<Cow<str>>, input: Value) {
        let call = id.string().zip(tool);
        self.add(call.map_or(Event::HiddenCall, |(id, tool)| {
            Event::Call(ToolCall { id: id.into(), tool: tool.into(), input })
        }));
    }

    pub fn add_result(&mut self, call_id: Raw, content: Raw<'a>, is_error: Option<bool>) {
        let Some(call_id) = call_id.string() else { return };
        for part in content.texts() {
            let Some(text) = part.string() else { continue };
            let start = offset_in(self.message, part.json());
            let (call_id, text) = (call_id.to_string(), text.into());
            let output = Output { call_id, text, is_error, ..Output::default() };
            self.list.push((Event::Output(output), start..start + part.json().len()));
        }
    }
}

/// Whether a call comes from code that the provider runs. That code reads the result, and the
/// model never sees it.
pub(super) fn is_program(caller: Raw) -> bool {
    caller.is_given() && caller.value()["type"] != "direct"
}
