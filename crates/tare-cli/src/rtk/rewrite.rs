//! `rtk rewrite` and `rtk hook check`.

use std::ffi::OsString;
use std::io::{self, Write};
use std::process::ExitCode;

use tare_agents::permissions::Restriction;
use tare_shell::CommandLine;

use super::{argv, program};
use crate::rewriter::Rewriter;

// Callers take 0 as an approval of the command, so it is never given.
const NO_REWRITE: u8 = 1;
const DENIED: u8 = 2;
const REWRITTEN: u8 = 3;

/// Every argument is part of the line, even `--help`: some callers run whatever is printed.
pub fn run(args: &[OsString], rewriter: &Rewriter) -> ExitCode {
    let words = args.strip_prefix(&["--".into()]).unwrap_or(args);
    let status = match decide(words, rewriter) {
        Ok(line) => {
            let printed = io::stdout().write_all(line.as_bytes());
            printed.and_then(|()| io::stdout().flush()).map_or(NO_REWRITE, |()| REWRITTEN)
        }
        Err(Some(Restriction::Deny)) => DENIED,
        Err(_) => NO_REWRITE,
    };
    status.into()
}

/// `hook check [--agent NAME] LINE` shows the rewrite, which is the same for every agent.
pub fn check(args: &[OsString], rewriter: &Rewriter) -> anyhow::Result<ExitCode> {
    let words = match args {
        [flag, _, words @ ..] if flag == "--agent" => words,
        [flag, words @ ..] if flag.as_encoded_bytes().starts_with(b"--agent=") => words,
        words => words,
    };
    let Ok(line) = decide(words, rewriter) else {
        log::warn!("this line is left as it is");
        return Ok(NO_REWRITE.into());
    };
    writeln!(io::stdout(), "{line}")?;
    Ok(ExitCode::SUCCESS)
}

/// As in rtk, the rules are Claude Code's, whoever asks.
fn decide(words: &[OsString], rewriter: &Rewriter) -> Result<String, Option<Restriction>> {
    let words: Option<Vec<_>> = words.iter().map(|word| word.to_str()).collect();
    let line = words.ok_or(None)?.join(" ");
    rewriter.within_rules(tare_agents::named("claude").ok_or(None)?, &line, &[])
}

/// Whether `rtk NAME` would do anything but run the program, as it is used in `line`.
pub fn needs_dashes(name: &str, line: &str) -> bool {
    super::verb(name).is_some()
        || super::BORROWED_VERBS.contains(&name)
        || (program::has_spellings(name)
            && CommandLine::parse(line).invocations().any(|used| {
                let args: Vec<OsString> = used.args.iter().map(Into::into).collect();
                program::expand(&argv(&[&used.program], &args)).is_some()
            }))
}
