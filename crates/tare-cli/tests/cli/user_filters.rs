//! Users' and projects' filters: loading, trust, `verify` and `filters`.

use std::io::Write;

use crate::sandbox::{Outcome, Sandbox};
use crate::support::open_terminal;

const USER_FILE: &str = "home/.config/tare/filters.toml";
const PROJECT_FILE: &str = "project/.tare/filters.toml";
const FILTERS: &str = r#"schema_version = 1

[filters.deploy]
description = "Uploaded files"
match_command = '^deploy\b'
strip_lines_matching = ['^uploaded ']

[[tests.deploy]]
name = "keeps the address"
input = "uploaded a\nlive at /shop\n"
expected = "live at /shop"
"#;

fn sandbox(file: &str, filters: &str) -> Sandbox {
    let sandbox = Sandbox::new();
    let script = "#!/bin/sh\nfor f in cart shop home help news faq blog team jobs; do\n\
        echo \"uploaded the page $f with its images\"; done; echo 'live at /shop'";
    sandbox.install("deploy", script);
    sandbox.write(file, filters);
    sandbox
}

fn is_filtered(sandbox: &Sandbox) -> bool {
    let shown = sandbox.run("tare deploy").success();
    assert!(shown.ends_with("\nlive at /shop\n"));
    shown.starts_with("[tare: cut 9 lines; tare recall ")
}

/// Runs `tare trust` at a terminal and types `answer`.
fn trust(sandbox: &Sandbox, answer: &str, environment: &[(&str, &str)]) -> bool {
    let (mut keyboard, terminal) = open_terminal();
    writeln!(keyboard, "{answer}").unwrap();
    let mut command = sandbox.tare(&["trust"]);
    command.envs(environment.iter().copied()).stdin(terminal.try_clone().unwrap()).stdout(terminal);
    Outcome::of(&mut command).status.success()
}

#[test]
fn a_user_s_filter_works_through_each_way_in_and_can_be_undone() {
    for file in [USER_FILE, "home/.config/rtk/filters.toml"] {
        let sandbox = sandbox(file, FILTERS);
        assert!(is_filtered(&sandbox));
        assert_eq!(sandbox.run("tare recall").success(), sandbox.run("deploy").success());
        for line in [
            "deploy | tare filter --command=deploy",
            r#"eval "$(tare rewrite 'deploy | tail -20')""#,
        ] {
            assert!(sandbox.run(line).success().starts_with("[tare: cut 9 lines"), "{line}");
        }
    }
}

#[test]
fn a_faulty_file_gets_one_message_and_the_command_runs() {
    let sandbox = sandbox(USER_FILE, &FILTERS.replace("^uploaded ", "(uploaded"));
    let outcome = sandbox.run("tare deploy");
    assert_eq!(outcome.stdout, sandbox.run("deploy").success());
    let cause = "6: bad pattern \"(uploaded\": unclosed group; ignoring this file";
    assert_eq!(outcome.stderr, format!("tare: {}:{cause}\n", sandbox.path(USER_FILE).display()));
    assert_eq!(sandbox.run("tare verify").status.code(), Some(1));
}

#[test]
fn a_project_s_filters_count_only_while_their_exact_content_is_approved() {
    let sandbox = sandbox(PROJECT_FILE, FILTERS);
    assert!(!is_filtered(&sandbox));
    assert!(!trust(&sandbox, "n", &[]) && !is_filtered(&sandbox));
    assert!(trust(&sandbox, "y", &[]) && is_filtered(&sandbox));
    assert!(sandbox.run("tare trust --list").success().ends_with("/.tare/filters.toml\n"));

    sandbox.write(PROJECT_FILE, format!("{FILTERS}\n"));
    assert!(!is_filtered(&sandbox));
    assert!(trust(&sandbox, "yes", &[]) && is_filtered(&sandbox));
    sandbox.run("tare untrust").success();
    assert!(!is_filtered(&sandbox));
}

#[test]
fn neither_a_pipe_nor_an_agent_can_approve() {
    let sandbox = sandbox(PROJECT_FILE, FILTERS);
    assert!(sandbox.run("echo y | tare trust").stderr.contains("a person must approve"));
    assert!(!trust(&sandbox, "y", &[("CLAUDECODE", "1")]));
    assert!(!is_filtered(&sandbox));
}

#[test]
fn verify_shows_a_failing_test_and_a_filter_with_none() {
    let passing = sandbox(USER_FILE, FILTERS);
    assert_eq!(passing.run("tare verify --filter deploy").success(), "1/1 tests passed\n");

    let failing = sandbox(PROJECT_FILE, &FILTERS.replace("expected = \"live", "expected = \"up"));
    let outcome = failing.run("tare verify --filter deploy");
    let ending = "FAIL deploy: keeps the address\n  expected:\n    up at /shop\n  actual:\n    \
        live at /shop\n0/1 tests passed\n";
    assert!(outcome.stdout.ends_with(ending) && !outcome.status.success(), "{outcome:?}");

    let untested = sandbox(USER_FILE, FILTERS.split("[[tests").next().unwrap());
    untested.run("tare verify").success();
    assert!(untested.run("tare verify --require-all").stdout.contains("deploy has no test"));
}

#[test]
fn filters_lists_a_project_s_file_as_inactive_until_it_is_trusted() {
    let listed = sandbox(PROJECT_FILE, FILTERS).run("tare filters --format json").success();
    let rows: serde_json::Value = serde_json::from_str(&listed).unwrap();
    assert_eq!((&rows[0]["name"], &rows[0]["active"]), (&"deploy".into(), &false.into()));
    assert_eq!(rows.as_array().unwrap().len(), 1 + tare_engine::tools().count());
}

#[test]
fn a_file_that_does_not_load_counts_as_a_failed_test() {
    let sandbox = Sandbox::new();
    sandbox.write("home/.config/tare/filters.toml", "not toml");
    let outcome = sandbox.run("tare verify --filter deploy");
    assert!(
        outcome.stdout.starts_with("FAIL ") && outcome.stdout.ends_with("\n0/1 tests passed\n")
    );
}
