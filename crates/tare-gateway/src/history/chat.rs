//! OpenAI Chat Completions: calls are a list in the assistant's message, and a result is a message.

use serde::Deserialize;

use super::event::{Event, Events};
use super::json::Raw;

#[derive(Default, Deserialize)]
#[serde(default, bound(deserialize = "'de: 'a"))]
pub(super) struct Message<'a> {
    role: Raw<'a>,
    content: Raw<'a>,
    tool_calls: Raw<'a>,
    tool_call_id: Raw<'a>,
}

#[derive(Default, Deserialize)]
#[serde(default, bound(deserialize = "'de: 'a"))]
struct Call<'a> {
    id: Raw<'a>,
    #[serde(alias = "custom")]
    function: Function<'a>,
}

#[derive(Default, Deserialize)]
#[serde(default, bound(deserialize = "'de: 'a"))]
struct Function<'a> {
    name: Raw<'a>,
    #[serde(alias = "input")]
    arguments: Raw<'a>,
}

pub(super) fn add<'a>(events: &mut Events<'a>, message: Message<'a>) {
    match &*message.role.word() {
        "user" => events.add_prompt(message.content),
        "tool" => events.add_result(message.tool_call_id, message.content, None),
        "assistant" => {
            for Call { id, function } in message.tool_calls.decode::<Vec<_>>().unwrap_or_default() {
                events.add_call(id, function.name.string(), function.arguments.arguments());
            }
            events.add(Event::Answer);
        }
        _ => {}
    }
}
