//! What a cut leaves behind, and when it is undone.

use expect_test::expect;
use tare_engine::{Settings, view};
use tare_shell::CommandLine;

use crate::planted::{cut_routine, lines, script, settings, shown};

#[test]
fn notes_say_where_and_how_much_and_give_the_handle_once() {
    let parts = [lines("step", 9), "built\n".into(), lines("check", 5), lines("step", 7)];
    let raw = parts.concat() + "tested\n" + &lines("check", 6) + "done";
    expect![[r#"
        [tare: cut 9 steps; tare recall 3f9a1c]
        built
        [tare: cut 11 checks here and below, 7 steps]
        tested
        done"#]]
    .assert_eq(&shown(&raw, 0, &settings(cut_routine)));
}

#[test]
fn a_cut_that_costs_more_than_it_saves_is_undone() {
    let raw = lines("step", 20) + "built\nstep two\ndone\n";
    let expected = "[tare: cut 20 steps; tare recall 3f9a1c]\nbuilt\nstep two\ndone\n";
    assert_eq!(shown(&raw, 0, &settings(cut_routine)), expected);
}

#[test]
fn lossless_removes_noise_and_cuts_nothing() {
    let kept = lines("step", 2000);
    let mark =
        settings(
            |line| if line.text().starts_with("hint") { line.noise() } else { cut_routine(line) },
        );
    assert_eq!(shown(&(lines("hint", 200) + &kept), 0, &Settings { lossless: true, ..mark }), kept);
}

#[test]
fn what_a_search_picked_is_never_dropped_without_a_note() {
    let view_of = |line: &str, raw: &str| {
        view(&CommandLine::parse(line), raw.as_bytes(), None, "1", &settings(|line| line.noise()))
            .text
    };
    let (few, many) = (lines("hint", 1), lines("hint", 30));
    assert_eq!(view_of("./job.sh | grep hint", &few), few.as_bytes());
    assert_eq!(
        view_of("./job.sh | grep hint | head -30", &many),
        b"[tare: cut 30 matching lines; tare recall 1]\n"
    );
}

#[test]
fn a_heading_stands_only_above_something() {
    let raw = "alpha-service | hint\n".repeat(9) + "beta-service | ready\n";
    let view = shown(
        &raw,
        0,
        &settings(|line| {
            let (service, text) = line.text().split_once(" | ").unwrap();
            line.head_with(format!("{service}:"));
            if text == "hint" { line.noise() } else { line.reshape(text) }
        }),
    );
    assert_eq!(view, "beta-service:\nready\n");
}

#[test]
fn file_text_is_never_touched() {
    let raw = "\x1b[1mthe same line, again and again\x1b[0m\r\n".repeat(2000);
    for line in [
        "cat a.txt",
        "cd b && sed -n 1,9999p a.txt | head -5000",
        "echo x; tail -n 9999 a",
        "find . | xargs cat",
    ] {
        let view =
            view(&CommandLine::parse(line), raw.as_bytes(), Some(0), "1", &Settings::default());
        assert!(view.text == raw.as_bytes(), "{line}");
    }
}

#[test]
fn a_file_that_quotes_a_tool_is_not_taken_for_a_script_s_output() {
    let quoted = "Requirement already satisfied: idna in /usr/lib/python3 (3.7)\n".to_owned()
        + &(0..20).map(|n| format!("Collecting part{n}\n")).collect::<String>()
        + "Successfully installed shop-1.0\n";
    let is_changed = |line| {
        let command = CommandLine::parse(line);
        view(&command, quoted.as_bytes(), Some(0), "1", &Settings::default()).text
            != quoted.as_bytes()
    };
    assert!(is_changed("./setup.sh") && is_changed("pip install ."));
    assert!(!is_changed("./setup.sh && cat README.md"));
}

#[test]
fn the_explanation_gives_the_original_lines_of_each_change() {
    let raw = format!("start\n{}{}", lines("step", 9), "waiting for the database\n".repeat(5));
    let settings = Settings { explain: true, ..settings(cut_routine) };
    let report = view(&script(), raw.as_bytes(), Some(0), "3f9a1c", &settings).report;
    assert_eq!(report.filters, ["planted", "repeats"]);
    expect![[r#"
        lines 2-10       planted        cut: steps
        lines 11-15      repeats        reshaped"#]]
    .assert_eq(&report.steps.iter().map(ToString::to_string).collect::<Vec<_>>().join("\n"));
}

#[test]
fn a_view_whose_cuts_would_spare_little_makes_none() {
    let cuts = |passes: usize| {
        let raw: String = (0..passes).map(|n| format!("(pass) basket > adds item {n}\n")).collect();
        let command = CommandLine::parse("bun test");
        view(&command, raw.as_bytes(), Some(0), "1", &Settings::default()).report.has_cuts
    };
    assert_eq!([cuts(8), cuts(16)], [false, true]);
}

#[test]
fn the_logs_of_passing_go_tests_are_cut_unless_they_are_few() {
    let logs_shown = |passing: usize| {
        let test = |name: String, result: &str| {
            let log = lines(&format!("    a_test.go:9: {result}ING log of {name}"), 9);
            format!("=== RUN   {name}\n{log}--- {result}: {name} (0.00s)\n")
        };
        let passes: String = (0..passing).map(|n| test(format!("Test{n}"), "PASS")).collect();
        let raw = passes + &test("TestBad".to_owned(), "FAIL");
        let text = view(
            &CommandLine::parse("go test -v"),
            raw.as_bytes(),
            Some(1),
            "1",
            &Settings::default(),
        )
        .text;
        let text = String::from_utf8(text).unwrap();
        ["PASSING log", "FAILING log"].map(|log| text.matches(log).count())
    };
    assert_eq!([logs_shown(2), logs_shown(3)], [[18, 9], [0, 9]]);
}
