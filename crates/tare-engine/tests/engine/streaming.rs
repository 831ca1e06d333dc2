//! Output that pauses, and output that floods.

use tare_engine::{Engine, Settings};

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
fn a_long_run_that_is_never_quiet_shows_progress_and_leaves_room_for_the_ending() {
    let mut engine = engine(&Settings::default());
    let (mut view, mut silences) = (Vec::new(), 0);
    for burst in 0..100 {
        engine.feed((lines("output", 300) + &format!("burst {burst} is over\n")).as_bytes());
        view.extend(engine.release_progress());
        silences = if view.ends_with(format!("burst {burst} is over\n").as_bytes()) {
            0
        } else {
            silences + 1
        };
        assert!(silences < 8);
    }
    engine.feed(b"error: at the very end\n");
    engine.lower_cap(10_000);
    view.extend(engine.finish(Some(1)).text);
    assert!(view.len() <= 10_000 && view.ends_with(b"error: at the very end\n"), "{}", view.len());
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

#[test]
fn a_cap_that_is_lowered_at_the_end_holds_for_a_long_flood() {
    let mut engine = engine(&Settings::default());
    engine.feed((lines("output", 40_000) + "error: at the very end\n").as_bytes());
    let mut view = engine.release_full();
    assert!(view.starts_with(b"output a "));
    engine.lower_cap(10_000);
    view.extend(engine.finish(Some(1)).text);
    assert!(view.len() <= 10_000 && view.ends_with(b"error: at the very end\n"), "{}", view.len());
}
