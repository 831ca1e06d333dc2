//! Tests of the gateway from outside: a client on one side, and a mock provider on the other.

#![expect(clippy::unwrap_used, reason = "a failed step of a test's set-up fails the test")]

mod conversation;
mod limits;
mod llama;
mod properties;
mod reader;
mod references;
mod refusals;
mod relaying;
mod results;
mod rig;
mod stability;
mod usage;
mod wire;
