//! The programs that tare keeps away from.

use crate::Invocation;
use crate::describe::programs;
use crate::prefixes::{is_among, layers};
use crate::word::assignment;

/// The variables that turn tare off when they are set to anything but `0`.
pub const OFF_SWITCHES: [&str; 2] = ["TARE_DISABLED", "RTK_DISABLED"];

/// Editors, pagers and other programs that take over the terminal.
const FULL_SCREEN: &str = "btop emacs fzf gitui helix htop hx info k9s lazygit less man mc micro \
    more mosh most nano ncdu nvim pico screen sudoedit tig tmux top vi view vim vimdiff visudo watch";

/// Commands that talk to the user when given any of these flags, or always if none is listed.
const DIALOGUES: &[(&str, &[&str])] = &[
    ("git add", &["-i", "-p", "-e", "--interactive", "--patch", "--edit"]),
    ("git checkout", &["-p", "--patch"]),
    ("git clean", &["-i", "--interactive"]),
    ("git commit", &["-p", "-e", "--patch", "--edit"]),
    ("git difftool", &[]),
    ("git mergetool", &[]),
    ("git rebase", &["-i", "--interactive"]),
    ("git reset", &["-p", "--patch"]),
    ("git restore", &["-p", "--patch"]),
    ("crontab", &["-e"]),
    ("docker attach", &[]),
    ("docker exec", &["-t", "--tty"]),
    ("docker run", &["-t", "--tty"]),
    ("kubectl edit", &[]),
    ("kubectl exec", &["-t", "--tty"]),
    ("podman exec", &["-t", "--tty"]),
    ("podman run", &["-t", "--tty"]),
    ("pytest", &["--pdb", "--trace"]),
    ("python", &["-i"]),
    ("ssh", &["-t"]),
];

/// Programs that read commands from stdin, with the most operands that still leaves them no work.
const REPLS: &[(&str, usize)] = &[
    ("bash dash fish ksh pwsh sh zsh", 0),
    ("bc deno ghci iex ipython irb jshell julia lua node php pry python R scala", 0),
    ("redis-cli", 0),
    ("duckdb ftp mongosh sftp sqlite3 ssh telnet", 1),
    ("gdb lldb mysql pdb psql", usize::MAX),
];

/// The flags that give a REPL its work on the command line.
const BATCH_FLAGS: &[&str] = &[
    "-",
    "-c",
    "-e",
    "-f",
    "-v",
    "-V",
    "--batch",
    "--command",
    "--eval",
    "--execute",
    "--file",
    "--help",
    "--test",
    "--version",
];

const WRAPPERS: &str = "tare rtk";
const ELEVATORS: &str = "doas pkexec run0 runuser su sudo";

/// These would find tare's own process, whose arguments repeat the pattern that they look for.
const PROCESS_FINDERS: &str = "killall pgrep pidof pkill ps pstree";

/// Whether `argv` talks to a person when run on a terminal: an editor, a pager or a REPL.
pub fn is_interactive(argv: &[String]) -> bool {
    programs(argv).iter().any(|program| takes_terminal(program) || is_repl(program))
}

/// Whether `argv` runs a command on the user's `exclude` list, such as `curl` or `git log`.
pub fn is_excluded(argv: &[String], exclude: &[String]) -> bool {
    !exclude.is_empty() && programs(argv).iter().any(|program| is_listed(program, exclude))
}

/// Whether `argv` runs tare or rtk, whose output is a view already or was asked for in full.
pub(crate) fn is_wrapped(argv: &[String]) -> bool {
    programs(argv).iter().any(|program| is_among(&program.program, WRAPPERS))
}

/// Whether a pipeline with `argv` as a stage must stay as it is.
pub(crate) fn is_exempt(argv: &[String], has_input: bool, exclude: &[String]) -> bool {
    programs(argv).iter().any(|program| {
        [WRAPPERS, ELEVATORS, PROCESS_FINDERS].iter().any(|list| is_among(&program.program, list))
            || (program.program == "env" && program.args.iter().any(|arg| switches_off(arg)))
            || takes_terminal(program)
            || (!has_input && is_repl(program))
            || is_listed(program, exclude)
    })
}

/// Whether `word` is an assignment that turns tare off.
pub(crate) fn switches_off(word: &str) -> bool {
    assignment(word)
        .is_some_and(|(name, value)| OFF_SWITCHES.contains(&name) && !matches!(value, "" | "0"))
}

fn is_listed(program: &Invocation, exclude: &[String]) -> bool {
    exclude.iter().any(|entry| {
        // Read like a command, an entry `python3 manage.py` finds the program `python`.
        let words: Vec<String> = entry.split_whitespace().map(str::to_owned).collect();
        let listed = layers(&words).into_iter().next();
        listed.is_some_and(|listed| {
            program.is(&format!("{} {}", listed.program, listed.args.join(" ")))
        })
    })
}

fn takes_terminal(program: &Invocation) -> bool {
    const MESSAGE: &[&str] = &["-m", "-F", "-C", "--message", "--file", "--no-edit", "--fixup"];
    is_among(&program.program, FULL_SCREEN)
        || (program.is("git commit") && !program.has_flag(MESSAGE))
        || DIALOGUES.iter().any(|(command, flags)| {
            program.is(command) && (flags.is_empty() || has_own_flag(program, flags))
        })
}

/// Python hands everything after its script or module on, flags included.
fn has_own_flag(program: &Invocation, flags: &[&str]) -> bool {
    if program.program == "python" {
        return program.args.first().is_some_and(|first| flags.contains(&first.as_str()));
    }
    program.has_flag(flags)
}

fn is_repl(program: &Invocation) -> bool {
    REPLS.iter().any(|(names, operands)| {
        is_among(&program.program, names) && program.operands().count() <= *operands
    }) && !program.has_flag(BATCH_FLAGS)
}
