//! The verbs that run a command: `err`, `test`, `summary`, `proxy` and `run`.

use std::ffi::OsString;
use std::process::ExitCode;
use std::sync::Arc;

use clap::{Arg, Command, value_parser};
use tare_core::Context;
use tare_engine::Stage;
use tare_store::Way;

use super::gist::Gist;
use super::{NAME, argv, feed, is_global_flag, program};
use crate::runner::{Job, exec, find_program};

const COMPARISONS: [&str; 15] = [
    "=", "==", "!=", "<", ">", "-eq", "-ne", "-lt", "-le", "-gt", "-ge", "-nt", "-ot", "-ef", "-a",
];

pub fn errors(args: &[OsString], context: &Context) -> anyhow::Result<ExitCode> {
    let about = "Run a command, and show its errors, its warnings and its last lines";
    Ok(run_for_gist(command("err", about, args, context), Gist { first: 0, last: 3 }, context))
}

pub fn summary(args: &[OsString], context: &Context) -> anyhow::Result<ExitCode> {
    let about = "Run a command, and show its errors, its warnings and both its ends";
    Ok(run_for_gist(command("summary", about, args, context), Gist { first: 5, last: 10 }, context))
}

pub fn test(args: &[OsString], context: &Context) -> anyhow::Result<ExitCode> {
    let about = "Run tests, and show their failures. `rtk test -f FILE` runs the program test";
    let words = if is_expression(args, context) {
        argv(&["test"], args)
    } else {
        command("test", about, args, context)
    };
    Ok(program::run(words, context))
}

pub fn proxy(args: &[OsString], context: &Context) -> anyhow::Result<ExitCode> {
    let about = "Run a command unfiltered, and log only the size of its output";
    Ok(Job::new(&command("proxy", about, args, context), Way::Proxy).run(context))
}

pub fn run(args: &[OsString], context: &Context) -> anyhow::Result<ExitCode> {
    let about = "Run a command, or with -c a shell line, unfiltered and unrecorded";
    let inline = args.first().and_then(|first| first.to_str()?.strip_prefix("--command="));
    let words = match (args, inline) {
        ([_], Some(line)) => argv(&["sh", "-c", line], &[]),
        ([flag, line @ ..], _) if flag == "-c" || flag == "--command" => argv(&["sh", "-c"], line),
        _ => command("run", about, args, context),
    };
    Ok(exec(context, &words).into())
}

fn run_for_gist(words: Vec<OsString>, gist: Gist, context: &Context) -> ExitCode {
    let mut stages = feed::stages(&["default"]);
    stages.push(Stage::custom(Arc::new(gist)));
    Job::new(&words, Way::Wrapper).run(&context.with_stages(stages))
}

/// The program and arguments that `args` stand for. One argument is a shell line. Several keep
/// their quoting, which joining them for a shell would lose.
fn command(verb: &str, about: &'static str, args: &[OsString], context: &Context) -> Vec<OsString> {
    let help = "A program and its arguments, or a shell line as one argument";
    let operand = Arg::new("COMMAND").help(help).required(true).num_args(1..);
    let operand = operand.trailing_var_arg(true).value_parser(value_parser!(OsString));
    let own = args.iter().skip_while(is_global_flag).cloned();
    let input = [format!("{NAME} {verb}").into()].into_iter().chain(own);
    let mut matches = Command::new(NAME).about(about).arg(operand).get_matches_from(input);
    let words: Vec<OsString> = matches.remove_many("COMMAND").into_iter().flatten().collect();
    match words.as_slice() {
        [line] if !find_program(context, line).is_some_and(|file| file.is_file()) => {
            argv(&["sh", "-c"], &words)
        }
        [first, _, ..] if first.as_encoded_bytes().contains(&b'=') => argv(&["env"], &words),
        _ => words,
    }
}

/// Whether `args` are for the program `test`, as in `test -f FILE` and `test "$a" = b`.
fn is_expression(args: &[OsString], context: &Context) -> bool {
    match args {
        [first, ..] if first == "!" || first == "(" => true,
        [first, _, ..] if first.len() == 2 && first.as_encoded_bytes().starts_with(b"-") => {
            first != "--" && first != "-v"
        }
        // `ls -lt DIR` is a command, but `ls = ls` is not.
        [first, operator, _, ..] if COMPARISONS.iter().any(|known| operator == known) => {
            !operator.as_encoded_bytes().starts_with(b"-")
                || first.as_encoded_bytes().contains(&b'/') && operator != "-a"
                || find_program(context, first).is_none()
        }
        _ => false,
    }
}
