//! The formats of providers' tokens and keys, which the `redact-secret` crate keeps up to date.

use std::ops::Range;
use std::panic::catch_unwind;

use redact_secret::{DefaultPolicy, DetectorRegistry};

use super::named;

/// No format that needs no name beside it has a shorter unbroken run.
const LEAST_TOKEN_BYTES: usize = 20;

const PREFIXES: [&str; 15] = [
    "AIza",
    "AKIA",
    "ASIA",
    "gho_",
    "ghp_",
    "ghs_",
    "ghu_",
    "github_pat_",
    "glpat-",
    "hf_",
    "npm_",
    "rk_",
    "sk-",
    "sk_",
    "xox",
];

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
    let Some(findings) = catch_unwind(scan).ok().flatten() else {
        return Vec::from_iter(Some(0..text.len()));
    };
    let exact = findings.iter().map(|it| it.range().start()..it.range().end());
    exact.chain(by_prefix(text.as_bytes())).collect()
}

/// The detectors know each token's exact length, which its provider may change at any time.
fn by_prefix(text: &[u8]) -> impl Iterator<Item = Range<usize>> {
    let is_token = |word: &&[u8]| {
        word.len() >= LEAST_TOKEN_BYTES
            && PREFIXES.iter().any(|prefix| word.starts_with(prefix.as_bytes()))
            // A name such as `sk_buff_alloc_failed_v2` has no long random part.
            && word.split(|byte| b"-_".contains(byte)).any(|part| {
                part.len() >= LEAST_TOKEN_BYTES / 2 && part.iter().any(u8::is_ascii_digit)
            })
    };
    text.split(|&byte| !named::is_in_name(byte)).filter(is_token).map(|word| {
        let start = word.as_ptr().addr() - text.as_ptr().addr();
        start..start + word.len()
    })
}
