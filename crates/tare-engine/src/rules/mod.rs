//! Users' own filters, in rtk's TOML schema.

mod expression;
mod stages;

use std::collections::BTreeMap;
use std::error::Error;
use std::sync::Arc;

use serde::Deserialize;
use tare_shell::CommandLine;
use toml::Spanned;

use self::expression::Expression;
use self::stages::{Outcome, Survivor};
use crate::filter::{Context, Filter};
use crate::line::{Line, Reason};
use crate::verify::Check;

/// A compiled pattern takes up to 100 kB, and every command tries each filter's first.
const MOST_PATTERNS: usize = 2000;

static MATCHED_LINES: Reason = Reason::gathered("line", "lines");
static SURPLUS_LINES: Reason = Reason::in_place("more line", "more lines");
static PARTS: Reason = Reason::gathered("part of a line", "parts of lines");

/// A file of filters and their inline tests.
#[derive(Debug)]
pub struct RuleFile {
    rules: Vec<Arc<Rule>>,
    tests: BTreeMap<String, Spanned<Vec<Test>>>,
}

/// Why a file of filters does not load.
#[derive(Debug, thiserror::Error)]
#[error("{line}: {cause}")]
pub struct RuleError {
    /// Counted from 1.
    pub line: usize,
    /// What is wrong there.
    pub cause: String,
}

#[derive(Deserialize)]
struct Document {
    schema_version: Spanned<u32>,
    #[serde(default)]
    filters: BTreeMap<String, Spanned<Rule>>,
    #[serde(default)]
    tests: BTreeMap<String, Spanned<Vec<Test>>>,
}

/// One `[filters.NAME]` table.
#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Rule {
    #[serde(skip)]
    name: String,
    #[serde(default)]
    description: String,
    match_command: Expression,
    #[serde(default)]
    filter_stderr: bool,
    #[serde(default)]
    strip_ansi: bool,
    #[serde(default)]
    replace: Vec<Replacement>,
    #[serde(default)]
    match_output: Vec<Shortcut>,
    #[serde(default)]
    strip_lines_matching: Vec<Expression>,
    #[serde(default)]
    keep_lines_matching: Vec<Expression>,
    truncate_lines_at: Option<usize>,
    head_lines: Option<usize>,
    tail_lines: Option<usize>,
    max_lines: Option<usize>,
    on_empty: Option<String>,
}

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
struct Replacement {
    pattern: Expression,
    replacement: String,
}

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
struct Shortcut {
    pattern: Expression,
    message: String,
    unless: Option<Expression>,
}

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
struct Test {
    name: String,
    input: String,
    expected: String,
}

impl RuleFile {
    /// Checks the whole file, patterns included, but compiles none until it is needed.
    pub fn parse(text: &str) -> Result<Self, RuleError> {
        let fault = |offset: usize, cause: String| {
            let line = 1 + text.bytes().take(offset).filter(|&byte| byte == b'\n').count();
            RuleError { line, cause }
        };
        let Document { schema_version, filters, tests } =
            toml::from_str(text).map_err(|error| {
                fault(error.span().map_or(0, |span| span.start), error.message().to_owned())
            })?;
        if *schema_version.get_ref() != 1 {
            return Err(fault(schema_version.span().start, "schema_version must be 1".to_owned()));
        }
        if let Some((name, orphans)) = tests.iter().find(|(name, _)| !filters.contains_key(*name)) {
            return Err(fault(
                orphans.span().start,
                format!("these tests name no filter: `{name}`"),
            ));
        }
        let (mut rules, mut patterns) = (Vec::new(), 0);
        for (name, rule) in filters {
            let (offset, rule) = (rule.span().start, rule.into_inner());
            if !rule.strip_lines_matching.is_empty() && !rule.keep_lines_matching.is_empty() {
                let cause =
                    format!("`{name}` has both strip_lines_matching and keep_lines_matching");
                return Err(fault(offset, cause));
            }
            patterns += rule.pattern_count();
            if patterns > MOST_PATTERNS {
                let cause = format!("with `{name}`, the file has over {MOST_PATTERNS} patterns");
                return Err(fault(offset, cause));
            }
            rules.push(Arc::new(Rule { name, ..rule }));
        }
        Ok(Self { rules, tests })
    }

    /// The filters, in the order of their names, which is the order in which they are tried.
    pub fn rules(&self) -> &[Arc<Rule>] {
        &self.rules
    }

    /// Runs the inline tests. Each compares a filter's own result, before notes and the guard.
    pub fn checks(&self) -> Vec<Check> {
        let mut checks = Vec::new();
        for rule in &self.rules {
            for test in self.tests.get(&rule.name).into_iter().flat_map(Spanned::get_ref) {
                let actual = rule.own_result(&test.input).unwrap_or_else(|error| error.to_string());
                checks.push(Check::new(&rule.name, &test.name, &test.expected, &actual));
            }
        }
        checks
    }
}

impl Rule {
    /// The filter's free text.
    pub fn description(&self) -> &str {
        &self.description
    }

    /// The pattern that chooses it.
    pub fn match_command(&self) -> &str {
        self.match_command.source()
    }

    fn pattern_count(&self) -> usize {
        let exceptions = self.match_output.iter().filter(|it| it.unless.is_some()).count();
        let lists = self.strip_lines_matching.len() + self.keep_lines_matching.len();
        1 + self.replace.len() + self.match_output.len() + exceptions + lists
    }

    fn mark(&self, lines: &[Line], context: &Context) -> Result<(), regex::Error> {
        if context.command.pipelines.len() > 1 {
            // The other commands' lines are not this filter's to count, keep or sum up.
            let unwanted = Expression::compile_all(&self.strip_lines_matching)?;
            let is_unwanted =
                |line: &&Line| unwanted.iter().any(|regex| regex.is_match(line.text()));
            let is_safe = |line: &&Line| !context.is_beside_file_text && !line.is_blank();
            lines
                .iter()
                .filter(is_safe)
                .filter(is_unwanted)
                .for_each(|line| line.cut(&MATCHED_LINES));
            return Ok(());
        }
        let texts = lines.iter().map(|line| line.text());
        let outcome = self.run(texts, context.exit_code == Some(0))?;
        lines.iter().for_each(|line| line.cut(&MATCHED_LINES));
        match outcome {
            Outcome::Message(message) => lines[0].remark(&self.name, message),
            Outcome::Lines(entries) => entries.iter().for_each(|entry| mark_entry(entry, lines)),
        }
        Ok(())
    }
}

fn mark_entry(entry: &Survivor, lines: &[Line]) {
    match entry {
        Survivor::Line { index, text } if text == lines[*index].text() => lines[*index].keep(),
        Survivor::Line { index, text } => lines[*index].shorten(text, &PARTS, 1),
        Survivor::Gap { indices, .. } => {
            indices.iter().for_each(|&at| lines[at].cut(&SURPLUS_LINES))
        }
    }
}

impl Filter for Rule {
    fn name(&self) -> &str {
        &self.name
    }

    fn applies_to(&self, command: &CommandLine) -> bool {
        let Ok(regex) = self.match_command.compile() else { return false };
        let mut layers =
            command.invocations().flat_map(|stage| stage.prefixes.iter().chain([stage]));
        layers.any(|invocation| {
            let words = [std::slice::from_ref(&invocation.program), &invocation.args].concat();
            regex.is_match(&words.join(" "))
        })
    }

    fn apply(&self, lines: &[Line], context: &Context) -> Result<(), Box<dyn Error>> {
        if self.filter_stderr || !context.is_stderr {
            self.mark(lines, context)?;
        }
        Ok(())
    }
}
