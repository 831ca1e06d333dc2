//! Version 1 of what tare and a plugin say to each other.

use anyhow::{Context as _, ensure};
use serde::Deserialize;
use serde_json::json;
use tare_engine::{Context, Line, Reason};

const VERSION: u32 = 1;

static LINES: Reason = Reason::in_place("line", "lines");
static PARTS: Reason = Reason::gathered("part of a line", "parts of lines");

#[derive(Deserialize)]
struct Reply {
    version: u32,
    changes: Vec<Change>,
}

#[derive(Deserialize)]
struct Change {
    line: usize,
    #[serde(default = "one")]
    count: usize,
    #[serde(flatten)]
    action: Action,
}

#[derive(Deserialize)]
#[serde(tag = "action", rename_all = "lowercase")]
enum Action {
    Keep,
    Noise,
    Reshape { text: String },
    Cut { text: Option<String> },
}

fn one() -> usize {
    1
}

pub fn request(lines: &[Line], context: &Context) -> Vec<u8> {
    let request = json!({
        "version": VERSION,
        "command": context.command.text,
        "exit_code": context.exit_code,
        "is_fragment": context.is_fragment,
        "lines": lines.iter().map(|line| line.text()).collect::<Vec<_>>(),
    });
    format!("{request}\n").into_bytes()
}

/// The request for a command that printed one line.
pub fn sample_request() -> Vec<u8> {
    let request = json!({
        "version": VERSION, "command": "echo a", "exit_code": 0, "is_fragment": false, "lines": ["a"],
    });
    format!("{request}\n").into_bytes()
}

/// Carries out the whole reply, or none of it.
pub fn apply_reply(reply: &[u8], lines: &[Line]) -> anyhow::Result<()> {
    let Reply { version, changes } =
        serde_json::from_slice(reply).context("its reply is not valid")?;
    ensure!(version == VERSION, "it speaks version {version}, and tare speaks {VERSION}");
    let mut end = 0;
    for change in &changes {
        ensure!(
            change.line >= end,
            "its changes overlap or are out of order at line {}",
            change.line
        );
        end = change.line.saturating_add(change.count);
        ensure!(
            change.count > 0 && end <= lines.len(),
            "its change at line {} is out of range",
            change.line
        );
    }
    for Change { line, count, action } in changes {
        for (index, line) in lines[line..line + count].iter().enumerate() {
            match &action {
                Action::Keep => line.keep(),
                Action::Noise => line.noise(),
                Action::Reshape { text } if index == 0 => line.reshape(text),
                Action::Reshape { .. } => line.merged(),
                Action::Cut { text: Some(text) } if index == 0 => line.shorten(text, &PARTS, 1),
                Action::Cut { .. } => line.cut(&LINES),
            }
        }
    }
    Ok(())
}
