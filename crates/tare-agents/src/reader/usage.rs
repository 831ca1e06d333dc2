//! What a provider billed, as the agent recorded it.

use std::ops::AddAssign;
use std::time::{Duration, SystemTime};

/// A request to the model. An agent may record it again under the same ID, with higher counts.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Request {
    /// Stays the same in a fork's copy. Empty if the transcript has none.
    pub id: String,
    /// The provider's name for the model, with `:fast` after it in a mode that costs more.
    pub model: String,
    /// What was billed.
    pub tokens: Tokens,
    /// When it was answered.
    pub time: Option<SystemTime>,
    /// When it was sent, if that is known. The cache's lifetime runs from then.
    pub sent: Option<SystemTime>,
    /// It did not carry this conversation: a summary, for example, or a subagent's turn.
    pub is_aside: bool,
    /// It is recorded after the calls that it made, and perhaps after their results.
    pub follows_calls: bool,
    /// Where only a sum is recorded, how many requests that is of.
    pub sum_of: Option<u64>,
}

/// Tokens by the price that they are billed at. No token is in two of the counts.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Tokens {
    /// Input that was neither read from the cache nor written to it.
    pub fresh: u64,
    /// Input read from the cache.
    pub cache_read: u64,
    /// Input written to the cache for its usual time, which at Anthropic is five minutes.
    pub cache_write: u64,
    /// Input written to the cache for an hour.
    pub cache_write_1h: u64,
    /// The reply, with its thinking.
    pub output: u64,
}

/// A subscription's limit, as the provider last reported it.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Limit {
    /// The time that it covers.
    pub window: Duration,
    /// How much of it was used.
    pub used_percent: f64,
    /// When it starts afresh.
    pub resets: SystemTime,
}

impl Tokens {
    /// From a provider whose count of the input includes the cache's.
    pub(crate) fn within_input(input: u64, cache_read: u64, cache_write: u64, output: u64) -> Self {
        let fresh = input.saturating_sub(cache_read + cache_write);
        Self { fresh, cache_read, cache_write, cache_write_1h: 0, output }
    }

    /// Takes `count` of the writes as ones for an hour.
    pub(crate) fn with_hour_writes(self, count: u64) -> Self {
        let cache_write_1h = count.min(self.cache_write);
        Self { cache_write: self.cache_write - cache_write_1h, cache_write_1h, ..self }
    }

    /// All of the input.
    pub fn input(&self) -> u64 {
        self.uncached() + self.cache_read
    }

    /// The input that was not read from the cache.
    pub fn uncached(&self) -> u64 {
        self.fresh + self.cache_write + self.cache_write_1h
    }
}

impl AddAssign for Tokens {
    fn add_assign(&mut self, other: Self) {
        self.fresh += other.fresh;
        self.cache_read += other.cache_read;
        self.cache_write += other.cache_write;
        self.cache_write_1h += other.cache_write_1h;
        self.output += other.output;
    }
}
