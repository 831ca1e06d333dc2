//! The usage in Codex's transcripts.

use std::time::Duration;

use serde_json::Value;

use crate::reader::{Event, Limit, Request, Sink, Tokens};
use crate::values::{count, from_millis, text};

#[derive(Default)]
pub(super) struct Meter {
    /// The last session that was named. A fork's copy of a history names its parent.
    session: String,
    model: String,
    /// Older releases have no record of a request, only running totals.
    has_records: bool,
}

impl Meter {
    pub fn read_row(&mut self, row: &Value, sink: &mut Sink) {
        let item = &row["payload"];
        match text(&row["type"]) {
            "session_meta" => self.session = text(&item["id"]).to_owned(),
            "turn_context" => self.model = text(&item["model"]).to_owned(),
            "compacted" => sink.give(Event::Compacted),
            "token_usage_record" => {
                self.has_records = true;
                let model = item["model"].as_str().unwrap_or(&self.model);
                sink.billed(request(text(&item["response_id"]).to_owned(), model, &item["usage"]));
            }
            "event_msg" if item["type"] == "token_count" => self.read_totals(item, sink),
            _ => {}
        }
    }

    fn read_totals(&self, item: &Value, sink: &mut Sink) {
        if !self.has_records {
            // The same totals are written again whenever the limits change.
            let id = format!("{} {}", self.session, item["info"]["total_token_usage"]);
            sink.billed(request(id, &self.model, &item["info"]["last_token_usage"]));
        }
        let limits = ["primary", "secondary"].map(|name| limit(&item["rate_limits"][name]));
        if limits.iter().any(Option::is_some) {
            sink.give(Event::Subscribed(limits.into_iter().flatten().collect()));
        }
    }
}

fn request(id: String, model: &str, usage: &Value) -> Request {
    let [input, read, written, output] =
        ["input_tokens", "cached_input_tokens", "cache_write_input_tokens", "output_tokens"]
            .map(|name| count(&usage[name]));
    let tokens = Tokens::within_input(input, read, written, output);
    Request { id, model: model.to_owned(), tokens, follows_calls: true, ..Request::default() }
}

fn limit(window: &Value) -> Option<Limit> {
    Some(Limit {
        window: Duration::from_mins(count(&window["window_minutes"])),
        used_percent: window["used_percent"].as_f64()?,
        resets: from_millis(window["resets_at"].as_i64()?.checked_mul(1000)?)?,
    })
}
