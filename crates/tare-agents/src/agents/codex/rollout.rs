//! Finds the calls that are under way, in the rollout that Codex is writing.

use std::fs::{self, File};
use std::io::{Read, Seek, SeekFrom};
use std::path::{Path, PathBuf};

use memchr::memmem;
use serde_json::Value;

use crate::reader::text_of;
use crate::values::{arguments, text};

/// How much of a rollout's end is read. A call that began before that is not seen.
const TAIL_BYTES: u64 = 1 << 20;
/// A row's types stand within this many bytes of its start.
const HEAD_BYTES: usize = 200;
/// Years, months and days.
const FOLDER_LEVELS: usize = 3;
const STILL_RUNNING: &str = "Script running with cell ID ";
const ENDINGS: [&str; 3] = ["Script completed", "Script failed", "Script terminated"];

/// A thread's rollout, under Codex's own folder.
pub(super) fn find(folder: &Path, thread: &str) -> Option<PathBuf> {
    newest_under(&folder.join("sessions"), FOLDER_LEVELS, thread)
}

/// Newest first, since a year of rollouts would take longer to list than most commands run.
fn newest_under(folder: &Path, levels: usize, thread: &str) -> Option<PathBuf> {
    let mut names = Vec::from_iter(fs::read_dir(folder).ok()?.flatten().map(|it| it.file_name()));
    names.sort_unstable();
    names.iter().rev().filter_map(|name| name.to_str()).find_map(|name| match levels {
        0 => (name.contains(thread) && name.ends_with(".jsonl")).then(|| folder.join(name)),
        _ => newest_under(&folder.join(name), levels - 1, thread),
    })
}

/// The calls that have begun and not ended.
#[derive(Default)]
pub(super) struct Pending {
    scripts: Vec<Script>,
    /// The IDs and arguments of the model's other calls.
    functions: Vec<(String, Value)>,
}

struct Script {
    call: String,
    source: String,
    /// Codex's name for it, once it has outlasted its call.
    cell: Option<String>,
}

impl Pending {
    pub fn read(rollout: &Path) -> Option<Self> {
        let mut file = rollout.is_file().then(|| File::open(rollout).ok())??;
        let start = file.metadata().ok()?.len().saturating_sub(TAIL_BYTES);
        file.seek(SeekFrom::Start(start)).ok()?;
        let mut tail = Vec::new();
        file.read_to_end(&mut tail).ok()?;
        let is_wanted = |row: &&[u8]| {
            let head = &row[..row.len().min(HEAD_BYTES)];
            ["_call", "task_started"].iter().any(|it| memmem::find(head, it.as_bytes()).is_some())
        };
        let mut pending = Self::default();
        for row in tail.split(|&byte| byte == b'\n').filter(is_wanted) {
            pending.take(&serde_json::from_slice::<Value>(row).unwrap_or_default()["payload"]);
        }
        Some(pending)
    }

    /// The source of each script.
    pub fn scripts(&self) -> impl Iterator<Item = &str> {
        self.scripts.iter().map(|script| script.source.as_str())
    }

    /// The arguments of one of the model's own calls.
    pub fn arguments(self, call: &str) -> Option<Value> {
        self.functions.into_iter().find(|(id, _)| id == call).map(|(_, arguments)| arguments)
    }

    fn take(&mut self, item: &Value) {
        let call = text(&item["call_id"]).to_owned();
        match text(&item["type"]) {
            // A call that an earlier turn left unanswered ended with that turn.
            "task_started" => self.scripts.retain(|script| script.cell.is_some()),
            "custom_tool_call" if item["name"] == "exec" => {
                self.scripts.push(Script { call, source: text(&item["input"]).into(), cell: None });
            }
            "custom_tool_call_output" => self.answer(&call, &text_of(&item["output"])),
            "function_call" => self.functions.push((call, arguments(&item["arguments"]))),
            "function_call_output" => {
                let Some((_, arguments)) = self.functions.extract_if(.., |it| it.0 == call).last()
                else {
                    return;
                };
                // The tool `wait` reads on from a cell.
                if let Some(cell) = arguments["cell_id"].as_str()
                    && has_ended(&text_of(&item["output"]))
                {
                    self.scripts.retain(|script| script.cell.as_deref() != Some(cell));
                }
            }
            _ => {}
        }
    }

    fn answer(&mut self, call: &str, output: &str) {
        let Some(place) = self.scripts.iter().position(|script| script.call == call) else {
            return;
        };
        let script = &mut self.scripts[place];
        if let Some(rest) = output.strip_prefix(STILL_RUNNING) {
            script.cell = rest.split_whitespace().next().map(str::to_owned);
        // With `notify`, a script answers its own call and runs on.
        } else if has_ended(output) || !script.source.contains("notify") {
            self.scripts.remove(place);
        }
    }
}

fn has_ended(output: &str) -> bool {
    crate::frame::starts_with_any(output, &ENDINGS)
}
