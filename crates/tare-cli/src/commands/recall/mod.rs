//! `tare recall`: prints a saved original, or some of its lines.

mod selection;

use std::io::{self, BufWriter, Write};

use anyhow::{Context as _, anyhow};
use regex::bytes::Regex;
use tare_core::{Context, Tally};
use tare_store::{Error, Handle};

use self::selection::{LineRange, Selection};

/// Print the original of a shortened output, byte for byte
#[derive(clap::Args)]
pub struct Args {
    /// The ID from a note such as `[tare: …; tare recall 3f9a1c]` [default: this project's last]
    id: Option<Handle>,
    /// Only these lines, counted from 1: `120-180`, `120-`, `-40` or `120`
    #[arg(short, long, value_name = "RANGE", allow_hyphen_values = true)]
    lines: Option<LineRange>,
    /// Only the lines that match a regular expression, each after its number
    #[arg(short, long, value_name = "PATTERN", allow_hyphen_values = true)]
    grep: Option<Regex>,
}

pub fn run(args: Args, context: &Context) -> anyhow::Result<()> {
    let project = context.origin().project;
    let original = match args.id {
        Some(handle) => {
            context.stores().original(handle).map_err(|error| match error.downcast_ref() {
                Some(Error::Unknown(_)) => anyhow!("{error}; `tare gain --history` lists the IDs"),
                _ => error,
            })?
        }
        None => (context.stores().last_original(&project)?).with_context(|| {
            format!("no output is saved for {project}; give the ID from a note")
        })?,
    };

    let mut out = Measured {
        out: BufWriter::new(io::stdout().lock()),
        tally: Tally::new(context.settings_without_pipelines().cap),
    };
    let printed = Selection::new(args.lines, args.grep).print(original.raw(), &mut out);
    let (bytes, shown) = (out.tally.total_bytes(), out.tally.received_by(context.agent(), None));
    // The reader has its text, and a ledger that cannot be written is no fault of the recall.
    let _ = original.store().record_recall(&context.origin(), original.handle, bytes, shown);

    if !original.complete {
        log::warn!(
            "this is what was saved so far: the command still runs, or its recording was cut off",
        );
    }
    printed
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
