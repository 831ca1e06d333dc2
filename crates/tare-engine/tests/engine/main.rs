//! The engine's tests, in one binary.
#![cfg(test)]

mod captures;
mod contract;
mod file_text;
mod fixtures;
mod guard;
mod notes;
mod pipelines;
mod planted;
mod programs;
mod rules;
mod streaming;
