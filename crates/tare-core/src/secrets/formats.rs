//! The formats of providers' tokens and keys, which the `redact-secret` crate keeps up to date.

use std::ops::Range;
use std::panic::catch_unwind;

use redact_secret::{DefaultPolicy, DetectorRegistry};

use super::named;

/// No format that needs no name beside it has a shorter unbroken run.
const LEAST_TOKEN_BYTES: usize = 20;

thread_local! {
    static DETECTORS: Option<DetectorRegistry> = DetectorRegistry::with_built_in([]).ok();
}

/// Whether `line` is worth the detectors' time. Most commands and outputs have no such line, and
/// so never pay for making the detectors.
pub(super) fn may_be_in(line: &str) -> bool {
    let mut words = line.as_bytes().split(|&byte| !named::is_in_name(byte));
    words.any(|word| word.len() >= LEAST_TOKEN_BYTES || named::is_secret(word))
}

/// Where the secrets in `text` are. If that cannot be told, all of it counts as one.
pub(super) fn find(text: &str) -> Vec<Range<usize>> {
    let scan = || DETECTORS.with(|it| redact_secret::scan(text, it.as_ref()?, &DefaultPolicy).ok());
    match catch_unwind(scan).ok().flatten() {
        Some(findings) => findings.iter().map(|it| it.range().start()..it.range().end()).collect(),
        None => Vec::from_iter(Some(0..text.len())),
    }
}
