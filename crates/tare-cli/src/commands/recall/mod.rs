//! `tare recall`: prints a saved original, or some of its lines.

mod selection;

use std::io::{self, BufWriter, Write};

use anyhow::{Context as _, anyhow, bail};
use regex::bytes::Regex;
use tare_core::{Context, Tally};
use tare_store::{Error, Handle, Origin, Original, Size};

use self::selection::{LineRange, Selection};
use crate::runner::is_redirected;

/// Print the original of a shortened output, byte for byte
#[derive(clap::Args)]
pub struct Args {
    /// The ID from a note such as `[tare: …; tare recall 3f9a1c]` [default: this project's last;
    /// for an agent, its own session's]
    id: Option<Handle>,
    /// Only these lines, counted from 1: `120-180`, `120-`, `-40` or `120`
    #[arg(short, long, value_name = "RANGE", allow_hyphen_values = true)]
    lines: Option<LineRange>,
    /// Only the lines that match a regular expression, each after its number
    #[arg(short, long, value_name = "PATTERN", allow_hyphen_values = true)]
    grep: Option<Regex>,
}

pub fn run(args: Args, context: &Context) -> anyhow::Result<()> {
    let original = match args.id {
        Some(handle) => {
            context.stores().original(handle).map_err(|error| match error.downcast_ref() {
                Some(Error::Unknown(_)) => anyhow!("{error}; `tare gain --history` lists the IDs"),
                _ => error,
            })?
        }
        None => last(context)?,
    };

    let mut out = Measured {
        out: BufWriter::new(io::stdout().lock()),
        tally: Tally::new(context.settings_without_pipelines().cap),
    };
    let printed = Selection::new(args.lines, args.grep).print(original.raw(), &mut out);
    let (bytes, shown) = (out.tally.total_bytes(), out.tally.received_by(context.agent(), None));
    // What a later stage or a file takes is not what the model reads.
    let shown = if is_redirected() { Size::default() } else { shown };
    // The reader has its text, and a ledger that cannot be written is no fault of the recall.
    let _ = original.store().record_recall(&context.origin(), original.handle, bytes, shown);

    if !original.complete {
        log::warn!(
            "this is what was saved so far: the command still runs, or its recording was cut off",
        );
    }
    printed
}

/// An agent may recall without asking, so it must not be handed what another agent has read: its
/// own rules may deny it that file.
fn last(context: &Context) -> anyhow::Result<Original> {
    let Origin { project, agent, session } = context.origin();
    let (found, place) = if !context.is_run_by_agent() {
        (context.stores().last_original(&project)?, &*project)
    } else if session.is_empty() {
        bail!("this agent does not name its session, so give the ID from a note");
    } else {
        (context.stores().last_original_in_session(&agent, &session)?, "this session")
    };
    found.with_context(|| format!("no output is saved for {place}; give the ID from a note"))
}

/// Measures what is written, for the ledger.
struct Measured<W> {
    out: W,
    tally: Tally,
}

impl<W: Write> Write for Measured<W> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let written = self.out.write(bytes)?;
        self.tally.add(&bytes[..written]);
        Ok(written)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.out.flush()
    }
}
