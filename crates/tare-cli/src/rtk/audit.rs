//! `rtk hook-audit`.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::ffi::OsString;
use std::fs::File;
use std::io::{self, BufRead, BufReader, ErrorKind, Write};
use std::process::ExitCode;

use anyhow::Context as _;
use clap::Parser;
use jiff::{SignedDuration, Timestamp};
use tare_core::Context;

use crate::rewriter::audit::{self, SEPARATOR};

const PROGRAMS_SHOWN: usize = 8;

/// Count the decisions to rewrite that were logged under RTK_HOOK_AUDIT=1
#[derive(Parser)]
#[command(name = "hook-audit")]
struct Args {
    /// Only the last DAYS days; 0 for all
    #[arg(short, long, value_name = "DAYS", default_value_t = 7)]
    since: u32,
}

pub fn run(args: &[OsString], context: &Context) -> anyhow::Result<ExitCode> {
    let Args { since } = super::parse(args);
    let path = audit::path(context)?;
    let actions = match File::open(&path) {
        Err(error) if error.kind() == ErrorKind::NotFound => Ok(Counts::new()),
        opened => opened.and_then(|file| count(BufReader::new(file), since)),
    };
    let actions = actions.with_context(|| path.display().to_string())?;
    let mut out = io::stdout();
    if actions.is_empty() {
        writeln!(out, "No decisions to count in {}. Export RTK_HOOK_AUDIT=1.", path.display())?;
    }
    for (action, programs) in actions {
        let total: u64 = programs.values().sum();
        let mut programs = Vec::from_iter(programs);
        programs.sort_by_key(|(_, times)| Reverse(*times));
        let commonest = programs.iter().take(PROGRAMS_SHOWN);
        let list: Vec<_> = commonest.map(|(name, times)| format!("{name} {times}")).collect();
        writeln!(out, "{action}: {total} ({})", list.join(", "))?;
    }
    Ok(ExitCode::SUCCESS)
}

/// By action, and then by program.
type Counts = BTreeMap<String, BTreeMap<String, u64>>;

fn count(log: impl BufRead, days: u32) -> io::Result<Counts> {
    let (now, window) = (Timestamp::now(), SignedDuration::from_hours(24 * i64::from(days)));
    let mut counts = Counts::new();
    for row in log.split(b'\n') {
        let row = String::from_utf8_lossy(&row?).replace(char::is_control, "");
        // In a log that rtk wrote, the whole line follows the program.
        if let [time, action, line, ..] = row.split(SEPARATOR).collect::<Vec<_>>()[..]
            && time.parse().is_ok_and(|time| days == 0 || now.duration_since(time) <= window)
        {
            let program = line.split(' ').next().unwrap_or_default().to_owned();
            *counts.entry(action.to_owned()).or_default().entry(program).or_default() += 1;
        }
    }
    Ok(counts)
}
