//! `rtk help` and `rtk --version`, which programs read as well as people.

use std::collections::BTreeMap;
use std::ffi::OsString;
use std::io::{self, Write};
use std::process::ExitCode;

use tare_core::Context;

use super::{NAME, Subcommands, argv};

/// Plugins refuse an old rtk, so `--version` starts with the rtk release that tare stands in for.
const RTK_VERSION: &str = "0.42.4";
const USAGE_ERROR: u8 = 2;

const LISTED_VERBS: [(&str, &str); 8] = [
    ("read", "Print files, as cat does"),
    ("grep", "Search, with grep's arguments or with rg's"),
    ("gain", "Show what has been saved"),
    ("discover", "Show what past sessions would have saved"),
    ("session", "Show what recent sessions saved"),
    ("learn", "Find commands that were mistyped and then put right"),
    ("cc-economics", "Show the savings as money"),
    ("hook-audit", "Count the logged decisions to rewrite"),
];

/// One caller puts `rtk` before every command that the help lists, which would break these.
const UNLISTED: [&str; 4] = [
    // Aliases and functions of the shell.
    "conda ll mamba micromamba mise",
    // Their output is more often data for the next program than text for a reader.
    "deno gojq jaq jq node python ts-node tsx",
    // Modules and scripts, which are not on the path.
    "build configure manage.py nose2 pre_commit setup.py sphinx unittest",
    // It would list tare.
    "ps",
];

/// No line of it starts like a row of the list, since a caller may read on to the end.
const ENDING: &str = "
Options:
  -v, --verbose        Has no effect
      --ultra-compact  Has no effect
      --skip-env       Set SKIP_ENV_VALIDATION=1 for the program
  -h, --help           Print help
  -V, --version        Print version

Any other program may be named too, and `rtk -- NAME` runs one that is named like a verb.
More verbs, each with `rtk help VERB`: config, deps, env, err, format, hook, init, json, lint, log,
`pipe`, proxy, recall, rewrite, run, smart, summary, telemetry, test, trust, untrust, verify.
";

pub fn version(_args: &[OsString], _context: &Context) -> anyhow::Result<ExitCode> {
    writeln!(io::stdout(), "{NAME} {RTK_VERSION} (tare {})", env!("CARGO_PKG_VERSION"))?;
    Ok(ExitCode::SUCCESS)
}

pub fn telemetry(_args: &[OsString], _context: &Context) -> anyhow::Result<ExitCode> {
    writeln!(
        io::stdout(),
        "tare has no telemetry: there is nothing to enable, disable or forget."
    )?;
    Ok(ExitCode::SUCCESS)
}

pub fn run(args: &[OsString], context: &Context, tare: Subcommands) -> anyhow::Result<ExitCode> {
    let name = args.first().and_then(|name| name.to_str()).unwrap_or_default();
    if let Some(text) = own_help(name) {
        writeln!(io::stdout(), "{text}")?;
    } else if let Some(verb) = super::verb(name) {
        return verb(&["--help".into()], context);
    } else if name == "cc-economics" {
        return tare.carry_out(&argv(&["gain", "--help"], &[]), context);
    } else if name != "help" && (tare.exists)(name) {
        return tare.carry_out(&argv(&[name, "--help"], &[]), context);
    } else {
        io::stdout().write_all(overview().as_bytes())?;
    }
    Ok(ExitCode::SUCCESS)
}

/// For `rtk` with no verb.
pub fn usage() -> anyhow::Result<ExitCode> {
    io::stderr().write_all(overview().as_bytes())?;
    Ok(USAGE_ERROR.into())
}

/// For the verbs whose `--help` is a program's, or part of a line.
fn own_help(verb: &str) -> Option<&'static str> {
    Some(match verb {
        "diff" => "Run diff. `rtk diff -` prints the view of a unified diff on stdin.",
        "format" => {
            "Run a formatter, the project's if none is named.\n\n\
             Usage: rtk format [prettier|black|ruff|biome] [ARGS]..."
        }
        "grep" => {
            "Run grep or rg, whichever the arguments were written for. `rtk -- grep` and `rtk rg` \
             leave no doubt.\n\nUsage: rtk grep [OPTIONS] <PATTERN> [PATH]..."
        }
        "lint" => "Run a linter, eslint if none is named.\n\nUsage: rtk lint [LINTER] [ARGS]...",
        "rewrite" => {
            "Print a shell line with rtk put in. Exits 3 with a rewrite, 1 with none, and 2 where \
             a deny rule matches.\n\nUsage: rtk rewrite <LINE>..."
        }
        "telemetry" => "Say that there is none.\n\nUsage: rtk telemetry [ARGS]...",
        _ => return None,
    })
}

fn overview() -> String {
    let is_listed = |name: &str| {
        LISTED_VERBS.iter().all(|(verb, _)| *verb != name)
            && !UNLISTED.iter().flat_map(|names| names.split(' ')).any(|other| other == name)
    };
    let mut programs = BTreeMap::<&str, Vec<&str>>::from([("npx", vec!["the tool that it runs"])]);
    for tool in tare_engine::tools() {
        let names = tool.commands.iter().filter_map(|command| command.split(' ').next());
        for name in names.filter(|name| is_listed(name)) {
            programs.entry(name).or_default().push(tool.name);
        }
    }
    let programs = programs.into_iter().map(|(name, mut filters)| {
        filters.dedup();
        (name, format!("Run it, with the filters for {}", filters.join(", ")))
    });
    let verbs = LISTED_VERBS.into_iter().map(|(name, summary)| (name, summary.to_owned()));
    let help = ("help", "Print this, or the help of one verb".to_owned());
    let rows: Vec<_> = programs.chain(verbs).chain([help]).collect();
    let width = rows.iter().map(|(name, _)| name.len()).max().unwrap_or(0);
    let list: String =
        rows.iter().map(|(name, text)| format!("  {name:width$}  {text}\n")).collect();
    format!(
        "This is tare, answering to rtk's name. It runs a command and prints the same facts in \
         fewer tokens.\n\nUsage: rtk [OPTIONS] <COMMAND>\n\nCommands:\n{list}{ENDING}"
    )
}
