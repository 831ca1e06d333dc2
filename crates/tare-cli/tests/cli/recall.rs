use std::time::{Duration, SystemTime};

use tare_store::{Entry, Origin, Store, Way};

use crate::sandbox::{Outcome, Sandbox};

const HOME_STORE: &str = "home/.local/share/tare";

fn keep(sandbox: &Sandbox, age: Duration, raw: &[u8]) -> String {
    let store = Store::open(&sandbox.path(HOME_STORE), move || SystemTime::now() - age).unwrap();
    let mut recording = store.begin(Origin::project("/elsewhere"), "make").unwrap();
    let handle = recording.handle().to_string();
    recording.append_raw(raw);
    recording.finish(&Entry::new(Way::Wrapper)).unwrap();
    handle
}

#[track_caller]
fn failure(sandbox: &Sandbox, args: &[&str]) -> String {
    let outcome = Outcome::of(&mut sandbox.tare(args));
    assert!(!outcome.status.success() && outcome.stdout.is_empty(), "{outcome:#?}");
    outcome.stderr
}

#[test]
fn an_original_comes_back_whole_by_range_and_by_pattern() {
    let sandbox = Sandbox::new();
    let raw = b"\x1b[1mone\x1b[0m\ncaf\xe9\0\r\n--- FAIL\nno newline";
    let id = keep(&sandbox, Duration::ZERO, raw);
    let recall = |args: &[&str]| sandbox.tare(&["recall", &id]).args(args).output().unwrap().stdout;
    assert_eq!(recall(&[]), raw);
    assert_eq!(recall(&["--lines", "2-3"]), b"caf\xe9\0\r\n--- FAIL\n");
    assert_eq!(recall(&["--grep", "--- F|caf"]), b"2:caf\xe9\0\r\n3:--- FAIL\n");
}

#[test]
fn a_project_is_a_repository_and_not_a_stray_git_folder() {
    let sandbox = Sandbox::new();
    let line = "mkdir -p app/.git && git init -q && (cd app && tare echo built) && tare recall";
    assert_eq!(sandbox.run(line).success(), "built\nbuilt\n");
}

#[test]
fn each_failure_names_its_cause() {
    let sandbox = Sandbox::new();
    assert_eq!(
        failure(&sandbox, &["recall", "3f9a1c"]),
        "tare: no output was saved as 3f9a1c; `tare gain --history` lists the IDs\n"
    );
    assert!(!sandbox.path(HOME_STORE).exists());
    let id = keep(&sandbox, Duration::ZERO, b"text\n");
    let old = keep(&sandbox, Duration::from_hours(8 * 24), b"old\n");

    assert!(failure(&sandbox, &["recall", &old]).contains("has expired"));
    assert!(failure(&sandbox, &["recall"]).starts_with("tare: no output is saved for /"));
    assert!(failure(&sandbox, &["recall", "last"]).contains("six hex digits"));
    assert!(failure(&sandbox, &["recall", &id, "--grep", "("]).contains("unclosed group"));
    assert!(failure(&sandbox, &["recall", &id, "--lines", "9-3"]).contains("ends before"));
    assert_eq!(failure(&sandbox, &["recall", &id, "--grep", "x{2}"]), "tare: no line matches\n");
}

#[test]
fn a_damaged_store_is_named() {
    let sandbox = Sandbox::new();
    sandbox.write(&format!("{HOME_STORE}/tare.db"), "not SQLite ".repeat(99));
    for command in ["recall", "gain"] {
        let message = failure(&sandbox, &[command]);
        assert!(message.contains(HOME_STORE) && message.contains("not a database"), "{message}");
    }
}

#[test]
fn the_store_of_a_sandboxed_agent_is_read_too() {
    let sandbox = Sandbox::new();
    sandbox.write("no-home", "");
    sandbox.run("tare printf outside").success();
    sandbox.run("HOME=$PWD/../no-home tare printf inside").success();
    assert_eq!(sandbox.run("tare recall").success(), "inside");
    assert!(sandbox.run("tare gain").success().contains(" on 2 commands "));
}

#[test]
fn a_reader_that_stops_early_ends_the_recall_quietly() {
    let sandbox = Sandbox::new();
    let id = keep(&sandbox, Duration::ZERO, &b"line\n".repeat(500_000));
    let script = format!("set -o pipefail; tare recall {id} | head -n 1");
    assert_eq!(sandbox.run(&script).success(), "line\n");
}

#[test]
fn an_agent_gets_only_its_own_sessions_last_output() {
    let sandbox = Sandbox::new();
    let claude = |session| format!("CLAUDECODE=1 CLAUDE_CODE_SESSION_ID={session}");
    let codex = "CODEX_THREAD_ID=a CODEX_SESSION_ID=a";
    let others = [&*claude("b"), codex, "OPENCODE=1", ""];
    sandbox.run(&format!("{} tare echo own", claude("a"))).success();
    for other in others {
        sandbox.run(&format!("{other} tare echo theirs")).success();
    }
    assert_eq!(sandbox.run(&format!("{} tare recall", claude("a"))).success(), "own\n");
    for stranger in [&*claude("c"), "OPENCODE=1", "AI_AGENT=another"] {
        let outcome = sandbox.run(&format!("{stranger} tare recall"));
        assert!(outcome.stdout.is_empty() && outcome.stderr.contains("give the ID"), "{outcome:?}");
    }
    assert_eq!(sandbox.run("tare recall").success(), "theirs\n");
}
