//! `rtk learn`: finds commands in past sessions that were mistyped and then put right.

mod corrections;

use std::cmp::Reverse;
use std::collections::{BTreeMap, HashSet};
use std::ffi::OsString;
use std::io::{self, Write};
use std::ops::ControlFlow;
use std::process::ExitCode;

use clap::Parser;
use serde_json::json;
use tare_agents::transcripts::Event;
use tare_core::{Context, user_file};
use tare_engine::{Call, CallKind};

use self::corrections::{Correction, Finder};
use crate::reports::history::{Recent, Selection};
use crate::terminal::Format;

const RULES_FILE: &str = ".claude/rules/cli-corrections.md";

/// Find commands in past sessions that were mistyped and then put right
#[derive(Parser)]
#[command(name = "learn")]
struct Args {
    #[command(flatten)]
    selection: Selection,
    /// The form of the report
    #[arg(short, long, default_value = "text")]
    format: Format,
    /// Write the corrections to .claude/rules/cli-corrections.md, in place of what is there
    #[arg(short, long)]
    write_rules: bool,
    /// How alike the two commands must be, from 0 to 1
    #[arg(long, value_name = "SHARE", default_value_t = 0.6)]
    min_confidence: f32,
    /// How often a correction must have been made
    #[arg(long, value_name = "COUNT", default_value_t = 1)]
    min_occurrences: u64,
}

pub fn run(args: &[OsString], context: &Context) -> anyhow::Result<ExitCode> {
    let args: Args = super::parse(args);
    let (sessions, found) = scan(&args, context)?;
    let mut rules = Vec::from_iter(found);
    rules.retain(|(_, times)| *times >= args.min_occurrences);
    rules.sort_by_key(|(_, times)| Reverse(*times));
    let row = |(Correction { wrong, right, fault, .. }, times): &(Correction, u64)| {
        format!("- Use `{right}`, not `{wrong}` ({fault}, {times}×)\n")
    };
    let list: String = rules.iter().map(row).collect();
    let mut out = io::stdout();
    match args.format {
        Format::Text => write!(out, "Sessions: {sessions}. Corrections: {}.\n{list}", rules.len())?,
        Format::Json => {
            let total: u64 = rules.iter().map(|(_, times)| times).sum();
            let rule = |(it, times): &(Correction, u64)| {
                json!({
                    "wrong": it.wrong, "right": it.right, "error_type": it.fault,
                    "occurrences": times, "base_command": it.program,
                })
            };
            let rules: Vec<_> = rules.iter().map(rule).collect();
            let report =
                json!({"sessions_scanned": sessions, "total_corrections": total, "rules": rules});
            writeln!(out, "{report:#}")?;
        }
    }
    if args.write_rules && !rules.is_empty() {
        let path = context.project().join(RULES_FILE);
        let text = format!("# Commands that needed correcting\n\n{list}");
        user_file::write(&path, &text)?;
        log::warn!("wrote {}; it quotes commands, so read it first", path.display());
    }
    Ok(ExitCode::SUCCESS)
}

/// How many sessions were read, and how often each correction was made.
fn scan(args: &Args, context: &Context) -> anyhow::Result<(usize, BTreeMap<Correction, u64>)> {
    let recent = Recent::find(context, None, args.selection.since)?;
    let (mut sessions, mut counted, mut found) = (HashSet::new(), HashSet::new(), BTreeMap::new());
    for transcript in &recent.transcripts {
        let mut finder = Finder::new(args.min_confidence);
        let read = recent.read(transcript, |event| {
            match event {
                Event::Session { folder, .. }
                    if !args.selection.covers(folder.as_deref(), context) =>
                {
                    return ControlFlow::Break(());
                }
                Event::Session { id, .. } => drop(sessions.insert((transcript.agent.name, id))),
                Event::Returned(call, outcome) => {
                    let Call { kind, command, .. } = Call::new(&call.tool, &call.input);
                    // A resumed session may start with a copy of another's rows.
                    if let (CallKind::Shell, Some(status)) = (kind, outcome.exit_code)
                        && let Some(correction) = finder.add(command, status, &outcome.output)
                        && counted.insert((call.id.clone(), correction.clone()))
                    {
                        *found.entry(correction).or_default() += 1;
                    }
                }
                _ => {}
            }
            ControlFlow::Continue(())
        });
        read.map(drop).unwrap_or_else(|message| log::warn!("{message}"));
    }
    Ok((sessions.len(), found))
}
