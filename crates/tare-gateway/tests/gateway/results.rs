//! Which results the filters shrink, and which they leave.

use serde_json::{Value, json};
use tare_engine::{Pipeline, Stage};
use tare_gateway::Options;
use tare_store::{Entry, Origin, Size, Way};

use crate::conversation::{APIS, Api, Step, read, shell, source, test_run};
use crate::rig::Rig;

pub fn sparse_line_numbers(options: &mut Options) {
    let stages = vec![Stage::built_in("sparse-line-numbers").unwrap()];
    let tools = vec!["Read".parse().unwrap()];
    options.settings.pipelines = vec![Pipeline { tools, stages, ..Pipeline::default() }];
}

#[track_caller]
fn assert_left_alone(rig: &Rig, step: Step) {
    assert_eq!(rig.play(Api::Messages, std::slice::from_ref(&step)), [step.result]);
}

#[test]
fn a_result_shrinks_in_every_api_and_is_credited_once() {
    for api in APIS {
        let (rig, steps) = (Rig::new(), [test_run()]);
        let view = rig.turn(api, &steps).remove(0);
        assert!(view.contains("80 passed") && !view.contains("case_7"), "{view}");
        assert_eq!(rig.recall(&view), steps[0].result);
        assert_eq!(rig.turn(api, &steps), [view]);
        let total = rig.report().own.total;
        assert!(total.commands == 1 && total.saved_tokens() > 400, "{total:?}");
    }
}

#[test]
fn text_parts_shrink_and_an_image_beside_them_stays() {
    let (rig, api) = (Rig::new(), Api::Messages);
    let image = json!({"type": "image", "source": {"type": "base64", "data": "AAAA"}});
    let mut body = api.body(&[test_run()]);
    *body.pointer_mut(&api.pointer(0)).unwrap() =
        json!([image, {"type": "text", "text": test_run().result}]);
    let sent: Value = serde_json::from_str(&rig.pass(api.path(), &body.to_string())).unwrap();
    let parts = sent.pointer(&api.pointer(0)).unwrap();
    assert_eq!(parts[0], image);
    assert!(parts[1]["text"].as_str().unwrap().contains("tare recall"));
}

#[test]
fn the_agents_words_around_the_output_stay() {
    let head = "Chunk ID: 1a\nWall time: 0.2 seconds\nProcess exited with code 0\nOutput:\n";
    let tail = "\n\n<system-reminder>\nhurry\nhurry\nhurry\n</system-reminder>";
    let step = shell("cargo test", [head, &test_run().result, tail].concat());
    let view = Rig::new().turn(Api::Responses, &[step]).remove(0);
    assert!(view.starts_with(head) && view.ends_with(tail) && !view.contains("case_7"), "{view}");
}

#[test]
fn file_text_prose_and_what_the_user_exempted_stay() {
    let mut rig = Rig::new();
    rig.restart(|options| options.exclude = vec!["make".to_owned()]);
    let result = test_run().result;
    for command in ["cat log", "tare recall 3f9a1c", "TARE_DISABLED=1 cargo test", "make check"] {
        assert_left_alone(&rig, shell(command, &result));
    }
    for (tool, input) in [("Read", json!({"file_path": "log"})), ("Task", json!({"prompt": "go"}))]
    {
        assert_left_alone(&rig, Step { tool, input, result: result.clone() });
    }
}

#[test]
fn an_excluded_command_covers_the_agents_tool_for_the_same_job() {
    let mut rig = Rig::new();
    rig.restart(|options| options.exclude = vec!["rg".to_owned()]);
    let result = (1..40).map(|line| format!("src/pay/tax.py:{line}:rate = {line}\n")).collect();
    assert_left_alone(&rig, Step { tool: "Grep", input: json!({"pattern": "rate"}), result });
}

#[test]
fn a_result_that_the_providers_code_reads_stays() {
    for (api, call, caller) in [
        (Api::Messages, "/messages/1/content/1", "code_execution_20260120"),
        (Api::Responses, "/input/1", "program"),
    ] {
        let mut body = api.body(&[test_run()]);
        body.pointer_mut(call).unwrap()["caller"] = json!({"type": caller});
        assert_eq!(Rig::new().pass(api.path(), &body.to_string()), body.to_string());
    }
}

#[test]
fn openais_local_shell_may_name_its_call_in_either_field() {
    for field in ["id", "call_id"] {
        let action = json!({"type": "exec", "command": ["cargo", "test"]});
        let body = json!({"input": [
            {"type": "local_shell_call", "id": "item", "call_id": "a", "action": action},
            {"type": "local_shell_call_output", field: "a", "output": test_run().result},
        ]});
        let sent = Rig::new().pass(Api::Responses.path(), &body.to_string());
        assert!(sent.contains("80 passed") && !sent.contains("case_7"), "{sent}");
    }
}

#[test]
fn a_search_with_context_names_its_file_once() {
    let result = "src/pay/tax.py-2-\nsrc/pay/tax.py:3:def rate(x):\nsrc/pay/tax.py-4-    pass";
    let input = json!({"pattern": "def rate", "output_mode": "content", "-C": 1});
    let views =
        Rig::new().turn(Api::Messages, &[Step { tool: "Grep", input, result: result.into() }]);
    assert_eq!(views, ["src/pay/tax.py\n2-\n3:def rate(x):\n4-    pass"]);
}

#[test]
fn a_view_with_a_note_is_not_filtered_again() {
    let view = format!("[tare: cut 3 lines; tare recall 3f9a1c]\n{}", test_run().result);
    assert_left_alone(&Rig::new(), shell("cargo test", view));
}

#[test]
fn a_hooks_view_with_no_note_is_not_filtered_again() {
    let (rig, view) = (Rig::new(), test_run().result);
    let mut recording = rig.store().begin(Origin::default(), "cargo test").unwrap();
    recording.append_view(view.as_bytes());
    let shown = Size { bytes: view.len() as u64, tokens: 1 };
    recording.finish(&Entry { raw_bytes: 9000, shown, ..Entry::new(Way::Hook) }).unwrap();
    assert_left_alone(&rig, test_run());
}

#[test]
fn a_result_that_the_wiring_has_counted_is_counted_once() {
    let rig = Rig::new();
    for (step, saves) in [(shell("date", "Monday\n"), false), (test_run(), true)] {
        rig.store().reset_ledger().unwrap();
        let mut recording = rig.store().begin(Origin::default(), "any").unwrap();
        recording.append_view(step.result.as_bytes());
        let size = Size { bytes: step.result.len() as u64, tokens: 9 };
        let entry = Entry {
            raw_bytes: size.bytes,
            baseline: size,
            shown: size,
            ..Entry::new(Way::Wrapper)
        };
        recording.finish(&entry).unwrap();
        rig.turn(Api::Messages, &[step]);
        let total = rig.report().own.total;
        assert_eq!((total.commands, total.baseline.bytes), (1, size.bytes));
        assert_eq!(total.saved_tokens() > 0, saves);
    }
}

#[test]
fn a_pipeline_applies_to_a_file_read() {
    let mut rig = Rig::new();
    let (file, api) = (source("a", 30), Api::Messages);
    assert_left_alone(&rig, read("/a.rs", &file, 0..30));
    rig.restart(sparse_line_numbers);
    let view = rig.turn(api, &[read("/b.rs", &file, 0..30)]).remove(0);
    let numbers: Vec<_> = view.lines().filter(|line| line.starts_with('[')).collect();
    assert_eq!(numbers, ["[1]", "[10]", "[20]", "[30]"]);
}

#[test]
fn a_document_shrinks_in_every_api_and_the_same_text_from_a_file_stays() {
    let page = include_str!("../../../../tests/documents/rustdoc.html");
    let rows = include_str!("../../../../tests/documents/pip-list.json");
    let step = |tool, input, text: &str| Step { tool, input, result: text.to_owned() };
    let steps = [
        step("WebFetch", json!({"url": "https://a.example"}), page),
        step("mcp__hub__list_reviews", json!({}), rows),
    ];
    for api in APIS {
        let rig = Rig::new();
        let views = rig.play(api, &steps);
        assert!(
            views[0].contains("# Struct Invoice") && !views[0].contains("<div"),
            "{}",
            views[0]
        );
        assert_eq!(rig.recall(&views[0]), page);
        assert_eq!(views[1], include_str!("../../../../tests/documents/pip-list.view"));
    }
    for text in [page, rows] {
        assert_left_alone(&Rig::new(), step("mcp__disk__read_file", json!({"path": "a"}), text));
    }
}
