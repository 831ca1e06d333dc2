//! Anthropic Messages: calls and results are blocks within messages.

use std::fmt;

use serde::de::{Error, SeqAccess, Visitor};
use serde::{Deserialize, Deserializer};

use super::event::{Event, Events, is_program};
use super::json::Raw;

#[derive(Default, Deserialize)]
#[serde(default, bound(deserialize = "'de: 'a"))]
pub(super) struct Message<'a> {
    role: Raw<'a>,
    content: Option<Content<'a>>,
}

enum Content<'a> {
    Text(String),
    Blocks(Vec<Block<'a>>),
}

#[derive(Default, Deserialize)]
#[serde(default, bound(deserialize = "'de: 'a"))]
struct Block<'a> {
    r#type: Raw<'a>,
    text: Raw<'a>,
    id: Raw<'a>,
    name: Raw<'a>,
    input: Raw<'a>,
    caller: Raw<'a>,
    tool_use_id: Raw<'a>,
    content: Raw<'a>,
    is_error: Raw<'a>,
}

pub(super) fn add<'a>(events: &mut Events<'a>, message: Message<'a>) {
    let role = message.role.word();
    let blocks = match message.content {
        Some(Content::Blocks(blocks)) => blocks,
        Some(Content::Text(text)) if role == "user" => {
            return events.add(Event::Prompt(text));
        }
        _ => Vec::new(),
    };
    for block in blocks {
        match &*block.r#type.word() {
            "text" if role == "user" => events.add_prompt(block.text),
            // One with no summary has failed, and the provider ignores it.
            "compaction" if block.content.is_given() => events.add_compaction(block.content),
            "tool_use" if is_program(block.caller) => events.add(Event::HiddenCall),
            "tool_use" => events.add_call(block.id, block.name.string(), block.input.value()),
            "tool_result" => {
                let is_error = block.is_error.decode().unwrap_or(false);
                events.add_result(block.tool_use_id, block.content, Some(is_error));
            }
            _ => {}
        }
    }
    if role == "assistant" {
        events.add(Event::Answer);
    }
}

/// By hand, since an untagged enum would copy the blocks and lose their place in the body.
impl<'de: 'a, 'a> Deserialize<'de> for Content<'a> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        // Asked for bytes, serde_json takes an array too, and any string whatever its escapes.
        deserializer.deserialize_bytes(ContentVisitor)
    }
}

struct ContentVisitor;

impl<'de> Visitor<'de> for ContentVisitor {
    type Value = Content<'de>;

    fn expecting(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str("a string or an array of blocks")
    }

    fn visit_bytes<E: Error>(self, text: &[u8]) -> Result<Self::Value, E> {
        Ok(Content::Text(str::from_utf8(text).unwrap_or_default().to_owned()))
    }

    fn visit_seq<S: SeqAccess<'de>>(self, mut blocks: S) -> Result<Self::Value, S::Error> {
        let blocks = std::iter::from_fn(|| blocks.next_element().transpose());
        blocks.collect::<Result<_, _>>().map(Content::Blocks)
    }
}
