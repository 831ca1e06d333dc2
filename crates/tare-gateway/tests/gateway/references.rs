//! Notes that point back, as the model reads them.

use expect_test::{Expect, expect};
use regex::Regex;
use serde_json::json;
use tare_engine::{Pipeline, SPARSE_NUMBERS_NOTE};

use crate::conversation::{APIS, Api, Step, read, shell, source, write};
use crate::rig::Rig;

#[track_caller]
fn assert_last(steps: &[Step], expected: Expect) {
    let handle = Regex::new(r"recall \w+").unwrap();
    for api in APIS {
        let rig = Rig::new();
        let view = rig.play(api, steps).pop().unwrap();
        assert_eq!(rig.recall(&view), steps.last().unwrap().result);
        expected.assert_eq(&handle.replace(&view, "recall ID"));
    }
}

fn read_twice() -> [Step; 2] {
    [(); 2].map(|()| read("/a.rs", &source("a", 40), 0..40))
}

#[test]
fn a_file_read_again() {
    assert_last(
        &read_twice(),
        expect![[r#"
        [tare: lines 1-39 same as in the previous Read of this file; tare recall ID]
        40	    let a_40 = convert("a", 40)?;"#]],
    );
}

#[test]
fn an_overlapping_range() {
    let file = source("a", 40);
    assert_last(
        &[read("/a.rs", &file, 0..30), read("/a.rs", &file, 9..32)],
        expect![[r#"
        [tare: lines 10-30 same as in the previous Read of this file; tare recall ID]
        31	    let a_31 = convert("a", 31)?;
        32	    let a_32 = convert("a", 32)?;"#]],
    );
}

#[test]
fn a_file_whose_lines_an_edit_has_moved() {
    let (before, mut after) = (source("a", 40), source("a", 40));
    after.insert(20, "    // new".to_owned());
    assert_last(
        &[read("/a.rs", &before, 0..40), read("/a.rs", &after, 0..41)],
        expect![[r#"
        [tare: lines 1-20 same as in the previous Read of this file; tare recall ID]
        21	    // new
        [tare: lines 22-40 same as lines 21-39 of the previous Read of this file]
        41	    let a_40 = convert("a", 40)?;"#]],
    );
}

#[test]
fn an_edits_echo() {
    let file = source("a", 30);
    let input = json!({"file_path": "/a.rs", "new_string": file[5..25].join("\n")});
    let echo = format!("Edited:\n{}", read("/a.rs", &file, 4..26).result);
    assert_last(
        &[Step { tool: "Edit", input, result: echo }],
        expect![[r#"
        Edited:
        5	    let a_5 = convert("a", 5)?;
        [tare: lines 6-25 same as all of new_string of this call; tare recall ID]
        26	    let a_26 = convert("a", 26)?;"#]],
    );
}

#[test]
fn a_file_that_the_model_wrote() {
    let file = source("a", 40);
    assert_last(
        &[write("/a.rs", &file), read("/a.rs", &file, 0..40)],
        expect![[r#"
        1	    let a_1 = convert("a", 1)?;
        [tare: lines 2-39 same as between these two lines in content of the previous Write of this file; tare recall ID]
        40	    let a_40 = convert("a", 40)?;"#]],
    );
}

#[test]
fn a_failed_run_that_differs_by_a_line_still_gives_its_reason() {
    let run = |seconds: u8| {
        let (before, after) = (source("a", 12).join("\n"), source("b", 12).join("\n"));
        let output = format!("{before}\nerror: no balance\n{after}\ntook {seconds} s");
        shell("./check", format!("Exit code 1\n{output}"))
    };
    assert_last(
        &[run(1), run(2)],
        expect![[r#"
        Exit code 1
            let a_1 = convert("a", 1)?;
        [tare: 10 lines same as between these two lines in the previous Bash call like this one; tare recall ID]
            let a_12 = convert("a", 12)?;
        error: no balance
            let b_1 = convert("b", 1)?;
        [tare: 10 lines same as between these two lines in the previous Bash call like this one]
            let b_12 = convert("b", 12)?;
        took 2 s"#]],
    );
}

#[test]
fn numbers_are_left_out_and_that_is_said_once() {
    let mut file = source("a", 98);
    file.push(String::new());
    let views = Rig::new().play(
        Api::Messages,
        &[read("/a.rs", &file, 0..99), read("/b.rs", &source("b", 41), 8..41)],
    );
    assert!(
        views[0].starts_with(&format!("{SPARSE_NUMBERS_NOTE}[1]\n    let a_1 ")),
        "{}",
        views[0]
    );
    assert!(views[0].ends_with("\n[99]\t"), "{}", views[0]);
    let marks: Vec<_> = views[1].lines().filter(|line| line.starts_with('[')).collect();
    assert_eq!(marks, ["[9]", "[10]", "[20]", "[30]", "[40]", "[41]"]);
}

#[test]
fn an_older_read_is_named_by_its_lines() {
    let file = source("a", 60);
    assert_last(
        &[read("/a.rs", &file, 0..30), read("/a.rs", &file, 40..60), read("/a.rs", &file, 4..20)],
        expect![[r#"
        [tare: lines 5-19 same as in the last Read of lines 1-30 of this file; tare recall ID]
        20	    let a_20 = convert("a", 20)?;"#]],
    );
}

#[test]
fn a_read_points_to_a_copy_but_is_not_pieced_together_from_another_file_or_an_edit() {
    let file = source("a", 30);
    let copy = Rig::new().play(Api::Messages, &["/b.rs", "/a.rs"].map(|it| read(it, &file, 0..30)));
    assert!(copy[1].starts_with("[tare: lines 1-29 same as in the previous Read of b.rs"));
    let input = json!({"file_path": "/a.rs", "new_string": file.join("\n")});
    for first in [read("/b.rs", &file, 0..15), Step { tool: "Edit", input, result: "ok".into() }] {
        let again = read("/a.rs", &file, 0..30);
        assert_eq!(Rig::new().play(Api::Messages, &[first, again.clone()])[1], again.result);
    }
}

#[test]
fn a_read_straight_after_a_note_is_whole_and_charged_as_a_recall() {
    let (rig, file) = (Rig::new(), source("a", 60));
    let steps = [0..30, 0..30, 10..25].map(|lines| read("/a.rs", &file, lines));
    assert_eq!(rig.play(Api::Messages, &steps)[2], steps[2].result);
    let total = rig.report().own.total;
    assert_eq!((total.views_recalled, total.recalled.bytes), (1, steps[2].result.len() as u64));

    let other_lines = [0..30, 40..60, 0..30, 40..60].map(|lines| read("/a.rs", &file, lines));
    assert!(Rig::new().play(Api::Messages, &other_lines)[3].starts_with("[tare: lines 41-59 "));
}

#[test]
fn a_note_that_counts_calls_is_withdrawn_once_a_call_between_is_gone() {
    let (rig, api, output) = (Rig::new(), Api::Messages, |name| source(name, 30).join("\n"));
    let steps = ["a", "b", "a"].map(|name| shell("./list", output(name)));
    assert!(rig.play(api, &steps)[2].contains("the 2nd previous Bash"));
    let mut body = api.body(&steps);
    body["messages"].as_array_mut().unwrap().drain(3..5);
    assert_eq!(rig.pass(api.path(), &body.to_string()), body.to_string());
}

#[test]
fn space_at_the_end_of_a_result_counts() {
    let (mut before, after) = (source("a", 30), source("a", 30));
    before[19].push(' ');
    let steps = [read("/a.rs", &before, 0..20), read("/a.rs", &after, 0..30)];
    assert!(Rig::new().play(Api::Messages, &steps)[1].starts_with("[tare: lines 1-19 "));
}

#[test]
fn none_is_made_where_the_provider_may_clear_results() {
    let edits = |kind: &str| json!({"edits": [{"type": kind}]});
    let cases = [
        (Api::Messages, "context_management", edits("clear_thinking_20251015"), true),
        (Api::Messages, "context_management", edits("clear_tool_uses_20250919"), false),
        (Api::Messages, "context_management", edits("one_not_yet_invented"), false),
        (Api::Responses, "context_management", json!([{"type": "compaction"}]), false),
        (Api::Responses, "truncation", json!("disabled"), true),
        (Api::Responses, "truncation", json!("auto"), false),
        (Api::Responses, "previous_response_id", json!("resp_1"), false),
        (Api::Chat, "plugins", json!([{"id": "context-compression"}]), false),
        (Api::Chat, "plugins", json!([{"id": "context-compression", "enabled": false}]), true),
        (Api::Chat, "transforms", json!(["middle-out"]), false),
    ];
    for (api, field, value, refers) in cases {
        let mut body = api.body(&read_twice());
        body[field] = value;
        let sent = Rig::new().pass(api.path(), &body.to_string());
        assert_eq!(sent.contains("[tare: "), refers, "{}", body[field]);
    }
}

#[test]
fn none_reaches_past_a_compaction() {
    let api = Api::Responses;
    let mut body = api.body(&read_twice());
    let compaction = json!({"type": "compaction", "encrypted_content": "e30="});
    body["input"].as_array_mut().unwrap().insert(3, compaction);
    assert_eq!(Rig::new().pass(api.path(), &body.to_string()), body.to_string());
}

#[test]
fn none_points_to_what_a_program_or_another_agent_read() {
    let cases = [
        (Api::Messages, "/messages/1/content/1", "caller", json!({"type": "direct"}), true),
        (
            Api::Messages,
            "/messages/1/content/1",
            "caller",
            json!({"type": "code_execution_20260120"}),
            false,
        ),
        (Api::Responses, "/input/1", "caller", json!({"type": "program"}), false),
        (Api::Responses, "/input/1", "agent", json!({"agent_name": "reviewer"}), false),
    ];
    for (api, first_call, field, value, refers) in cases {
        let mut body = api.body(&read_twice());
        body.pointer_mut(first_call).unwrap()[field] = value.clone();
        let sent = Rig::new().pass(api.path(), &body.to_string());
        assert_eq!(sent.contains("[tare: "), refers, "{value}");
    }
}

#[test]
fn a_result_is_whole_again_once_the_agent_has_cleared_what_it_pointed_to() {
    let (rig, mut steps) = (Rig::new(), read_twice());
    assert!(rig.play(Api::Messages, &steps)[1].contains("[tare: "));
    steps[0].result = "[Old tool result content cleared]".to_owned();
    assert_eq!(rig.turn(Api::Messages, &steps), steps.map(|step| step.result));
}

#[test]
fn a_result_that_was_read_before_is_numbered_by_the_call_that_it_now_answers() {
    let file = source("a", 40);
    let numbered = read("/a.rs", &file, 0..40);
    let steps = ["./list", "./again"].map(|command| shell(command, &numbered.result));
    let (used, fresh) = (Rig::new(), Rig::new());
    used.play(Api::Chat, &[numbered, shell("cat /a.rs", file.join("\n"))]);
    let handle = Regex::new(r"recall \w+").unwrap();
    let last = |rig: Rig| handle.replace(&rig.play(Api::Chat, &steps)[1], "").into_owned();
    let (used, fresh) = (last(used), last(fresh));
    assert!(used == fresh && used.contains("[tare: "), "{used}");
}

#[test]
fn a_pipeline_with_no_stages_turns_them_off() {
    let mut rig = Rig::new();
    rig.restart(|options| options.settings.pipelines = vec![Pipeline::default()]);
    assert_eq!(rig.play(Api::Chat, &read_twice()), read_twice().map(|step| step.result));
}
