//! `tare statusline`: one line on a running session, for Claude Code and for Pi's footer.

use std::io::{self, IsTerminal, Write};
use std::path::PathBuf;
use std::time::SystemTime;

use anyhow::{Context as _, ensure};
use jiff::tz::TimeZone;
use serde::Deserialize;
use tare_core::Context;

use crate::reports::bill::{Status, timestamp};
use crate::terminal::units::{money, plural};

/// Print a session's cost, tare's saving and how long the cache stays warm
///
/// Reads the JSON that Claude Code gives its status line, of which it needs `transcript_path`.
/// `tare bill --apply status-line` sets that up.
#[derive(clap::Args)]
pub struct Args {}

#[derive(Deserialize)]
struct Input {
    transcript_path: PathBuf,
}

pub fn run(_args: Args, context: &Context) -> anyhow::Result<()> {
    ensure!(
        !io::stdin().is_terminal(),
        "this is for Claude Code to run; `tare bill --apply status-line` sets that up"
    );
    let input: Input = serde_json::from_reader(io::stdin().lock())
        .context("stdin is not the JSON of a status line")?;
    writeln!(io::stdout(), "{}", line(&Status::of(context, &input.transcript_path)?))?;
    Ok(())
}

fn line(&Status { cost, unpriced_requests, saved, cache_expires }: &Status) -> String {
    let mut parts = Vec::new();
    let priced = (cost > 0.0).then(|| money(cost));
    let unpriced = (unpriced_requests > 0).then(|| plural(unpriced_requests, "unpriced request"));
    parts.extend(priced.into_iter().chain(unpriced).reduce(|a, b| format!("{a} + {b}")));
    if saved.abs() >= 0.005 {
        let verb = if saved < 0.0 { "cost" } else { "saved" };
        parts.push(format!("tare {verb} {}", money(saved.abs())));
    }
    // A time of day stays true while the line is not drawn again, as a countdown would not.
    parts.extend(cache_expires.map(|time| {
        match time > SystemTime::now() {
            true => timestamp(time)
                .to_zoned_datetime(TimeZone::system())
                .strftime("cache warm until %H:%M")
                .to_string(),
            false => "cache cold".to_owned(),
        }
    }));
    parts.join(" · ")
}
