//! The scripts that put tare around Codex's shell, and around Claude Code's in release 0.1.

use std::fs;
use std::process::Command;

use super::{PREFIX, add_released_prefix, wire_removable};
use crate::sandbox::{Outcome, Sandbox};

const NOISY: &str = "for n in {1..200}; do echo waiting for the server; done";

fn wired(agent: &str) -> Sandbox {
    let sandbox = Sandbox::new();
    wire_removable(&sandbox, agent);
    add_released_prefix(&sandbox);
    sandbox
}

fn prefixed(sandbox: &Sandbox, script: &str) -> Command {
    let mut command = sandbox.command(sandbox.path(PREFIX));
    command.arg(script).env("SHELL", "bash");
    command
}

/// As Claude Code runs the model's `line`.
fn tool_call(sandbox: &Sandbox, line: &str) -> Command {
    prefixed(sandbox, &format!("true && eval '{line}' < /dev/null && pwd -P >| ../tmp/cwd"))
}

/// Has a program called `parent` start a shell for `line`, with the variables of Codex's settings.
fn started_by(sandbox: &Sandbox, parent: &str, line: &str) -> Outcome {
    let start = r#"SHLVL=1 BASH_ENV=~/.codex/tare/.zshenv bash -c "$0"; exit $?"#;
    let mut command = sandbox.bash(r#"exec -a "$0" bash -c "$1" "$2""#);
    Outcome::of(command.args([parent, start, line]))
}

fn is_shrunk(outcome: &Outcome) -> bool {
    assert!(outcome.stdout.starts_with("waiting for the server"), "{outcome:?}");
    outcome.stdout.lines().count() < 200
}

#[test]
fn a_tool_call_shrinks_and_keeps_its_status_and_folder() {
    let sandbox = wired("claude");
    let failed = Outcome::of(&mut tool_call(&sandbox, &format!("{NOISY}; echo error: x; exit 3")));
    assert!(is_shrunk(&failed) && failed.status.code() == Some(3));
    let count = Outcome::of(&mut tool_call(&sandbox, &format!("{NOISY} | wc -l; cd ../bin")));
    assert_eq!(count.success().trim(), "200");
    assert!(super::read(&sandbox, "tmp/cwd").ends_with("/bin\n"));
}

#[test]
fn what_is_not_a_tool_call_passes_untouched() {
    let sandbox = wired("claude");
    let hook = "yes waiting for the server | head -200; exit 2";
    let outcome = Outcome::of(&mut prefixed(&sandbox, hook));
    assert!(!is_shrunk(&outcome) && outcome.status.code() == Some(2));
}

#[test]
fn the_user_s_own_prefix_gets_its_options_and_the_script() {
    let sandbox = wired("claude");
    sandbox.install("their prefix", "#!/bin/sh\necho \"$1\" >&2; exec bash -c \"$2\"");
    let mut call = tool_call(&sandbox, NOISY);
    let outcome =
        Outcome::of(call.env("TARE_PREVIOUS_CLAUDE_CODE_SHELL_PREFIX", "their prefix --quiet"));
    assert!(is_shrunk(&outcome) && outcome.stderr == "--quiet\n");
}

#[test]
fn codex_s_shell_is_filtered_only_when_codex_reads_it() {
    let sandbox = wired("codex");
    let failed = started_by(&sandbox, "codex", &format!("{NOISY}; echo error: x; exit 3"));
    assert!(is_shrunk(&failed) && failed.status.code() == Some(3));
    assert!(!is_shrunk(&started_by(&sandbox, "make", NOISY)));
    let nested = started_by(&sandbox, "codex", &format!("bash -c '{NOISY}' | wc -l"));
    assert_eq!(nested.success().trim(), "200");
    assert_eq!(started_by(&sandbox, "codex", "echo ${BASH_ENV-none}").success(), "none\n");
}

#[test]
fn commands_still_run_once_the_binary_is_gone_or_empty() {
    let (sandbox, line) = (wired("claude,codex"), format!("{NOISY}; exit 3"));
    fs::remove_file(sandbox.path("bin/tare")).unwrap();
    let run =
        || [Outcome::of(&mut tool_call(&sandbox, &line)), started_by(&sandbox, "codex", &line)];
    let gone = run();
    sandbox.install("tare", "");
    for outcome in gone.into_iter().chain(run()) {
        assert!(!is_shrunk(&outcome));
        assert_eq!((outcome.status.code(), &*outcome.stderr), (Some(3), ""));
    }
}

#[test]
fn the_prefix_leaves_the_user_s_variables_alone() {
    let sandbox = wired("claude");
    let mut call = tool_call(&sandbox, "echo $script $shell");
    assert_eq!(Outcome::of(call.env("script", "a").env("shell", "b")).success(), "a b\n");
}

#[test]
fn the_user_s_bash_env_is_expanded_as_bash_would() {
    let sandbox = wired("codex");
    sandbox.write("home/start up", "greet() { echo hello; }");
    for theirs in ["~/start up", "$HOME/start up"] {
        let mut shell = sandbox.bash("SHLVL=1 BASH_ENV=~/.codex/tare/.zshenv bash -c greet");
        assert_eq!(Outcome::of(shell.env("TARE_PREVIOUS_BASH_ENV", theirs)).success(), "hello\n");
    }
}
