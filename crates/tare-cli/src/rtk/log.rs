//! `rtk log`: a log, with each message shown once.

use std::collections::HashSet;
use std::error::Error;
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::sync::Arc;

use clap::Parser;
use regex::Regex;
use tare_core::Context;
use tare_engine::{Filter, Line, Reason, Stage};
use tare_shell::CommandLine;

use super::gist::TROUBLE;
use super::{feed, parse};

static ROUTINE: Reason = Reason::gathered("line like an earlier one", "lines like earlier ones");
static ERRORS: Reason =
    Reason::gathered("repeat of an error or warning", "repeats of errors or warnings");

/// Print a log with each message once
#[derive(Parser)]
#[command(name = "log")]
struct Args {
    /// The log; - is stdin
    #[arg(default_value = "-")]
    file: PathBuf,
}

pub fn run(args: &[OsString], context: &Context) -> anyhow::Result<ExitCode> {
    show(&parse::<Args>(args).file, context)
}

pub fn show(file: &Path, context: &Context) -> anyhow::Result<ExitCode> {
    let stages = [vec![Stage::custom(Arc::new(Recurrences))], feed::stages(&["logs"])].concat();
    feed::show_file(&context.with_stages(stages), &["rtk", "log", &file.to_string_lossy()], file)
}

/// Cuts an entry that differs from an earlier one only in its figures, or for an error only in its
/// time. The last entry stays, to show how the log ends.
struct Recurrences;

impl Filter for Recurrences {
    fn name(&self) -> &str {
        "log"
    }

    fn applies_to(&self, _: &CommandLine) -> bool {
        true
    }

    fn apply(&self, lines: &[Line], _: &tare_engine::Context) -> Result<(), Box<dyn Error>> {
        let trouble = Regex::new(&format!(r#"{TROUBLE}|" [45]\d\d "#))?;
        let time = Regex::new(r"(?-u)\d{4}[-/]\d\d[-/]\d\d|\d\d:\d\d:\d\d(?:[.,]\d+)?")?;
        let mut seen = HashSet::new();
        let mut entries = lines.chunk_by(|_, next| next.indent() > 0);
        entries.next_back();
        for entry in entries {
            let text = entry.iter().map(|line| line.text()).collect::<Vec<_>>().join("\n");
            let (message, reason) = if trouble.is_match(&text) {
                (time.replace_all(&text, "").into_owned(), &ERRORS)
            } else {
                (text.replace(|c: char| c.is_ascii_digit(), ""), &ROUTINE)
            };
            if !seen.insert(message) {
                let marks = entry.iter().enumerate();
                marks.for_each(|(index, line)| line.cut_items(reason, usize::from(index == 0)));
            }
        }
        Ok(())
    }
}
