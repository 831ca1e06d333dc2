//! OpenAI Responses: calls and results are items of their own.

use serde::Deserialize;

use super::event::{Event, Events, is_program};
use super::json::Raw;

#[derive(Default, Deserialize)]
#[serde(default, bound(deserialize = "'de: 'a"))]
pub(super) struct Item<'a> {
    r#type: Raw<'a>,
    role: Raw<'a>,
    content: Raw<'a>,
    encrypted_content: Raw<'a>,
    id: Raw<'a>,
    call_id: Raw<'a>,
    caller: Raw<'a>,
    agent: Raw<'a>,
    name: Raw<'a>,
    arguments: Raw<'a>,
    input: Raw<'a>,
    action: Raw<'a>,
    output: Raw<'a>,
}

pub(super) fn add<'a>(events: &mut Events<'a>, item: Item<'a>) {
    let (kind, role) = (item.r#type.word(), item.role.word());
    // Several agents share the list, and each sees only its own items.
    if item.agent.is_given() {
        events.add(Event::UnsureHistory);
    }
    match &*kind {
        _ if is_program(item.caller) => events.add(Event::HiddenCall),
        "function_call" => {
            events.add_call(item.call_id, item.name.string(), item.arguments.arguments());
        }
        "custom_tool_call" => events.add_call(item.call_id, item.name.string(), item.input.value()),
        "local_shell_call" => {
            events.add_call(item.call_id, Some("local_shell".into()), item.action.value());
        }
        // The API's schema has the call's ID in `id`, and its guide in `call_id`.
        "local_shell_call_output" if !item.call_id.is_given() => {
            events.add_result(item.id, item.output, None);
        }
        "function_call_output" | "custom_tool_call_output" | "local_shell_call_output" => {
            events.add_result(item.call_id, item.output, None);
        }
        "compaction" => events.add_compaction(item.encrypted_content),
        _ if role == "user" => events.add_prompt(item.content),
        _ => {}
    }
    // A reference needs no type, and stands for an item that the provider has made.
    let is_reference = kind == "item_reference" || kind.is_empty() && role.is_empty();
    let is_the_models = role == "assistant"
        || kind.ends_with("_call")
        || matches!(&*kind, "reasoning" | "program" | "mcp_approval_request");
    if is_the_models || is_reference {
        events.add(Event::Answer);
    }
}
