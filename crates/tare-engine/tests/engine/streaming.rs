//! Output that pauses, and output that floods.

use tare_engine::{Engine, Settings, view};
use tare_shell::CommandLine;

use crate::planted::{cut_routine, lines, script, settings, shown};

fn engine(settings: &Settings) -> Engine {
    Engine::new(&script(), "3f9a1c", settings)
}

#[test]
fn a_pause_shows_a_prompt_and_its_line_goes_on_untouched() {
    let mut engine = engine(&settings(cut_routine));
    engine.feed((lines("step", 9) + "step into the old folder? ").as_bytes());
    assert_eq!(
        engine.release(),
        b"[tare: cut 9 steps; tare recall 3f9a1c]\nstep into the old folder? "
    );
    assert!(!engine.is_holding());
    engine.feed(("step taken\n".to_owned() + &lines("step", 8)).as_bytes());
    assert_eq!(engine.finish(Some(0)).text, b"step taken\n[tare: cut 8 steps]\n");
}

#[test]
fn one_note_spans_many_pieces() {
    let raw = lines("step", 40_000) + "error: the last one broke\n";
    let expected = "[tare: cut 40000 steps; tare recall 3f9a1c]\nerror: the last one broke\n";
    assert_eq!(shown(&raw, 1, &settings(cut_routine)), expected);
}

#[test]
fn a_flood_keeps_its_start_its_errors_and_its_end_within_the_cap() {
    let raw =
        lines("early", 20_000) + "error: in the middle\n" + &lines("late", 20_000) + "the end\n";
    let view = shown(&raw, 1, &Settings::default());
    let (start, rest) = view.split_once("[tare: cut ").unwrap();
    let (note, end) = rest.split_once("]\nerror: in the middle\n[tare: end of cut]\n").unwrap();
    assert!(view.len() <= 30_000 && start.len() > 10_000 && end.len() > 10_000);
    assert!(raw.starts_with(start) && raw.ends_with(end));
    let cut = raw.lines().count() - start.lines().count() - end.lines().count() - 1;
    assert!(
        note.starts_with(&format!("{cut} lines")) && note.contains("tare recall 3f9a1c"),
        "{note}"
    );
}

#[test]
fn what_follows_a_flood_s_cut_stands_under_its_own_heading() {
    let file = |name: &str| {
        let hit = |(n, text)| format!("{name}:{}:{text}\n", n + 1);
        lines("let", 3000).lines().enumerate().map(hit).collect::<String>()
    };
    let raw =
        file("first.rs") + "second.rs:7:error: here\n" + &file("second.rs") + &file("third.rs");
    let command = CommandLine::parse("grep -rn nightly");
    let view = view(&command, raw.as_bytes(), Some(0), "1", &Settings::default()).text;
    let view = String::from_utf8(view).unwrap();
    let spared = view.split_once("A-B]\n").unwrap().1.split_once("[tare: end of cut]").unwrap().0;
    assert_eq!(spared, "second.rs\n7:error: here\nthird.rs\n");
}

#[test]
fn an_endless_line_keeps_both_ends_and_whole_characters() {
    let raw = format!("begin {} error: too long", "añadir€ ".repeat(300_000));
    let view = shown(&raw, 1, &Settings::default());
    assert!(
        view.len() <= 30_000 && view.starts_with("begin ") && view.ends_with("error: too long")
    );
}

#[test]
fn many_pauses_leave_room_for_the_ending() {
    let mut engine = engine(&Settings::default());
    let mut view = Vec::new();
    for burst in 0..6 {
        engine.feed((lines("output", 500) + &format!("burst {burst} is over\n")).as_bytes());
        view.extend(engine.release());
        assert!(view.ends_with(format!("burst {burst} is over\n").as_bytes()));
    }
    engine.feed(b"error: at the very end\n");
    view.extend(engine.finish(Some(1)).text);
    assert!(view.len() <= 30_000 && view.ends_with(b"error: at the very end\n"));
}

#[test]
fn a_long_run_that_is_never_quiet_leaves_room_for_the_ending() {
    let mut engine = engine(&Settings::default());
    let mut view = Vec::new();
    for burst in 0..45 {
        engine.feed((lines("output", 500) + &format!("burst {burst} is over\n")).as_bytes());
        view.extend(engine.release_progress());
        assert!(view.ends_with(format!("burst {burst} is over\n").as_bytes()));
    }
    engine.feed(b"error: at the very end\n");
    view.extend(engine.finish(Some(1)).text);
    assert!(view.len() <= 30_000 && view.ends_with(b"error: at the very end\n"), "{}", view.len());
}

#[test]
fn nothing_is_cut_once_cuts_are_forbidden() {
    let (early, late) = (lines("step", 9), lines("step", 2000));
    let mut engine = engine(&settings(cut_routine));
    engine.feed(early.as_bytes());
    engine.release();
    engine.forbid_cuts();
    engine.feed(late.as_bytes());
    assert!(engine.finish(Some(0)).text == late.as_bytes());
}
