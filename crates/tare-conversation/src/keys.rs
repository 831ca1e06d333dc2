//! The hashes that name calls and results, so that a later request finds its decision.
//!
//! Decisions are stored under these names, so nothing here may ever change: a new name for an old
//! result would send the provider a new history.
//!
//! A key covers how the conversation opened, the call, the result, and how often all three have
//! come before, since some providers reuse call ids. It leaves out what clients change later:
//! cache markers, reminders, other results and the spelling of the JSON.

use serde_json::Value;
use xxhash_rust::xxh3::{xxh3_128, xxh3_128_with_seed};

pub(crate) fn hash(text: &str) -> u128 {
    xxh3_128(text.as_bytes())
}

pub(crate) fn join<const N: usize>(parts: [u128; N]) -> u128 {
    xxh3_128_with_seed(parts.map(u128::to_be_bytes).as_flattened(), 1)
}

/// The order of an object's fields does not count. serde_json bounds the depth.
pub(crate) fn hash_value(value: &Value) -> u128 {
    match value {
        Value::String(text) => hash(text),
        Value::Array(items) => {
            let bytes: Vec<_> = items.iter().map(|item| hash_value(item).to_be_bytes()).collect();
            xxh3_128_with_seed(bytes.as_flattened(), 1)
        }
        Value::Object(fields) => fields
            .iter()
            .map(|(name, value)| join([hash(name), hash_value(value)]))
            .fold(0, u128::wrapping_add),
        Value::Number(number) => number.as_f64().unwrap_or_default().to_bits().into(),
        Value::Bool(is_true) => 1 + u128::from(*is_true),
        Value::Null => 3,
    }
}
