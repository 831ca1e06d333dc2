//! The subcommands. Each is a file with its `Args`, whose doc comment is its help, and a `run`.

mod bill;
mod completions;
mod config;
mod dashboard;
mod discover;
mod filter;
mod filters;
mod forget;
mod gain;
mod gateway;
mod hook;
mod init;
mod manpages;
mod proxy;
mod recall;
mod rewrite;
mod session;
mod shell;
mod status;
mod statusline;
mod trust;
mod untrust;
mod verify;

use std::ffi::OsString;
use std::process::{ExitCode, Termination};

use clap::{Parser, Subcommand};
use tare_core::Context;

use crate::rtk::{Subcommands, import};

macro_rules! subcommands {
    ($($(#[$attribute:meta])* $name:ident => $module:ident,)*) => {
        #[derive(Subcommand)]
        enum Command {
            $($(#[$attribute])* $name($module::Args),)*
        }

        impl Command {
            fn run(self, context: &Context) -> anyhow::Result<ExitCode> {
                match self {
                    $(Self::$name(args) => $module::run(args, context).map(Termination::report),)*
                }
            }
        }
    };
}

// In the order of `tare --help`.
subcommands! {
    Init => init,
    Status => status,
    Recall => recall,
    Forget => forget,
    Bill => bill,
    Gain => gain,
    Dashboard => dashboard,
    Gateway => gateway,
    Discover => discover,
    Session => session,
    Statusline => statusline,
    Proxy => proxy,
    Filter => filter,
    Rewrite => rewrite,
    Hook => hook,
    #[command(hide = true)]
    Shell => shell,
    Filters => filters,
    Verify => verify,
    Trust => trust,
    Untrust => untrust,
    Config => config,
    Import => import,
    Completions => completions,
    Manpages => manpages,
}

const USAGE: &str = "\
tare <PROGRAM> [ARGS]...     Run a program and print the same facts in fewer tokens
       tare -- <PROGRAM> [ARGS]...  The same, for a program named like a command below
       tare <COMMAND>";

const OFF_SWITCH: &str = "To turn tare off, set TARE_DISABLED=1 before a command or export it.";

#[derive(Parser)]
#[command(name = "tare", version, about, override_usage = USAGE, after_help = OFF_SWITCH)]
struct Cli {
    #[command(subcommand)]
    command: Command,
}

pub const SUBCOMMANDS: Subcommands =
    Subcommands { exists: |word| word == "help" || Command::has_subcommand(word), run };

/// Carries out the subcommand in `args`. Prints help or a usage error and exits if there is none.
pub fn run(args: &[OsString], context: &Context) -> anyhow::Result<ExitCode> {
    if let Some(args) = hook::Args::recognize(args) {
        return hook::run(args, context);
    }
    if let Some(args) = rewrite::Args::recognize(args) {
        return rewrite::run(args, context);
    }
    Cli::parse_from(args).command.run(context)
}
