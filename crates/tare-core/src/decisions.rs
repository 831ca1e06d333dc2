//! Shrinks the results of a conversation that is sent again with every request.
//!
//! A provider caches a conversation by its exact text, and may refuse one whose past has changed.
//! So each result is decided once, stored before it is first sent, and sent alike ever after.

use std::panic::{AssertUnwindSafe, catch_unwind};

use tare_conversation::{Conversation, Edit, ToolResult, Window};
use tare_engine::EarlierText;
use tare_store::{Decision, Error, Result, Store, Way};

use crate::core::Core;
use crate::newest::Admitted;
use crate::record::Record;
use crate::result::{Draft, Job};
use crate::secrets;

/// What a request asks for.
#[derive(Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum Request {
    /// Nothing new is decided, as when tokens are only counted.
    Inquiry,
    /// The model's next turn. New results are filtered.
    Turn,
    /// The same, and new results may also point back to earlier text.
    TurnWithReferences,
}

impl Core {
    /// The edits that give each result its decision. After an error nothing may be sent.
    pub fn decide(&self, conversation: &Conversation, request: Request) -> Result<Vec<Edit>> {
        let store = self.store.as_ref().ok_or(Error::Unsaved)?;
        let results: Vec<&ToolResult> = conversation.results().collect();
        let mut decisions = store.decisions(&Vec::from_iter(results.iter().map(|it| it.key)))?;
        if request != Request::Inquiry {
            settle_answered(store, &results, &mut decisions)?;
            self.keep_alive(store, &results, &decisions);
        }
        let is_worth_a_search = |(result, decision): (&&ToolResult, &Option<Decision>)| {
            decision.is_none() && result.body().len() >= EarlierText::LEAST_BYTES
        };
        let points_back = request == Request::TurnWithReferences
            && results.iter().zip(&decisions).any(is_worth_a_search);

        let (mut window, mut edits) = (Window::new(conversation, points_back), Vec::new());
        for mut decision in decisions {
            let Some(result) = window.next_result() else { break };
            if decision.is_none() && request != Request::Inquiry {
                decision = Some(self.decide_new(store, result, &window)?);
            }
            let rewrite = decision.and_then(|it| it.rewrite);
            edits.extend(
                window.settle(result, rewrite.as_ref().map(|it| (&*it.text, &*it.targets))),
            );
        }
        Ok(edits)
    }

    /// Returns the decision that stands, which is another request's if that came first.
    fn decide_new(&self, store: &Store, result: &ToolResult, window: &Window) -> Result<Decision> {
        let unchanged = || Ok(store.decide_unchanged(&[result.key])?.swap_remove(0));
        let frame = tare_agents::frame(result.body());
        let admitted = self.admit(window, result, &frame, &frame.output, Way::Gateway);
        let Some(Admitted { call, exit_code, counted }) = admitted else { return unchanged() };

        if !self.policy.may_save(&call.command.text) {
            return unchanged();
        }
        let mut record = Record::begin(self, &call.command.text, Way::Gateway, 1);
        record.add_raw(0, result.output.text.as_bytes());
        let job =
            Job { call: &call, exit_code, is_fitted_to_cap: false, place: Some((window, result)) };
        let output = (frame.output.as_bytes(), frame.output.len() as u64);
        let draft =
            catch_unwind(AssertUnwindSafe(|| self.draft(job, record.handle(), output, |_| {})));
        // Providers refuse an empty text part.
        let draft = draft.ok().flatten().filter(|draft| !draft.text.trim().is_empty());
        // A decision's text outlasts `tare forget`, so it must hold no secret. Nor may an
        // original that is saved with no note to need it.
        let is_harmless = |draft: &Draft| {
            let is_cut = record.is_named_in(draft.text.as_bytes());
            !secrets::are_in(if is_cut { &draft.text } else { &result.output.text }.as_bytes())
        };
        let Some(draft) = draft.filter(is_harmless) else {
            if counted.is_none() {
                record.finish_unchanged(exit_code, false);
            }
            return unchanged();
        };
        let body = frame.around(&draft.text);
        record.add_view(result.with_body(&body).as_bytes());
        let entry = record.entry(draft.filters, exit_code);
        let recording = record.recording.ok_or(Error::Unsaved)?;
        let handle = recording.handle();
        let decision = recording.decide(result.key, &body, &draft.targets, &entry)?;
        let is_ours = decision.rewrite.as_ref().is_some_and(|rewrite| rewrite.handle == handle);
        self.withdraw(counted.filter(|_| is_ours));
        Ok(decision)
    }

    /// Puts off the expiry of decisions in use, and saves again the originals that their notes
    /// name. What fails here is still due at the next request.
    fn keep_alive(&self, store: &Store, results: &[&ToolResult], decisions: &[Option<Decision>]) {
        let mut due = Vec::new();
        for (result, decision) in results.iter().zip(decisions) {
            let Some(decision) = decision else { continue };
            due.extend(decision.is_due_for_renewal.then_some(result.key));
            if let Some(rewrite) = decision.rewrite.as_ref().filter(|_| decision.needs_original) {
                let call = tare_agents::call(None, &result.call.tool, &result.call.input);
                let command = call.map(|call| call.command.text).unwrap_or_default();
                let raw = &result.output.text;
                // A secret must not come back once it has expired, or was forgotten on request.
                if self.policy.may_save(&command)
                    && !secrets::are_in(raw.as_bytes())
                    && store.restore(rewrite, &self.origin, &secrets::mask(&command), raw).is_err()
                {
                    return;
                }
            }
        }
        if !due.is_empty() {
            let _ = store.renew(&due);
        }
    }
}

/// An answered result with no decision was first sent without the gateway. That is stored too, or
/// a fork of the conversation in which it is the newest would decide otherwise for both.
fn settle_answered(
    store: &Store,
    results: &[&ToolResult],
    decisions: &mut [Option<Decision>],
) -> Result<()> {
    let pairs = results.iter().zip(decisions);
    let unsettled = pairs.filter(|(result, decision)| result.is_answered && decision.is_none());
    let (keys, slots): (Vec<_>, Vec<_>) =
        unsettled.map(|(result, slot)| (result.key, slot)).unzip();
    if !keys.is_empty() {
        for (slot, decision) in slots.into_iter().zip(store.decide_unchanged(&keys)?) {
            *slot = Some(decision);
        }
    }
    Ok(())
}
