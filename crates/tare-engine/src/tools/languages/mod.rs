//! Languages with a tool or two each.

mod bundler;
mod composer;
mod dart;
mod dotnet;
mod hadolint;
mod minitest;
mod mix;
mod phpunit;
mod quarto;
mod rspec;
mod rubocop;
mod ruby_trace;
mod shopify;
mod swift;
mod unity;
mod xcodebuild;

use super::Tool;

pub(super) static TOOLS: &[&Tool] = &[
    &bundler::TOOL,
    &composer::TOOL,
    &dart::TOOL,
    &dotnet::TOOL,
    &hadolint::TOOL,
    &minitest::TOOL,
    &mix::TOOL,
    &phpunit::TOOL,
    &quarto::TOOL,
    &rspec::TOOL,
    &rubocop::TOOL,
    &ruby_trace::TOOL,
    &shopify::TOOL,
    &swift::TOOL,
    &unity::TOOL,
    &xcodebuild::TOOL,
];
