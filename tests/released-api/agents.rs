use std::fmt::Debug;
use std::io;
use std::ops::ControlFlow;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::SystemTime;

use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::json;
use tare_agents::hook::{Dialect, Host, Shrunk, ToolResult};
use tare_agents::install::{
    Change, Enabling, Error, Launcher, Plan, Receipts, Wiring, read_file, write_file,
};
use tare_agents::permissions::{Restriction, Surroundings};
use tare_agents::transcripts::{
    Call, Event, MAX_ROW_BYTES, Outcome, Rows, Transcript, Whole, author_of, text_of,
};
use tare_agents::{Agent, Home, Marks, Mode, Probe, Site, all, named};

struct Shouter;

impl Host for Shouter {
    fn shrink(&self, result: ToolResult) -> Option<Shrunk> {
        Some(Shrunk { output: result.output?.to_uppercase(), saved_tokens: 1 })
    }

    fn rewrite(&self, line: &str, _folders: &[&Path]) -> Option<String> {
        Some(format!("shout {line}"))
    }

    fn var(&self, _name: &str) -> Option<String> {
        None
    }
}

#[test]
fn types_keep_their_traits_and_fields() {
    type Obstacle = fn(&Surroundings) -> Option<&'static str>;
    implement!(Agent, Home, Marks, Launcher, Enabling, Change => Debug + Send + Sync);
    implement!(Probe, Wiring, Plan, Receipts, Outcome, Whole => Debug + Default);
    implement!(Event, Call, Outcome, Whole => Clone + Debug + PartialEq);
    implement!(Site, Transcript => Clone + Debug);
    implement!(Shrunk, Mode, Restriction => Clone + Debug + Eq);
    implement!(ToolResult, Mode, Restriction => Copy + Debug);
    implement!(Restriction => Ord);
    implement!(Receipts => Serialize + DeserializeOwned);
    implement!(Error => std::error::Error + Send + Sync);
    has_fields!(Agent { name: &str, aliases: &[&str], title: &str, program: &str, home: Home });
    has_fields!(Agent { marks: Option<Marks>, cap: usize, failure_cap: Option<usize>, preview: Option<usize> });
    has_fields!(Agent { obstacle: Option<Obstacle>, line_in_script: fn(&str) -> Option<String> });
    has_fields!(Home { usual: &str, moved_by: Option<(&str, &str)> });
    has_fields!(Marks { present: &str, session: Option<&str> });
    has_fields!(Probe { subject: &str, line: String, input: String });
    has_fields!(ToolResult { tool: &str, input: &serde_json::Value, output_path: Option<&Path>, exit_code: Option<i32> });
    has_fields!(ToolResult { session: Option<&str>, cwd: Option<&Path>, can_carry: Option<fn(&str) -> bool> });
    has_fields!(Wiring { instructions: &str, notes: Vec<&str>, probes: Vec<Probe>, affects_rules: bool });
    has_fields!(Wiring { enabling: Option<Enabling>, launcher: Option<Launcher> });
    has_fields!(Launcher { path: PathBuf, is_in_use: bool, missing: Option<PathBuf> });
    has_fields!(Enabling { command: &str, is_done: bool });
    has_fields!(Plan { changes: Vec<Change> });
    has_fields!(Change { path: PathBuf, before: Option<String>, after: Option<String>, is_whole: bool });
    has_fields!(Transcript { agent: &Agent, path: PathBuf, modified: SystemTime });
    assert_eq!(Probe::STAND_IN, "TARE_PROBE_PID");
    for error in [
        Error::Access { path: "a".into(), cause: io::Error::other("b") },
        Error::Content { path: "a".into(), cause: "b".into() },
        Error::Changed("a".into()),
    ] {
        assert!(error.to_string().starts_with("a: "));
    }
}

#[test]
fn a_hook_is_answered_within_the_agents_rules() {
    let (pi, claude) = (named("pi").unwrap(), named("claude").unwrap());
    assert!(all().iter().any(|agent| agent.name == "pi"));
    assert_eq!((claude.shown_bytes(9, Some(1)), claude.view_cap(9, Some(0))), (10_000, 30_000));
    let dialect: Dialect = pi.dialect.unwrap();
    let reply = dialect(&json!({"tool": "bash", "input": {}, "output": "a"}), &Shouter);
    assert_eq!(reply.unwrap()["output"], "A");
    let folder = tempfile::tempdir().unwrap();
    let started_with = "claude --disallowedTools Bash(rm:*)";
    let around =
        Surroundings { folder: folder.path(), projects: &[], started_with, var: &|_| None };
    assert_eq!((claude.restriction)("rm a", &around), Some(Restriction::Ask));
    assert!(Restriction::Ask < Restriction::Deny);
}

#[test]
fn an_agent_is_wired_and_unwired() -> Result<(), Error> {
    let (folder, pi) = (tempfile::tempdir().unwrap(), named("pi").unwrap());
    let (home, project) = (folder.path().to_owned(), folder.path().join("app"));
    let site = Site {
        home,
        project,
        binary: "/bin/tare".into(),
        is_global: true,
        mode: Mode::HookOnly,
        var: |_| None,
    };
    assert!(
        [Mode::Best, Mode::RulesOnly]
            .iter()
            .all(|mode| site.alternatives().any(|it| it.mode == *mode))
    );
    let (wiring, mut receipts) = (pi.wiring(&site), Receipts::load(site.home.join("receipts")));
    assert!(!wiring.is_empty() && Plan::rtk_files(&wiring).next().is_none());
    Plan::install(&wiring, &receipts, false)?.apply(&mut receipts)?;
    assert!(Plan::is_installed(&wiring)? && pi.home.locate(&site.home, site.var).is_dir());
    Plan::uninstall(&[wiring], &receipts)?.apply(&mut receipts)?;
    let installed: Option<(Site, Wiring)> = pi.installed(&site)?;
    assert!(installed.is_none());
    Ok(())
}

#[test]
fn a_transcript_is_read() -> io::Result<()> {
    let (home, pi) = (tempfile::tempdir()?, named("pi").unwrap());
    let file = home.path().join(".pi/agent/sessions/app/s.jsonl");
    write_file(&file, "{\"type\":\"session\",\"id\":\"s\",\"cwd\":\"/app\"}\ndamaged\n", 0o600)?;
    assert!(pi.has_transcripts() && author_of(&file)?.is_some_and(|agent| agent.name == "pi"));
    assert_eq!(pi.transcript_files(home.path(), |_| None), [file.as_path()]);
    let mut events = Vec::new();
    let skipped = pi.transcripts_in(&file)?[0].read(|event| {
        events.push(event);
        ControlFlow::Continue(())
    })?;
    assert_eq!(
        (skipped, &events[..]),
        (1, &[Event::Session { id: "s".into(), folder: Some("/app".into()) }][..])
    );
    let text = read_file(&file)?.unwrap();
    let mut rows = Rows::new(text.as_bytes());
    assert_eq!((rows.by_ref().count(), rows.skipped()), (1, 1));
    assert!(text.len() < MAX_ROW_BYTES);

    let call = Arc::new(Call { id: "a".into(), tool: "bash".into(), input: json!({}) });
    for whole in [Whole::Shown, Whole::Recorded("all".into()), Whole::Saved(file), Whole::Lost] {
        let expected = match &whole {
            Whole::Shown => Some("part"),
            Whole::Recorded(all) => Some(all.as_str()),
            Whole::Saved(_) => Some(text.as_str()),
            Whole::Lost => None,
        };
        let outcome = Outcome {
            output: "part".into(),
            exit_code: None,
            is_refusal: false,
            whole: whole.clone(),
            time: None,
        };
        assert_eq!(outcome.whole_output().as_deref(), expected.map(str::as_bytes));
        assert_ne!(Event::Returned(call.clone(), outcome), Event::Called(call.clone()));
    }
    assert_eq!(Event::Said(text_of(&json!([{"text": "a"}])).into()), Event::Said("a".into()));
    Ok(())
}
