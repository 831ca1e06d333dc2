//! End-to-end tests of the `tare` binary.

#![expect(clippy::unwrap_used, reason = "a failed step of a test's set-up fails the test")]

mod agents;
mod arguments;
mod bill;
mod config;
mod dashboard;
mod discover;
mod docs;
mod filter;
mod forget;
mod formats;
mod gain;
mod gateway;
mod gateway_routes;
mod limits;
mod manual;
mod output;
mod pipelines;
mod recall;
mod rewrite;
mod rtk;
mod running;
mod sandbox;
mod saved_files;
mod secrets;
mod signals;
mod store_faults;
mod support;
mod team;
mod user_filters;
