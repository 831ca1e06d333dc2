//! A value in the body, left undecoded until it is needed.

use std::borrow::Cow;

use serde::Deserialize;
use serde_json::Value;
use serde_json::value::RawValue;

/// Any JSON value, or none. Its text is a slice of the body, and so gives its place there.
#[derive(Clone, Copy, Default, Deserialize)]
#[serde(transparent)]
pub(super) struct Raw<'a>(#[serde(borrow)] Option<&'a RawValue>);

#[derive(Default, Deserialize)]
#[serde(default, bound(deserialize = "'de: 'a"))]
struct Part<'a> {
    r#type: Raw<'a>,
    text: Raw<'a>,
}

#[derive(Deserialize)]
struct Text<'a>(#[serde(borrow)] Cow<'a, str>);

impl<'a> Raw<'a> {
    pub fn json(self) -> &'a str {
        self.0.map_or("null", RawValue::get)
    }

    /// Neither absent nor null.
    pub fn is_given(self) -> bool {
        self.0.is_some()
    }

    pub fn decode<T: Deserialize<'a>>(self) -> Option<T> {
        serde_json::from_str(self.json()).ok()
    }

    /// Borrowed from the body if it has no escapes, as most do.
    pub fn string(self) -> Option<Cow<'a, str>> {
        self.decode().map(|Text(text)| text)
    }

    /// A type or a role. Empty if it is no string.
    pub fn word(self) -> Cow<'a, str> {
        self.string().unwrap_or_default()
    }

    pub fn value(self) -> Value {
        self.decode().unwrap_or_default()
    }

    /// A call's arguments, which OpenAI's APIs give as JSON within a string.
    pub fn arguments(self) -> Value {
        match self.string() {
            Some(text) => serde_json::from_str(&text).unwrap_or_else(|_| text.into()),
            None => self.value(),
        }
    }

    /// The string that it is, or the strings of its text parts. Images and the like are left out.
    pub fn texts(self) -> Vec<Self> {
        if self.json().starts_with('"') {
            return vec![self];
        }
        let parts = self.decode::<Vec<Part>>().unwrap_or_default().into_iter();
        let is_text = |part: &Part| matches!(&*part.r#type.word(), "text" | "input_text");
        parts.filter(is_text).map(|part| part.text).collect()
    }
}

/// Where `part`, a slice of `whole`, starts in it.
pub(super) fn offset_in(whole: &str, part: &str) -> usize {
    part.as_ptr().addr() - whole.as_ptr().addr()
}
