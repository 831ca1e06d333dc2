//! Tests of the store through its public interface.

#![expect(clippy::unwrap_used, reason = "a failed step of a test's set-up fails the test")]

mod decisions;
mod expiry;
mod faults;
mod forget;
mod formats;
mod ledger;
mod originals;
mod place;
