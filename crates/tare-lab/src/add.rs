//! `tare-lab add`: from a report of a fault to a permanent case.

use std::fs;
use std::path::PathBuf;
use std::process::{Command, ExitCode};

use anyhow::{Context, ensure};

use crate::cases::added::{self, CaseFile};
use crate::process::{self, Status, Streams, TIME_LIMIT};
use crate::terminal;
use crate::text::{pattern, quote};

/// Turn a command, or its saved output, into a case that every later run includes
///
/// With neither --output nor --project, the line is run once, here, and its output is saved.
#[derive(clap::Args)]
pub struct Args {
    /// A name for the case: letters, digits, `-` and `_`
    name: String,
    /// The shell line
    #[arg(long, value_name = "LINE", allow_hyphen_values = true)]
    command: String,
    /// A file with what the line printed
    #[arg(long, value_name = "FILE", conflicts_with = "project")]
    output: Option<PathBuf>,
    /// The status that went with --output [default: 0]
    #[arg(long, value_name = "N", requires = "output")]
    exit_code: Option<u8>,
    /// Run the line afresh each time, in this sample project
    #[arg(long, value_name = "NAME")]
    project: Option<String>,
    /// Text that must not go without a note. May be repeated
    #[arg(long, value_name = "TEXT", allow_hyphen_values = true)]
    keep: Vec<String>,
    /// The folder of added cases
    #[arg(long, value_name = "DIR", default_value = added::USUAL_FOLDER)]
    cases: PathBuf,
}

pub fn run(args: &Args) -> anyhow::Result<ExitCode> {
    ensure!(pattern!(r"^[\w-]+$").is_match(&args.name), "a name has only letters, digits, - and _");
    let path = args.cases.join(&args.name).with_extension("toml");
    ensure!(!path.exists(), "{} already exists", path.display());
    fs::create_dir_all(&args.cases).context("cannot make the folder of cases")?;
    let mut exit_code = 0;
    if let Some(project) = &args.project {
        added::find_project(project)?;
    } else {
        let bytes;
        (bytes, exit_code) = output(args)?;
        let text = String::from_utf8_lossy(&bytes);
        for kept in &args.keep {
            ensure!(text.contains(kept), "the output does not hold {kept:?}");
        }
        fs::write(path.with_extension("txt"), &bytes)?;
    }
    let (command, project, keep) = (args.command.clone(), args.project.clone(), args.keep.clone());
    fs::write(&path, toml::to_string(&CaseFile { command, project, exit_code, keep })?)?;
    let (cases, name) = (quote(&args.cases.to_string_lossy()), &args.name);
    terminal::print(&format!(
        "Added {}. To run it alone:\n\
         tare-lab run --binary PATH --out DIR --cases {cases} --only added/{name}/\n",
        path.display()
    ))?;
    Ok(ExitCode::SUCCESS)
}

fn output(args: &Args) -> anyhow::Result<(Vec<u8>, u8)> {
    if let Some(file) = &args.output {
        let bytes = fs::read(file).with_context(|| format!("cannot read {}", file.display()))?;
        return Ok((bytes, args.exit_code.unwrap_or(0)));
    }
    process::catch_interruptions()?;
    let mut bash = Command::new("bash");
    let output =
        process::capture(bash.args(["-c", &args.command]), b"", Streams::Merged, TIME_LIMIT)?;
    ensure!(
        output.status != Status::TimedOut,
        "the line ran for over {TIME_LIMIT:?}; use --output"
    );
    Ok((output.stdout, output.status.code().try_into()?))
}
