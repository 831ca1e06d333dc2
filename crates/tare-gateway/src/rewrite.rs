//! Hands a request's conversation to the core, and writes its edits back into the body.

use std::sync::{Mutex, PoisonError};
use std::time::SystemTime;

use tare_conversation::{Conversation, Edit};
use tare_core::{Core, Request};
use tare_store::{Origin, Result, Store};

use crate::Options;
use crate::api::Route;
use crate::history::{History, Memory};

pub(crate) struct Rewriter {
    pub options: Options,
    store: Mutex<Option<Store>>,
    memory: Memory,
}

impl Rewriter {
    pub fn new(options: Options) -> Self {
        Self { options, store: Mutex::default(), memory: Memory::default() }
    }

    /// Opened on first use, and again after a failure or a deletion, so that a repair needs no
    /// restart.
    pub fn store(&self) -> Result<Store> {
        let slot = || self.store.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(store) = slot().clone().filter(|store| !store.is_removed()) {
            return Ok(store);
        }
        *slot() = None;
        let store = Store::open(&self.options.store_folder, SystemTime::now)?;
        Ok(slot().get_or_insert(store.with_limits(self.options.store_limits)).clone())
    }

    /// The body to send, or `None` to send it as it came. After an error nothing may be sent.
    pub fn rewrite(&self, route: Route, body: &[u8], origin: &Origin) -> Result<Option<Vec<u8>>> {
        let Ok(text) = str::from_utf8(body) else { return Ok(None) };
        let Some(history) = History::read(route.api, text, &self.memory) else { return Ok(None) };
        let conversation = Conversation::new(tare_agents::named(&origin.agent), history.events());
        if conversation.results().next().is_none() {
            return Ok(None);
        }
        let request = match (route.is_turn, self.options.refers_back) {
            (false, _) => Request::Inquiry,
            (true, false) => Request::Turn,
            (true, true) => Request::TurnWithReferences,
        };
        let edits = self.core(origin)?.decide(&conversation, request)?;
        Ok((!edits.is_empty()).then(|| splice(body, &history, edits)))
    }

    fn core(&self, origin: &Origin) -> Result<Core> {
        let mut core = Core::new(Some(self.store()?));
        (core.policy.is_on, core.policy.exclude) =
            (self.options.shrinks, self.options.exclude.clone());
        (core.settings, core.origin) = (self.options.settings.clone(), origin.clone());
        core.policy.sparse_line_numbers = self.options.sparse_line_numbers;
        core.policy.keeps_originals = self.options.saves_output;
        core.policy.never_save.clone_from(&self.options.never_save);
        // The agent has applied its cap already.
        core.settings.cap = usize::MAX;
        Ok(core)
    }
}

/// Copies `body`, with the string of each edited result replaced. The edits are in order.
fn splice(body: &[u8], history: &History, edits: Vec<Edit>) -> Vec<u8> {
    let (mut out, mut copied) = (Vec::with_capacity(body.len()), 0);
    let places: Vec<_> = history.places().collect();
    for edit in edits {
        if let Edit::Replace { event, text } = edit {
            out.extend(&body[copied..places[event].start]);
            serde_json::to_writer(&mut out, &text).expect("a string can be written to memory");
            copied = places[event].end;
        }
    }
    out.extend(&body[copied..]);
    out
}
