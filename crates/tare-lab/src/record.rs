//! What a run keeps of each case: one JSON object a line in `cases.jsonl`.

use std::fs::{self, File};
use std::io::{BufWriter, Write};
use std::path::Path;

use anyhow::Context;
use serde::{Deserialize, Serialize};

use crate::oracles::{Breach, Oracle};

const FILE: &str = "cases.jsonl";

#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Record {
    pub id: String,
    pub command: String,
    /// The line that ran in its place.
    pub rewritten: Option<String>,
    #[serde(rename = "way")]
    pub interface: String,
    /// Whether a fixture took the real tool's place.
    pub is_replayed: bool,
    pub verdict: Verdict,
    /// Why it was skipped.
    pub missing: Option<String>,
    /// The one that changed most lines comes first. Empty if the output was left as it was.
    pub filters: Vec<String>,
    /// Stages that ran and changed nothing, such as a plugin that crashed.
    pub idle_stages: Vec<String>,
    pub exit_code: i32,
    pub raw: String,
    pub view: String,
    /// How many lines of each were on stdout, before those of stderr. None if the two were merged.
    pub raw_stdout_lines: Option<usize>,
    pub view_stdout_lines: Option<usize>,
    pub raw_tokens: usize,
    pub view_tokens: usize,
    /// Whether some word of `raw` is not in `view`. The oracles cannot say if it mattered.
    pub removes_content: bool,
    /// Whether a note pointed back to an earlier result.
    pub refers_back: bool,
    pub breaches: Vec<Breach>,
    /// Breaches that showed in only one try of three, and so are no findings.
    pub unreproduced: Vec<Breach>,
    /// Whether it is of an earlier run, and was kept because `--only` left it out of this one.
    pub is_carried_over: bool,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Verdict {
    Passed,
    Failed,
    /// Its raw output varies, so only its status was checked.
    StatusOnly,
    #[default]
    Skipped,
}

impl Record {
    /// Whether a case like this can break the rule at all.
    pub fn can_break(&self, oracle: Oracle) -> bool {
        match oracle {
            Oracle::StableHistory | Oracle::UntouchedBytes => self.interface.starts_with("gateway"),
            Oracle::DeclaredBehaviour => {
                self.id.starts_with("inline-test/") || self.command.contains("tare verify")
            }
            Oracle::ExactFileText => {
                self.id.starts_with("file-text/")
                    || ["gateway", "plugin"].iter().any(|it| self.interface.starts_with(it))
            }
            Oracle::WithinCap => {
                ["flood/", "many/", "long/", "slow/"].iter().any(|it| self.id.starts_with(it))
            }
            Oracle::NoBreakage | Oracle::NoCrash => true,
            _ => !self.id.starts_with("own/"),
        }
    }

    /// The filter that the report lists the case under.
    pub fn filter(&self) -> &str {
        self.filters.first().map_or("(none)", String::as_str)
    }
}

pub fn save(folder: &Path, records: &[Record]) -> anyhow::Result<()> {
    let mut file = BufWriter::new(File::create(folder.join(FILE))?);
    for record in records {
        serde_json::to_writer(&mut file, record)?;
        writeln!(file)?;
    }
    Ok(file.flush()?)
}

pub fn exist_in(folder: &Path) -> bool {
    folder.join(FILE).exists()
}

pub fn load(folder: &Path) -> anyhow::Result<Vec<Record>> {
    let path = folder.join(FILE);
    let read =
        || fs::read_to_string(&path)?.lines().map(|it| Ok(serde_json::from_str(it)?)).collect();
    let records: anyhow::Result<_> = read();
    records.with_context(|| format!("cannot read {}", path.display()))
}
