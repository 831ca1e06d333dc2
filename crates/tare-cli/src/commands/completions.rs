//! `tare completions`: a shell's completion script, made from the definitions of the arguments.

use std::io::{self, Write};

use clap::CommandFactory;
use clap_complete::Shell;
use tare_core::Context;

use super::Cli;

// clap knows only the subcommands. These leave the words after `tare PROGRAM` to the program.
const BASH_PROGRAMS: &str = r#"
_tare_or_program() {
    if [[ $COMP_CWORD -eq 1 || " @COMMANDS@ help " == *" ${COMP_WORDS[1]} "* ]]; then
        _tare "$@"
    elif declare -F _command_offset > /dev/null; then
        _command_offset 1
    fi
}
complete -F _tare_or_program -o bashdefault -o default tare
"#;
const ZSH_LAST_ARM: &str = "        esac\n    ;;\nesac\n}";
const ZSH_PROGRAMS: &str = "(*)\n_normal && ret=0\n;;\n";

/// Print the script that completes tare's commands and options in a shell
#[derive(clap::Args)]
pub struct Args {
    /// The shell to write it for
    shell: Shell,
}

pub fn run(args: Args, _context: &Context) -> anyhow::Result<()> {
    // clap would offer the hidden subcommands too.
    let all = Cli::command();
    let shown: Vec<_> = all.get_subcommands().filter(|it| !it.is_hide_set()).collect();
    let names: Vec<_> = shown.iter().map(|it| it.get_name()).collect();
    let mut tare = clap::Command::new("tare").version(env!("CARGO_PKG_VERSION")).subcommands(shown);
    let mut script = Vec::new();
    clap_complete::generate(args.shell, &mut tare, "tare", &mut script);
    let script = String::from_utf8(script)?;
    let script = match args.shell {
        Shell::Bash => script + &BASH_PROGRAMS.replace("@COMMANDS@", &names.join(" ")),
        Shell::Zsh => script.replacen(ZSH_LAST_ARM, &format!("{ZSH_PROGRAMS}{ZSH_LAST_ARM}"), 1),
        _ => script,
    };
    Ok(io::stdout().write_all(script.as_bytes())?)
}
