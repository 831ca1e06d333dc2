//! Sends one question: time-outs, retries, the budget, and keeping the key out of every message.

use std::io::ErrorKind;
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;
use std::time::Duration;
use std::{env, thread};

use anyhow::{bail, ensure};
use serde_json::Value;
use ureq::http::Uri;
use ureq::tls::{RootCerts, TlsConfig};

use super::Options;
use super::api::Api;
use super::prompt::Question;
use crate::judge::Answer;
use crate::judge::ranking::printable;

const KEY_VARIABLE: &str = "TARE_JUDGE_KEY";
const REPLY_BYTES: u64 = 1 << 20;
const LONGEST_PAUSE: Duration = Duration::from_secs(60);
/// After this many questions in a row have failed, the endpoint is taken to be down.
const FAILURES_IN_A_ROW: u64 = 5;

pub struct Client {
    agent: ureq::Agent,
    api: Api,
    url: Uri,
    model: String,
    key: Option<String>,
    reply_tokens: u32,
    retries: u8,
    budget: u64,
    spent: AtomicU64,
    failures: AtomicU64,
}

enum Failure {
    OverBudget,
    /// The server will not take this request.
    Refused(String),
    /// Worth another try, after the pause that the server asked for, if it did.
    Passing(String, Option<Duration>),
    /// No request will do better.
    Fatal(String),
}

impl Client {
    pub fn new(base: &str, model: &str, options: &Options) -> anyhow::Result<Self> {
        let is_plain = |url: &Uri| {
            matches!(url.scheme_str(), Some("http" | "https")) && !base.contains(['@', '?', '#'])
        };
        let Some(url) = options.api.url(base).parse().ok().filter(is_plain) else {
            bail!(
                "--endpoint takes an http or https URL with no password or query; a key goes in {KEY_VARIABLE}"
            );
        };
        let key = env::var(KEY_VARIABLE)
            .ok()
            .map(|key| key.trim().to_owned())
            .filter(|key| !key.is_empty());
        let is_header = key.iter().flat_map(|key| key.chars()).all(|it| it.is_ascii_graphic());
        ensure!(is_header, "{KEY_VARIABLE} holds a space or a character that no key has");
        #[expect(deprecated, reason = "the alternative, AWS-LC, is a large C library")]
        let crypto = rustls::crypto::ring::default_provider().into();
        let tls = TlsConfig::builder()
            .root_certs(RootCerts::PlatformVerifier)
            .unversioned_rustls_crypto_provider(crypto);
        let config = ureq::Agent::config_builder()
            .timeout_global(Some(Duration::from_secs(options.timeout.get().into())))
            .http_status_as_error(false)
            // A redirect would take the output, and perhaps the key, to a host that the user did not name.
            .max_redirects(0)
            .tls_config(tls.build());
        let &Options { api, reply_tokens, retries, budget, .. } = options;
        let (agent, model, spent, failures) =
            (config.build().into(), model.to_owned(), 0.into(), 0.into());
        Ok(Self { agent, api, url, model, key, reply_tokens, retries, budget, spent, failures })
    }

    pub fn name(&self) -> String {
        format!("{} at {}", self.model, self.url.host().unwrap_or_default())
    }

    /// What, beside the question, decides the answer.
    pub fn identity(&self) -> String {
        format!("{} {}", self.url, self.model)
    }

    pub fn tokens_spent(&self) -> u64 {
        self.spent.load(Relaxed)
    }

    /// The text of the reply.
    pub fn send(&self, question: &Question) -> anyhow::Result<Answer<String>> {
        let mut reason = String::new();
        for body in self.api.bodies(&self.model, question, self.reply_tokens) {
            match self.persist(&body.to_string()) {
                Ok(reply) => {
                    self.failures.store(0, Relaxed);
                    return Ok(Ok(self.api.text(&reply).unwrap_or_default().to_owned()));
                }
                Err(Failure::OverBudget) => return Ok(Err("the budget is spent".to_owned())),
                Err(Failure::Fatal(cause)) => bail!("{} answered {cause}", self.url),
                Err(Failure::Refused(cause)) => reason = cause,
                Err(Failure::Passing(cause, _)) => {
                    let failures = self.failures.fetch_add(1, Relaxed) + 1;
                    ensure!(failures < FAILURES_IN_A_ROW, "{} keeps failing: {cause}", self.url);
                    return Ok(Err(cause));
                }
            }
        }
        Ok(Err(reason))
    }

    fn persist(&self, body: &str) -> Result<Value, Failure> {
        for retry in 0..self.retries {
            let pause = match self.post_within_budget(body) {
                Err(Failure::Passing(_, pause)) => pause,
                outcome => return outcome,
            };
            thread::sleep(
                pause.unwrap_or(Duration::from_millis(500 << retry.min(7))).min(LONGEST_PAUSE),
            );
        }
        self.post_within_budget(body)
    }

    /// Sets aside the most that a request can cost, since a token is at least a byte, and then settles up.
    fn post_within_budget(&self, body: &str) -> Result<Value, Failure> {
        let most = body.len() as u64 + u64::from(self.reply_tokens);
        let reserve = |spent: u64| spent.checked_add(most).filter(|total| *total <= self.budget);
        self.spent.try_update(Relaxed, Relaxed, reserve).map_err(|_| Failure::OverBudget)?;
        let (cost, outcome) = match self.post(body) {
            Ok(Ok(reply)) => (self.api.tokens(&reply).unwrap_or(most), Ok(reply)),
            Ok(Err(failure)) => (0, Err(failure)),
            Err(ureq::Error::Io(error)) if error.kind() == ErrorKind::ConnectionRefused => {
                (0, Err(Failure::Passing(error.to_string(), None)))
            }
            // The reservation stands, since the server may have done the work.
            Err(error) => (most, Err(Failure::Passing(self.safe(&error.to_string()), None))),
        };
        self.spent
            .update(Relaxed, Relaxed, |spent| spent.saturating_sub(most).saturating_add(cost));
        outcome
    }

    fn post(&self, body: &str) -> Result<Result<Value, Failure>, ureq::Error> {
        let headers = self.api.headers(self.key.as_deref()).into_iter();
        let request = headers
            .fold(self.agent.post(&self.url), |request, (name, value)| request.header(name, value));
        let mut response = request.send(body)?;
        let pause =
            response.headers().get("retry-after").and_then(|it| it.to_str().ok()?.parse().ok());
        let reply = response.body_mut().with_config().limit(REPLY_BYTES).read_to_vec()?;
        let reply: Value = serde_json::from_slice(&reply).unwrap_or_default();
        let status = response.status();
        let cause = match reply["error"]["message"].as_str() {
            Some(message) => format!("{status}: {}", self.safe(message)),
            None => status.to_string(),
        };
        Ok(match status.as_u16() {
            200..300 => Ok(reply),
            400 | 413 | 422 => Err(Failure::Refused(cause)),
            408 | 409 | 429 | 500.. => Err(Failure::Passing(cause, pause.map(Duration::from_secs))),
            401 | 403 => Err(Failure::Fatal(format!("{cause}; check {KEY_VARIABLE}"))),
            _ => Err(Failure::Fatal(format!("{cause}; check --endpoint, --api and --model"))),
        })
    }

    /// Servers quote a wrong key back.
    fn safe(&self, message: &str) -> String {
        printable(
            &self.key.as_ref().map_or(message.to_owned(), |key| message.replace(key, "[key]")),
        )
    }
}
