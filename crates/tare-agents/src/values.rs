//! Reads the parts of agents' JSON, of which any may be missing or of another type.

use std::time::{Duration, SystemTime};

use jiff::Timestamp;
use serde_json::Value;

/// A string, or the empty one.
pub(crate) fn text(value: &Value) -> &str {
    value.as_str().unwrap_or_default()
}

/// A list, or the empty one.
pub(crate) fn list(value: &Value) -> &[Value] {
    value.as_array().map_or(&[], Vec::as_slice)
}

/// The strings in a list.
pub(crate) fn strings(value: &Value) -> impl Iterator<Item = &str> {
    list(value).iter().filter_map(Value::as_str)
}

pub(crate) fn exit_code(value: &Value) -> Option<i32> {
    value.as_i64()?.try_into().ok()
}

/// A call's arguments, which some agents keep as JSON in a string.
pub(crate) fn arguments(value: &Value) -> Value {
    value
        .as_str()
        .and_then(|json| crate::json::parse(json.as_bytes()))
        .unwrap_or_else(|| value.clone())
}

/// A count, or zero. The bound keeps sums from overflowing on a damaged file.
pub(crate) fn count(value: &Value) -> u64 {
    value.as_u64().unwrap_or(0).min(u32::MAX.into())
}

/// When a row of a transcript was written.
pub(crate) fn time_of(row: &Value) -> Option<SystemTime> {
    row["timestamp"].as_str()?.parse::<Timestamp>().ok()?.try_into().ok()
}

/// A time in milliseconds since the epoch.
pub(crate) fn from_millis(millis: i64) -> Option<SystemTime> {
    Timestamp::from_millisecond(millis).ok()?.try_into().ok()
}

/// The time this many milliseconds before `end`.
pub(crate) fn start_of(end: Option<SystemTime>, millis: &Value) -> Option<SystemTime> {
    end?.checked_sub(Duration::from_millis(count(millis)))
}
