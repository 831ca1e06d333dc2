//! The conversation that is built around a case's output, and what the binary made of it.

use serde_json::{Value, json};

use super::Message;
use crate::cases::Provider;
use crate::interfaces::{Recall, Step, steps};
use crate::process::Output;
use crate::text::{excerpt, pattern};

const ERROR_BODY: &str = r#"{ "error":{"message":"Invalid `signature` in caf\u00e9"} }"#;

#[derive(Clone, Debug)]
pub struct Conversation {
    pub steps: Vec<Step>,
    /// With the gateway.
    pub exchanges: Vec<Exchange>,
    /// Each step's result as a plugin put it into the transcript.
    pub recorded: Vec<String>,
    /// What all of the last request's notes lead to.
    pub recalls: Vec<Recall>,
}

#[derive(Clone, Debug)]
pub struct Exchange {
    pub request: Message,
    /// The parts of its body before, between and after the tool results.
    pub around: Vec<String>,
    pub response: Message,
    /// What reached the provider.
    pub forwarded: Option<Message>,
    /// What reached the agent.
    pub relayed: Option<Message>,
}

impl Conversation {
    /// Each call gets a request, and the last is sent twice.
    pub fn plan(provider: &Provider, line: &str, raw: &Output) -> Self {
        let steps = steps::plan(&provider.frame, Some("\t"), raw);
        let exchange = |start: &str, (around, body): (Vec<String>, String), response: &Message| {
            let headers = provider.headers.iter().map(|(name, it)| (name.as_str(), it.as_str()));
            let headers = headers.chain([("content-type", "application/json"), ("accept", "*/*")]);
            let (request, response) = (Message::new(start, headers, &body), response.clone());
            Exchange { request, around, response, forwarded: None, relayed: None }
        };
        let stream = Message::new(
            "200",
            [("content-type", "text/event-stream"), ("request-id", "7")],
            &provider.stream,
        );
        let refusal = Message::new(
            "400",
            [("content-type", "application/json"), ("retry-after", "3")],
            ERROR_BODY,
        );
        let post = format!("POST {}", provider.route);
        let opaque = |body: &str| (vec![body.to_owned()], body.to_owned());
        let mut exchanges = vec![
            exchange("GET /v1/models?after=a%20b", opaque(""), &refusal),
            exchange(&post, opaque(r#"{"messages":[{"role":"#), &refusal),
        ];
        for count in (1..=steps.len()).chain([steps.len()]) {
            exchanges.push(exchange(&post, body(provider, line, &steps[..count]), &stream));
        }
        Self { steps, exchanges, recorded: Vec::new(), recalls: Vec::new() }
    }

    pub fn originals(&self) -> Vec<String> {
        self.steps.iter().map(|step| step.result.clone()).collect()
    }

    /// Whether `text` is what a recall should give for `step`. The gateway saves the whole result,
    /// and a plugin's is without the agent's words and the space around the output.
    pub fn is_original(&self, step: &Step, text: &str) -> bool {
        match self.recorded.is_empty() {
            true => step.result == text,
            false => step.output.trim() == text.trim(),
        }
    }

    /// Each step's result as the provider first got it, for as long as that can be told.
    pub fn views(&self) -> Vec<String> {
        let mut views = self.recorded.clone();
        for results in self.exchanges.iter().filter_map(|exchange| exchange.results().ok()) {
            let new = results.into_iter().skip(views.len());
            views.extend(new.map(|literal| serde_json::from_str(literal).unwrap_or_default()));
        }
        views
    }

    /// Whether the second read of the file has a note that points back.
    pub fn refers_back(&self) -> bool {
        let notes = |text: &str| pattern!(r"\[tare: .* same as ").find_iter(text).count();
        matches!(&self.views()[..], [_, _, first, second, ..] if notes(second) > notes(first))
    }
}

impl Exchange {
    /// The JSON string that was forwarded for each result, or else which other byte has changed.
    pub fn results(&self) -> Result<Vec<&str>, String> {
        let mut rest = self.forwarded.as_ref().ok_or("nothing was forwarded")?.body.as_str();
        let mut results = Vec::new();
        for (index, part) in self.around.iter().enumerate() {
            if index > 0 {
                let mut strings = serde_json::Deserializer::from_str(rest).into_iter::<String>();
                strings.next().and_then(Result::ok).ok_or("a result is no longer a string")?;
                let (literal, after) = rest.split_at(strings.byte_offset());
                results.push(literal);
                rest = after;
            }
            rest = rest.strip_prefix(part).ok_or_else(|| {
                let same = part.chars().zip(rest.chars()).take_while(|(a, b)| a == b).count();
                let from_there =
                    |text: &str| excerpt(&String::from_iter(text.chars().skip(same).take(40)));
                format!("the body has {} in place of {}", from_there(rest), from_there(part))
            })?;
        }
        if rest.is_empty() {
            Ok(results)
        } else {
            Err(format!("the body gained {}", excerpt(rest)))
        }
    }
}

/// The parts around the results, and the whole body.
fn body(provider: &Provider, line: &str, steps: &[Step]) -> (Vec<String>, String) {
    let (start, end) = provider.body.split_once("$TURNS").unwrap_or_default();
    let (call, after) = provider.turn.split_once("$RESULT").unwrap_or_default();
    let (mut around, mut body, mut part) = (Vec::new(), String::new(), start.to_owned());
    for (index, step) in steps.iter().enumerate() {
        let (tool, subject) =
            if step.is_file { (&provider.read, "notes.txt") } else { (&provider.shell, line) };
        let input = json!({ &tool.argument: subject }).to_string();
        let mark = if index + 1 == steps.len() { provider.mark.as_str() } else { "" };
        let fill = |template: &str| {
            let text = template
                .replace("$ID", &format!("call_{index}"))
                .replace("$TOOL", &tool.tool)
                .replace("$MARK", mark);
            // Last, and only one of them, since the line may hold any of these words.
            match text.contains("$INPUT") {
                true => text.replace("$INPUT", &input),
                false => text.replace("$ARGUMENTS", &Value::from(input.as_str()).to_string()),
            }
        };
        part += &fill(call);
        body += &format!("{part}{}", Value::from(step.result.as_str()));
        around.push(std::mem::replace(&mut part, fill(after)));
    }
    part += end;
    body += &part;
    around.push(part);
    (around, body)
}
