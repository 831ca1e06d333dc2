//! The inline tests of filters that are declared in TOML.

use tare_shell::CommandLine;

use crate::clean;
use crate::filter::Context;
use crate::line::LineArena;
use crate::tools::{Example, Tool, tools};

/// An inline test that has been run.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Check {
    /// The filter's name.
    pub filter: String,
    /// The test's name.
    pub test: String,
    /// What the test expects, without trailing line breaks.
    pub expected: String,
    /// What the filter gave, without trailing line breaks.
    pub actual: String,
}

impl Check {
    pub(crate) fn new(filter: &str, test: &str, expected: &str, actual: &str) -> Self {
        // A file saved with CRLF has it inside its multi-line strings too.
        let comparable = |text: &str| text.replace("\r\n", "\n").trim_end_matches('\n').to_owned();
        let (expected, actual) = (comparable(expected), comparable(actual));
        Self { filter: filter.to_owned(), test: test.to_owned(), expected, actual }
    }

    /// Whether the filter gave what was expected.
    pub fn passed(&self) -> bool {
        self.expected == self.actual
    }
}

/// Runs the built-in filters' inline tests.
pub fn built_in_checks() -> Vec<Check> {
    let check = |tool: &Tool, example: &Example| {
        Check::new(tool.name, example.name, example.expected, &lines_left(tool, example.input))
    };
    tools().flat_map(|tool| tool.examples.iter().map(move |example| check(tool, example))).collect()
}

fn lines_left(tool: &Tool, input: &str) -> String {
    let arena = LineArena::default();
    let lines = clean::lines(input.as_bytes(), &arena);
    (tool.filter)(&lines, &Context::of(&CommandLine::default()));
    let left: Vec<_> =
        lines.iter().filter(|line| !line.is_removed()).map(|line| line.text()).collect();
    left.join("\n")
}
