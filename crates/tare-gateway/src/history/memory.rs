//! Remembers the messages that were read, since each request repeats nearly all of the last.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use rustc_hash::FxHashMap;
use tare_agents::json::count_values;
use xxhash_rust::xxh3::{xxh3_64, xxh3_128};

use super::event::Placed;
use crate::api::Api;

/// A message is looked up by its start, since its end is not yet known. This much mostly holds a
/// call's ID. A shorter message is read again.
const START_BYTES: usize = 128;
/// How many messages with the same start are kept.
const MOST_ALIKE: usize = 8;
/// Past this all is forgotten, which costs each conversation one slower request.
const MOST_BYTES: usize = 16 << 20;
/// A message with more values and lines than these two allow is read again each time.
const FREE_VALUES: usize = 32;
const LEAST_BYTES_PER_VALUE: usize = 12;

#[derive(Default)]
pub(crate) struct Memory(Mutex<Index>);

#[derive(Default)]
struct Index {
    by_start: FxHashMap<(Api, u64), Vec<Known>>,
    bytes: usize,
}

#[derive(Clone)]
struct Known {
    length: usize,
    hash: u128,
    events: Arc<[Placed]>,
}

impl Memory {
    /// The length and the events of the message that `rest` starts with.
    pub(super) fn recall(&self, api: Api, rest: &[u8]) -> Option<(usize, Arc<[Placed]>)> {
        let alike = self.index().by_start.get(&start(api, rest)?)?.clone();
        let is_there = |it: &Known| rest.get(..it.length).map(xxh3_128) == Some(it.hash);
        alike.into_iter().rfind(is_there).map(|it| (it.length, it.events))
    }

    /// `message` is an object or an array, so that no longer value can start with it.
    pub(super) fn keep(&self, api: Api, message: &[u8], events: &Arc<[Placed]>) {
        let length = message.len();
        let Some(start) = start(api, message).filter(|_| length <= MOST_BYTES) else { return };
        // Many tiny values or lines take far more memory than the bytes by which it is bounded.
        let lines = memchr::memmem::find_iter(message, br"\n").count();
        if count_values(message) + lines > FREE_VALUES + length / LEAST_BYTES_PER_VALUE {
            return;
        }
        let known = Known { length, hash: xxh3_128(message), events: Arc::clone(events) };
        let mut index = self.index();
        if index.bytes + length > MOST_BYTES {
            *index = Index::default();
        }
        let alike = index.by_start.entry(start).or_default();
        let freed = if alike.len() == MOST_ALIKE { alike.remove(0).length } else { 0 };
        alike.push(known);
        index.bytes = index.bytes + length - freed;
    }

    fn index(&self) -> MutexGuard<'_, Index> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

fn start(api: Api, message: &[u8]) -> Option<(Api, u64)> {
    Some((api, xxh3_64(message.get(..START_BYTES)?)))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn message(start: usize, length: usize) -> Vec<u8> {
        format!("[{start},{}0]", " ".repeat(length)).into()
    }

    fn knows(memory: &Memory, api: Api, message: &[u8]) -> bool {
        let found = memory.recall(api, &[message, b",{}]}"].concat());
        found.is_some_and(|(length, _)| length == message.len())
    }

    #[test]
    fn a_message_is_known_by_all_its_bytes_and_its_api() {
        let (memory, mut changed) = (Memory::default(), message(1, 999));
        for length in [999, 500] {
            memory.keep(Api::Chat, &message(1, length), &Arc::default());
        }
        assert!([999, 500].iter().all(|&length| knows(&memory, Api::Chat, &message(1, length))));
        assert!(!knows(&memory, Api::Messages, &changed));
        changed[900] = b'\n';
        assert!(!knows(&memory, Api::Chat, &changed));
    }

    #[test]
    fn a_message_of_tiny_values_or_blank_lines_is_not_kept() {
        for message in [format!("[{}0]", "0,".repeat(999)), format!("[\"{}\"]", r"\n".repeat(999))]
        {
            let memory = Memory::default();
            memory.keep(Api::Chat, message.as_bytes(), &Arc::default());
            assert!(!knows(&memory, Api::Chat, message.as_bytes()));
        }
    }

    #[test]
    fn what_is_kept_is_bounded() {
        let many_alike = (0..=MOST_ALIKE).map(|n| message(1, START_BYTES + n)).collect();
        let large = vec![message(1, MOST_BYTES / 2), message(2, MOST_BYTES / 2)];
        for messages in [many_alike, large] {
            let memory = Memory::default();
            messages.iter().for_each(|it| memory.keep(Api::Chat, it, &Arc::default()));
            let forgotten = messages.iter().rposition(|it| !knows(&memory, Api::Chat, it));
            assert_eq!(forgotten, Some(0));
        }
    }
}
