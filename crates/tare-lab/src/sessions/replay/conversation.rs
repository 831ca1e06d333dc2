//! Follows one session twice over: as it was recorded, and with views in place of its outputs.

use std::collections::{HashSet, VecDeque};

use serde::Serialize;
use tare_agents::Agent;

use super::input::{Printed, Session, Step};
use super::report::{Failure, Loss, Report, Sums};
use super::terms::{Kind, Term, terms};
use super::viewer::{View, Viewer};
use crate::interfaces::has_note;
use crate::mask::visible;
use crate::text::{amount, count_tokens, excerpt};

/// A term counts as taken from an output if the model writes it within this many results.
const RECENT_RESULTS: usize = 10;
/// An agent compacts its conversation at about this size, and older text leaves it.
const CONTEXT_TOKENS: usize = 200_000;

/// What input costs, as multiples of the price of a token that is not cached.
#[derive(clap::Args, Clone, Copy, Serialize)]
pub struct Pricing {
    /// The price of writing a token to the cache, as a multiple of the input price
    #[arg(long, value_name = "FACTOR", default_value_t = 1.25, value_parser = amount)]
    pub cache_write: f64,
    /// The price of reading a token from the cache, likewise
    #[arg(long, value_name = "FACTOR", default_value_t = 0.1, value_parser = amount)]
    pub cache_read: f64,
    /// The size of the system prompt and tools, which each request reads from the cache
    #[arg(long, value_name = "TOKENS", default_value_t = 15_000)]
    pub prompt_tokens: u32,
}

/// One text in the conversation.
struct Message {
    /// As the model would read it with the binary in place.
    shown: String,
    /// The number of tokens in the recorded text.
    tokens: usize,
    /// How many requests came before the first that held it.
    requests_before: usize,
    /// How many results had come back, this one included.
    results: usize,
    replayed: Option<Replayed>,
}

struct Replayed {
    command: String,
    output: String,
    view: View,
    view_tokens: usize,
    /// Counted from 1.
    number: usize,
}

struct Conversation<'a> {
    name: String,
    messages: VecDeque<Message>,
    tokens: usize,
    requests: usize,
    results: usize,
    commands: usize,
    /// The model has something new to read.
    is_request_due: bool,
    /// Only a term's first use shows where the model got it.
    written: HashSet<String>,
    pricing: Pricing,
    report: &'a mut Report,
}

/// Adds a session's figures and losses to `report`.
pub fn replay(session: Session, viewer: &Viewer, pricing: Pricing, report: &mut Report) {
    report.sessions += 1;
    let mut conversation = Conversation {
        name: session.name,
        messages: VecDeque::new(),
        tokens: 0,
        requests: 0,
        results: 0,
        commands: 0,
        is_request_due: true,
        written: HashSet::new(),
        pricing,
        report,
    };
    for step in session.steps {
        match step {
            Step::Wrote(text) => conversation.write(count_tokens(&text), text),
            Step::WroteTokens(tokens) => conversation.write(tokens, String::new()),
            Step::Read(text) => conversation.read(&text, None),
            Step::Printed(printed) => conversation.read_output(printed, viewer, session.agent),
        }
    }
    conversation.request();
    conversation.forget(|_| true);
}

impl Conversation<'_> {
    fn request(&mut self) {
        if std::mem::take(&mut self.is_request_due) {
            self.requests += 1;
            self.report.cost += self.pricing.cache_read * f64::from(self.pricing.prompt_tokens);
        }
    }

    fn write(&mut self, tokens: usize, text: String) {
        self.request();
        terms(&text).for_each(|term| self.check(term, &text));
        self.push(text, tokens, None);
    }

    fn read_output(&mut self, printed: Printed, viewer: &Viewer, agent: Option<&Agent>) {
        self.commands += 1;
        let number = self.commands;
        let view = match Viewer::takes(&printed).then(|| viewer.view(&printed, agent)) {
            Some(Ok(view)) => view,
            Some(Err(error)) => {
                let (session, command) = (self.name.clone(), printed.command);
                let cause = excerpt(&format!("{error:#}"));
                self.report.failures.push(Failure { session, number, command, cause });
                return self.read(&printed.output, None);
            }
            None => return self.read(&printed.output, None),
        };
        let Printed { command, output, used_later, .. } = printed;
        let replayed = Replayed { command, output: visible(&output), view, view_tokens: 0, number };
        self.read(&output, Some(replayed));
        used_later.iter().filter(|it| !it.is_empty()).for_each(|it| self.check(Term::of(it), ""));
    }

    fn read(&mut self, text: &str, mut replayed: Option<Replayed>) {
        let tokens = count_tokens(text);
        if let Some(Replayed { view, view_tokens, .. }) = &mut replayed {
            *view_tokens = if view.text == text { tokens } else { count_tokens(&view.text) };
        }
        let shown = visible(replayed.as_ref().map_or(text, |it| &it.view.text));
        self.results += 1;
        self.is_request_due = true;
        self.push(shown, tokens, replayed);
    }

    fn push(&mut self, shown: String, tokens: usize, replayed: Option<Replayed>) {
        self.forget(|held| held > CONTEXT_TOKENS);
        self.tokens += tokens;
        let (requests_before, results) = (self.requests, self.results);
        self.messages.push_back(Message { shown, tokens, requests_before, results, replayed });
    }

    /// Drops the oldest texts, and charges for the requests that held them.
    fn forget(&mut self, is_too_much: impl Fn(usize) -> bool) {
        while let Some(message) = self.messages.pop_front_if(|_| is_too_much(self.tokens)) {
            self.tokens -= message.tokens;
            let price =
                (self.requests - message.requests_before).checked_sub(1).map_or(0.0, |reads| {
                    self.pricing.cache_write + self.pricing.cache_read * reads as f64
                });
            self.report.cost += price * message.tokens as f64;
            if let Some(Replayed { view, view_tokens, .. }) = message.replayed {
                let (tokens, view_tokens) = (message.tokens as u64, view_tokens as u64);
                let cost_saved = price * (tokens as f64 - view_tokens as f64);
                let sums = Sums { results: 1, tokens, view_tokens, cost_saved, ..Sums::default() };
                self.report.credit(&view.filter, &sums);
            }
        }
    }

    /// Counts `term` as used if the model could have had it only from outputs, one of them recent.
    fn check(&mut self, term: Term, written: &str) {
        if !self.written.insert(term.text.to_owned()) {
            return;
        }
        let recent = self.messages.iter().rev();
        let recent = recent.take_while(|message| message.results + RECENT_RESULTS > self.results);
        let mut outputs = recent.filter_map(|message| message.replayed.as_ref());
        let source = outputs.find_map(|it| Some((it, term.find_in(&it.output)?)));
        let Some((source, (found, at))) = source else { return };
        if found != term && !self.written.insert(found.text.to_owned()) {
            return;
        }
        let is_shown = |is_view: bool| {
            let mut messages = self.messages.iter().rev();
            messages
                .any(|message| message.replayed.is_some() == is_view && found.is_in(&message.shown))
        };
        if is_shown(false) {
            return;
        }
        // A view may give a path from the working folder, which the model knows.
        let is_joined = |(folder, rest): (&str, Term)| {
            rest.is_in(&source.view.text)
                && self.messages.iter().any(|it| it.shown.contains(folder))
        };
        if is_shown(true)
            || found.splits().filter(|(_, rest)| rest.kind == Kind::Path).any(is_joined)
        {
            return self.report.credit(&source.view.filter, &Sums { used: 1, ..Sums::default() });
        }
        let index = source.output.bytes().take(at).filter(|byte| *byte == b'\n').count();
        let filter = source.view.filter_at(index + 1);
        self.report.credit(filter, &Sums { used: 1, lost: 1, ..Sums::default() });
        self.report.losses.push(Loss {
            session: self.name.clone(),
            number: source.number,
            command: source.command.clone(),
            filter: filter.to_owned(),
            kind: found.kind,
            text: found.text.to_owned(),
            line: source.output.lines().nth(index).unwrap_or_default().to_owned(),
            used_in: written.lines().find(|line| line.contains(term.text)).map(str::to_owned),
            can_recall: has_note(&source.view.text),
        });
    }
}
