//! Finds the tool calls and results in a request's body, whichever API it is for.
//!
//! Each value is decoded alone. One that cannot be, such as a string with half a surrogate pair,
//! is passed over, and the results around it are still sent as they were before.

mod chat;
mod cursor;
mod edits;
mod event;
mod json;
mod memory;
mod messages;
mod responses;

use std::ops::Range;
use std::sync::Arc;

use serde::de::IgnoredAny;

use self::cursor::Cursor;
use self::event::{Event, Events, Placed};
use self::json::offset_in;
pub(crate) use self::memory::Memory;
use crate::api::Api;

#[derive(Default)]
pub(crate) struct History {
    /// Where each message starts in the body, and what it says.
    messages: Vec<(usize, Arc<[Placed]>)>,
}

impl History {
    /// `None` if the body is not a conversation.
    pub fn read(api: Api, body: &str, memory: &Memory) -> Option<Self> {
        let list = if api == Api::Responses { "input" } else { "messages" };
        let (mut history, mut cursor, mut allows_edits) =
            (Self::default(), Cursor::new(body), false);
        cursor.object(|field, cursor| {
            if field != list {
                allows_edits |= edits::allows_edits(field, cursor.value()?);
                return Some(());
            }
            // Of two fields with one name, parsers take the last.
            history.messages.clear();
            cursor.array(|cursor| {
                let start = offset_in(body, cursor.rest());
                let events = read_message(api, cursor, memory)?;
                history.messages.extend((!events.is_empty()).then_some((start, events)));
                Some(())
            })
        })?;
        history.messages.extend(allows_edits.then(|| (0, [(Event::UnsureHistory, 0..0)].into())));
        cursor.rest().is_empty().then_some(history)
    }

    pub fn events(&self) -> impl Iterator<Item = &Event> {
        self.messages.iter().flat_map(|(_, events)| events.iter().map(|(event, _)| event))
    }

    /// For each event that is an output, where its JSON string is in the body.
    pub fn places(&self) -> impl Iterator<Item = Range<usize>> {
        self.messages.iter().flat_map(|(start, events)| {
            events.iter().map(move |(_, place)| start + place.start..start + place.end)
        })
    }
}

fn read_message(api: Api, cursor: &mut Cursor, memory: &Memory) -> Option<Arc<[Placed]>> {
    let rest = cursor.rest();
    if let Some((length, events)) = memory.recall(api, rest.as_bytes()) {
        return cursor.skip(length).map(|()| events);
    }
    let mut events = Events::new(rest);
    let is_read = match api {
        Api::Messages => cursor.value().map(|message| messages::add(&mut events, message)),
        Api::Chat => cursor.value().map(|message| chat::add(&mut events, message)),
        Api::Responses => cursor.value().map(|item| responses::add(&mut events, item)),
    }
    .is_some();
    if !is_read {
        // One message of an unknown form must not undo the decisions for all the others.
        return cursor.value().map(|IgnoredAny| Arc::default());
    }
    let events = events.list.into();
    memory.keep(api, &rest.as_bytes()[..cursor.passed(rest)], &events);
    Some(events)
}
