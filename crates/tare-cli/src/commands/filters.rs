//! `tare filters`: what is covered.

use std::io::{self, Write};

use serde::Serialize;
use tare_core::Context;
use tare_engine::{Filter, tools};

use crate::terminal::Format;

/// List the filters, and the commands that choose them
#[derive(clap::Args)]
pub struct Args {
    /// The form of the report
    #[arg(short, long, default_value = "text")]
    format: Format,
}

#[derive(Serialize)]
struct ListedFilter {
    name: String,
    /// `built-in`, or the path of a file.
    source: String,
    /// False for a project's filter that nobody has approved.
    active: bool,
    /// A user's filter has its pattern here.
    commands: Vec<String>,
    /// Its format is also recognised in the output of scripts and task runners.
    recognised: bool,
    summary: String,
}

pub fn run(args: Args, context: &Context) -> anyhow::Result<()> {
    let mut rows = user_rows(context);
    rows.extend(built_in_rows());
    let mut out = io::stdout().lock();
    match args.format {
        Format::Text => write_text(&rows, &mut out)?,
        Format::Json => writeln!(out, "{}", serde_json::to_string_pretty(&rows)?)?,
    }
    Ok(())
}

fn built_in_rows() -> Vec<ListedFilter> {
    let rows = tools().map(|tool| ListedFilter {
        name: tool.name.to_owned(),
        source: "built-in".to_owned(),
        active: true,
        commands: tool.commands.iter().map(ToString::to_string).collect(),
        recognised: !tool.signatures.is_empty(),
        summary: tool.summary.to_owned(),
    });
    let mut rows: Vec<_> = rows.collect();
    rows.sort_by(|a, b| a.name.cmp(&b.name));
    rows
}

fn user_rows(context: &Context) -> Vec<ListedFilter> {
    let mut rows = Vec::new();
    let files = context.user_filters();
    for source in &files.sources {
        match files.load(source) {
            Ok((file, active)) => rows.extend(file.rules().iter().map(|rule| ListedFilter {
                name: rule.name().to_owned(),
                source: source.path.display().to_string(),
                active,
                commands: vec![rule.match_command().to_owned()],
                recognised: false,
                summary: rule.description().to_owned(),
            })),
            Err(error) => log::warn!("{error:#}; ignoring this file"),
        }
    }
    rows
}

fn write_text(rows: &[ListedFilter], out: &mut impl Write) -> io::Result<()> {
    let width = rows.iter().map(|row| row.name.len()).max().unwrap_or(0);
    for group in rows.chunk_by(|a, b| a.source == b.source) {
        let state = if group[0].active { "" } else { " (not used until you run `tare trust`)" };
        writeln!(out, "{}{state}", group[0].source)?;
        for row in group {
            let recognised = row.recognised.then_some("(its text, in any script)");
            let chosen_by: Vec<_> =
                row.commands.iter().map(String::as_str).chain(recognised).collect();
            writeln!(out, "  {:width$}  {}", row.name, chosen_by.join(", "))?;
        }
    }
    Ok(())
}
