//! `tare verify`: runs the inline tests of TOML filters.

use std::io::{self, Write};
use std::process::ExitCode;

use anyhow::ensure;
use tare_core::Context;
use tare_engine::{Check, Filter, built_in_checks};

/// Run the inline tests of built-in, user and project filters
#[derive(clap::Args)]
pub struct Args {
    /// Only this filter's tests
    #[arg(long, value_name = "NAME")]
    filter: Option<String>,
    /// Fail if one of your filters has no test
    #[arg(long)]
    require_all: bool,
}

pub fn run(args: Args, context: &Context) -> anyhow::Result<ExitCode> {
    let mut out = io::stdout().lock();
    let is_wanted = |name: &str| args.filter.as_ref().is_none_or(|wanted| wanted == name);
    let mut checks = built_in_checks();
    // A file that does not load, or a filter with no test, counts as a failed test.
    let mut faults = 0;
    let files = context.user_filters();
    for source in &files.sources {
        let path = source.path.display();
        let (file, is_trusted) = match files.load(source) {
            Ok(loaded) => loaded,
            Err(error) => {
                writeln!(out, "FAIL {error:#}")?;
                faults += 1;
                continue;
            }
        };
        if !is_trusted {
            writeln!(out, "{path} is tested, but not used until you run `tare trust`")?;
        }
        let own = file.checks();
        for name in file.rules().iter().map(|rule| rule.name()).filter(|name| is_wanted(name)) {
            if args.require_all && own.iter().all(|check| check.filter != name) {
                writeln!(out, "FAIL {path}: {name} has no test")?;
                faults += 1;
            }
        }
        checks.extend(own);
    }
    checks.retain(|check| is_wanted(&check.filter));
    if let Some(name) = args.filter.as_ref().filter(|_| faults == 0) {
        ensure!(!checks.is_empty(), "no filter named {name} has inline tests");
    }

    let (passed, failed): (Vec<_>, Vec<_>) = checks.iter().partition(|check| check.passed());
    failed.iter().try_for_each(|check| write_failure(check, &mut out))?;
    writeln!(out, "{}/{} tests passed", passed.len(), checks.len() + faults)?;
    Ok(if faults == 0 && failed.is_empty() { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}

fn write_failure(check: &Check, out: &mut impl Write) -> io::Result<()> {
    writeln!(out, "FAIL {}: {}", check.filter, check.test)?;
    for (label, text) in [("expected", &check.expected), ("actual", &check.actual)] {
        writeln!(out, "  {label}:")?;
        text.lines().try_for_each(|line| writeln!(out, "    {line}"))?;
    }
    Ok(())
}
