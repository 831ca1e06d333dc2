use std::error::Error;
use std::fmt::{Debug, Display};
use std::ops::RangeInclusive;
use std::sync::Arc;

use serde::de::DeserializeOwned;
use serde_json::json;
use tare_engine::{
    Call, CallId, CallKind, Candidate, Check, Context, Conversation, Digest, Engine, Filter, Line,
    Objection, Pipeline, Reason, Referring, Report, Rule, RuleError, RuleFile, Settings, Stage,
    Step, Tool, View, built_in_checks, estimate_tokens, has_notes, plain_text, tools,
    unknown_program, view,
};
use tare_shell::{CommandLine, Invocation};

static LINES: Reason = Reason::in_place("line", "lines");
static PARTS: Reason = Reason::gathered("part", "parts");

/// Does to each line what its first word says.
struct Obedient;

impl Filter for Obedient {
    fn name(&self) -> &str {
        "obedient"
    }

    fn applies_to(&self, command: &CommandLine) -> bool {
        command.text == "demo"
    }

    fn apply(&self, lines: &[Line], context: &Context) -> Result<(), Box<dyn Error>> {
        assert!(!context.has_flag(&["-v"]) && !context.ran("git") && !context.is_alone());
        for line in lines.iter().filter(|it| it.is_open() && !it.is_blank() && it.indent() == 0) {
            match line.text().split(' ').next().unwrap_or_default() {
                "noise" => line.noise(),
                "reshape" => line.reshape("reshaped"),
                "edit" => line.edit("edited"),
                "merge" => line.merged(),
                "repeat" => line.repeated(2),
                "head" => line.head_with("heading"),
                "begin" => line.begin_section("section"),
                "cut" => line.cut(&LINES),
                "items" => line.cut_items(&PARTS, 2),
                "shorten" => line.shorten("left", &PARTS, 1),
                _ => line.keep(),
            }
        }
        Ok(())
    }
}

#[test]
fn types_keep_their_traits_and_fields() {
    implement!(CallKind, CallId => Copy + Debug + Eq);
    implement!(Objection, Referring, Step => Clone + Debug + Eq);
    implement!(Call, Check, Report, View => Clone + Debug + Send + Sync);
    implement!(Settings, Pipeline, Stage => Clone + Send + Sync);
    implement!(Settings, Pipeline, Report, Digest, Conversation => Default);
    implement!(Line, Context, Candidate => Copy);
    implement!(Context, RuleFile => Debug);
    implement!(Objection, RuleError => Error + Send + Sync);
    implement!(Rule => Debug + DeserializeOwned + Filter);
    implement!(Reason => Debug + Eq + Sync);
    implement!(Step => Display);
    implement!(Engine, Digest => Send);
    has_fields!(Call { kind: CallKind, command: CommandLine, tool: String });
    has_fields!(Check { filter: String, test: String, expected: String, actual: String });
    has_fields!(Context { command: &CommandLine, invocations: &[Invocation], exit_code: Option<i32> });
    has_fields!(Context { is_fragment: bool, is_beside_file_text: bool, is_stderr: bool });
    has_fields!(Report { filters: Vec<String>, has_cuts: bool, objection: Option<Objection>, steps: Vec<Step> });
    has_fields!(Step { lines: RangeInclusive<u64>, by: String, action: String });
    has_fields!(Tool { name: &str, summary: &str, commands: &[&str], signatures: &[&str] });
    let (lost, panicked) = (Objection::LostSignal("a".into()), Objection::Panicked("b".into()));
    for objection in [Objection::NotSmaller, Objection::NoReason, lost, panicked] {
        assert!(!objection.to_string().is_empty());
    }
}

#[test]
fn a_users_filter_runs_in_a_pipeline() {
    let filter: Arc<dyn Filter> = Arc::new(Obedient);
    let stages = vec![Stage::custom(filter.clone()), Stage::built_in("repeats").unwrap()];
    let (tools, paths) = (vec![glob::Pattern::new("shell").unwrap()], Vec::<glob::Pattern>::new());
    let pipeline = Pipeline { tools, commands: vec!["demo".to_owned()], paths, stages };
    let settings = Settings {
        lossless: false,
        cap: 30_000,
        explain: true,
        is_stderr: false,
        filters: vec![filter],
        pipelines: vec![pipeline],
        tool: "shell".to_owned(),
    };
    let output = format!("kept\nreshape this line\n{}", "cut this long line\n".repeat(50));
    let command = CommandLine::parse("demo");
    let View { text, report } = view(&command, output.as_bytes(), Some(0), "3f9a1c", &settings);
    assert_eq!(text, b"kept\nreshaped\n[tare: cut 50 lines; tare recall 3f9a1c]\n");
    assert_eq!(
        Vec::from_iter(report.steps.iter().map(|it| &it.action)),
        ["reshaped", "cut: lines"]
    );
    assert!(has_notes(str::from_utf8(&text).unwrap()));
    assert!(estimate_tokens(&text) < estimate_tokens(output.as_bytes()));
    assert_eq!(unknown_program(&command).unwrap().program, "demo");
    assert!(Stage::shape_names().any(|name| name == "json"));
}

#[test]
fn output_is_streamed() {
    let new = || Engine::new(&CommandLine::parse("demo"), "3f9a1c", &Settings::default());
    let mut engine = new();
    engine.forbid_cuts();
    engine.leave_room(100);
    engine.lower_cap(10_000);
    engine.feed(b"one\n");
    assert!(engine.is_holding() && !engine.is_full() && engine.claim() > 0);
    assert_eq!((engine.release_full(), engine.release()), (vec![], b"one\n".to_vec()));
    engine.feed(b"two\n");
    assert_eq!([engine.release_glimpse(), engine.finish(Some(0)).text].concat(), b"two\n");
    assert_eq!(Engine::finish_together(vec![new(), new()], None).len(), 2);
    assert_eq!(plain_text("\x1b[1mbold\x1b[0m"), "bold");
}

#[test]
fn calls_are_told_apart() {
    use CallKind::{File, Listing, Other, Prose, Search, Shell};
    let kind = |name| Call::new(name, &json!({"command": "ls"})).kind;
    let kinds = ["Bash", "Read", "Grep", "Glob", "Task", "fetch"].map(kind);
    assert_eq!(kinds, [Shell, File, Search, Listing, Prose, Other]);
}

#[test]
fn a_second_read_points_back() {
    let text =
        String::from_iter((1..80).map(|n| format!("{n:6}\tlet value_{n} = compute({n});\n")));
    let (input, digest) = (json!({"file_path": "/a.rs"}), Digest::default());
    assert!(text.len() > Conversation::LEAST_BYTES);
    let mut conversation = Conversation::default();
    conversation.reserve(text.len());
    let first = conversation.add_call("Read", &input, 1);
    conversation.add_result(first, text.as_str().into(), 2, Some(&digest));
    let (id, call) = (conversation.add_call("Read", &input, 3), &Call::new("Read", &input));
    let candidate = Candidate { id, call, view: &text, exit_code: None, handle: "3f9a1c" };
    let Referring { text, targets, .. } =
        conversation.refer_back(candidate, &Settings::default()).unwrap();
    assert!(has_notes(&text) && targets.contains(&2), "{text}");
}

#[test]
fn filters_are_listed_loaded_and_checked() {
    assert!(tools().any(|tool| tool.name == "cargo-test"));
    assert!(built_in_checks().iter().all(Check::passed));
    let source = "schema_version = 1\n[filters.a]\ndescription = 'b'\nmatch_command = '^c'\n";
    let file = RuleFile::parse(source).unwrap();
    let [rule]: &[Arc<Rule>] = file.rules() else { panic!("one rule") };
    assert_eq!((rule.name(), rule.description(), rule.match_command()), ("a", "b", "^c"));
    assert!(file.checks().is_empty());
    let RuleError { line, cause } = RuleFile::parse("\n[").unwrap_err();
    assert_eq!(RuleError { line, cause: cause.clone() }.to_string(), format!("2: {cause}"));
}
