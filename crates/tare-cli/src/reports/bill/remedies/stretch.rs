//! The results between two compactions, which the core is given again to see what it would save.

use std::cmp::Reverse;
use std::ops::ControlFlow;
use std::sync::Arc;

use tare_agents::transcripts::{self, Outcome, Transcript};
use tare_conversation::{Conversation, Edit, Event, Output, ToolCall};
use tare_core::Core;
use tare_engine::estimate_tokens;

use super::Sighting;
use crate::reports::history::is_reachable;

/// No model's context holds more, so this bounds the memory only on a damaged transcript.
const MOST_TOKENS: u64 = 1_000_000;

pub struct Stretch {
    transcript: Arc<Transcript>,
    /// Each result's number in the transcript, and the dollars for one of its tokens.
    results: Vec<(u32, f32)>,
    pub tokens: u64,
    /// What they all cost.
    pub cost: f64,
}

impl Stretch {
    /// Those of a conversation that cost anything.
    pub fn all_in(&Sighting { timeline, worths, .. }: &Sighting) -> Vec<Self> {
        let (transcript, mut all) = (Arc::new(timeline.transcript.clone()), Vec::<Self>::new());
        for (step, worth) in timeline.steps.iter().zip(worths) {
            let goes_on = |it: &mut Self| !step.starts_over() && it.tokens <= MOST_TOKENS;
            let mut stretch = all.pop_if(goes_on).unwrap_or_else(|| Self {
                transcript: Arc::clone(&transcript),
                results: Vec::new(),
                tokens: 0,
                cost: 0.0,
            });
            for part in &step.results {
                stretch.results.push((part.number, worth.of_result as f32));
                stretch.tokens += u64::from(part.tokens);
                stretch.cost += f64::from(part.tokens) * worth.of_result;
            }
            all.push(stretch);
        }
        all.retain(|stretch| stretch.cost > 0.0);
        all
    }

    /// In dollars.
    pub fn saving(&self, core: &Core) -> f64 {
        let (events, worths) = self.events();
        let saving = |edit| {
            let Edit::Replace { event, text } = edit else { return 0.0 };
            let Event::Output(output) = &events[event] else { return 0.0 };
            let [before, after] = [&output.text, &text].map(|it| estimate_tokens(it.as_bytes()));
            (before as f64 - after as f64) * f64::from(worths[event / 2])
        };
        core.replay(&Conversation::new(core.agent, &events)).into_iter().map(saving).sum()
    }

    /// A call and a result for each result that the agent's wiring reaches, and the worth of each.
    fn events(&self) -> (Vec<Event>, Vec<f32>) {
        let (agent, mut wanted) = (self.transcript.agent, self.results.clone());
        wanted.sort_by_key(|(number, _)| Reverse(*number));
        let can_reach = |call: &transcripts::Call| {
            agent.sees_conversation
                || tare_agents::call(Some(agent), &call.tool, &call.input)
                    .is_some_and(|it| is_reachable(&it, agent))
        };
        let (mut events, mut worths, mut number) = (Vec::new(), Vec::new(), 0);
        // The file was read a moment ago. If it is gone now, the estimate only leans low.
        let _ = self.transcript.read(|event| {
            if let transcripts::Event::Returned(call, outcome) = event {
                if let Some((_, worth)) = wanted.pop_if(|it| it.0 == number)
                    && !outcome.is_refusal
                    && can_reach(&call)
                {
                    events.extend(pair(&call, outcome));
                    worths.push(worth);
                }
                number += 1;
            }
            if wanted.is_empty() { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
        });
        (events, worths)
    }
}

fn pair(call: &transcripts::Call, Outcome { output, exit_code, .. }: Outcome) -> [Event; 2] {
    let transcripts::Call { id, tool, input } = call.clone();
    let is_error = exit_code.map(|code| code != 0);
    let output = Output { call_id: id.clone(), text: output, is_error, ..Output::default() };
    [Event::Call(ToolCall { id, tool, input }), Event::Output(output)]
}
