//! `rtk read`, which callers put in place of `cat`, `head` and `tail`, and `rtk smart`.

use std::collections::VecDeque;
use std::ffi::OsString;
use std::io::{self, BufRead, BufReader, Read, Write};
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anyhow::Context as _;
use clap::{Parser, ValueEnum};
use tare_core::Context;

use super::outline::Outline;
use super::{argv, feed, parse, program};

const LONGEST_LINE: u64 = 64 << 20;

/// Print files byte for byte. Without the options below, this runs cat and takes cat's options
#[derive(Parser)]
#[command(name = "read")]
struct Args {
    /// The files; - is stdin
    #[arg(default_value = "-")]
    files: Vec<PathBuf>,
    /// What to cut, with a note
    #[arg(short, long, default_value = "none")]
    level: Level,
    /// Only the first N lines of each file
    #[arg(short, long, value_name = "N", conflicts_with = "tail_lines")]
    max_lines: Option<usize>,
    /// Only the last N lines of each file
    #[arg(long, value_name = "N")]
    tail_lines: Option<usize>,
    /// Number the lines, as cat does
    #[arg(short = 'n', long)]
    line_numbers: bool,
}

#[derive(Clone, Copy, ValueEnum)]
enum Level {
    /// Nothing
    None,
    /// Blocks of comments
    Minimal,
    /// All but imports and declarations
    Aggressive,
}

/// Print a source file's outermost declarations
#[derive(Parser)]
#[command(name = "smart")]
struct Smart {
    /// The file
    file: PathBuf,
    /// Has no effect: no model is used
    #[arg(short, long)]
    model: Option<String>,
    /// Has no effect: nothing is fetched
    #[arg(long)]
    force_download: bool,
}

pub fn run(args: &[OsString], context: &Context) -> anyhow::Result<ExitCode> {
    if !args.iter().take_while(|word| *word != "--").any(is_rtks_option) {
        return Ok(program::run(argv(&["cat"], args), context));
    }
    let args: Args = parse(args);
    let outline = match args.level {
        Level::None => None,
        Level::Minimal => Some(Outline::Code),
        Level::Aggressive => Some(Outline::Declarations),
    };
    let stages = outline.map(|outline| vec![outline.stage(&args.files, args.line_numbers)]);
    let staged = stages.map(|stages| context.with_stages(stages));
    let names: Vec<_> = args.files.iter().map(|file| file.to_string_lossy()).collect();
    let command: Vec<&str> = ["cat"].into_iter().chain(names.iter().map(AsRef::as_ref)).collect();
    let mut status = ExitCode::SUCCESS;
    feed::show(staged.as_ref().unwrap_or(context), &command, |out| {
        for file in &args.files {
            // As with cat, a file that is missing does not keep the others from being shown.
            if let Err(error) = args.print(file, out) {
                log::warn!("{error:#}");
                status = ExitCode::FAILURE;
            }
        }
        Ok(())
    })?;
    Ok(status)
}

pub fn smart(args: &[OsString], context: &Context) -> anyhow::Result<ExitCode> {
    let Smart { file, .. } = parse(args);
    let stage = Outline::TopLevel.stage(std::slice::from_ref(&file), false);
    feed::show_file(&context.with_stages(vec![stage]), &["cat", &file.to_string_lossy()], &file)
}

fn is_rtks_option(word: &OsString) -> bool {
    const LONG: [&str; 6] =
        ["level", "max-lines", "tail-lines", "line-numbers", "help", "ultra-compact"];
    let word = word.to_string_lossy();
    match word.strip_prefix("--") {
        Some(long) => LONG.iter().any(|name| long.split('=').next() == Some(name)),
        None => word.starts_with('-') && word.contains(['l', 'm', 'h']),
    }
}

impl Args {
    fn print(&self, file: &Path, out: &mut dyn Write) -> anyhow::Result<()> {
        let input = BufReader::new(feed::open(file)?);
        let is_part = self.max_lines.or(self.tail_lines).is_some();
        let printed = if is_part && self.files.len() > 1 {
            writeln!(out, "==> {} <==", file.display())
        } else {
            Ok(())
        };
        match printed.and_then(|()| self.print_lines(input, out)) {
            // `print_view` reports a failed write of the view once, at the end.
            Err(error) if error.kind() == io::ErrorKind::BrokenPipe => Ok(()),
            printed => printed.with_context(|| file.display().to_string()),
        }
    }

    fn print_lines(&self, mut input: impl BufRead, out: &mut dyn Write) -> io::Result<()> {
        let mut print = |(number, line): (usize, Vec<u8>)| {
            if self.line_numbers {
                write!(out, "{number:6}\t")?;
            }
            out.write_all(&line)
        };
        let mut last = VecDeque::new();
        for number in 1..=self.max_lines.unwrap_or(usize::MAX) {
            let mut line = Vec::new();
            if input.by_ref().take(LONGEST_LINE).read_until(b'\n', &mut line)? == 0 {
                break;
            }
            if line.len() as u64 == LONGEST_LINE {
                return Err(io::Error::other("a line is longer than 64 MiB; use head or tail"));
            }
            last.push_back((number, line));
            match self.tail_lines {
                Some(count) if last.len() > count => drop(last.pop_front()),
                Some(_) => {}
                None => last.drain(..).try_for_each(&mut print)?,
            }
        }
        last.into_iter().try_for_each(print)
    }
}
