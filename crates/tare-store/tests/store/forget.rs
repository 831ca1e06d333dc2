use tare_store::{Entry, Error, Handle, Origin, Selection, Store, Way};

use crate::place::{DAY, Place, keep, noise, recall};

fn holds(files: &[u8], trace: impl AsRef<[u8]>) -> bool {
    memchr::memmem::find(files, trace.as_ref()).is_some()
}

fn decide(store: &Store, project: &str, key: u128) -> Handle {
    let mut recording = store.begin(Origin::project(project), "make").unwrap();
    recording.append_raw(b"raw");
    let decision = recording.decide(key, &format!("text-{key}"), &[], &Entry::new(Way::Gateway));
    decision.unwrap().rewrite.unwrap().handle
}

#[test]
fn no_file_holds_a_trace_and_the_space_is_given_back_though_the_store_is_in_use() {
    let place = Place::new();
    let (store, other_process) = (place.open(), place.open());
    let kept = keep(&other_process, "ls", b"kept");
    for seed in 0..300 {
        let command = format!("forgotten-{seed}");
        let mut recording = store.begin(Origin::project("/gone"), &command).unwrap();
        recording.append_raw(&noise(seed, 10 + seed as usize * 40));
        recording.finish(&Entry::new(Way::Wrapper)).unwrap();
    }
    let traces = |files: &[u8]| [holds(files, "forgotten-"), holds(files, &noise(299, 99)[50..])];
    assert_eq!(traces(&place.on_disk()), [true, true]);

    assert_eq!(store.forget(Selection::Project("/gone"), false).unwrap().outputs, 300);
    let files = place.on_disk();
    assert_eq!(traces(&files), [false, false]);
    assert!(files.len() < 200_000, "{} bytes are left of 1.8 MB", files.len());
    assert_eq!(recall(&other_process, kept), b"kept");
    keep(&other_process, "ls", b"later");
    assert_eq!(place.number("SELECT count() FROM ledger"), 302);
}

#[test]
fn decisions_go_only_on_request_and_are_found_without_their_originals() {
    let place = Place::new();
    let store = place.open();
    let first = decide(&store, "/a", 1);
    decide(&store, "/b", 2);
    decide(&store, "/c", 3);
    let left = || [1, 2, 3].map(|key| holds(&place.on_disk(), format!("text-{key}")));
    place.pass(8 * DAY);
    assert_eq!(store.forget(Selection::All, false).unwrap().decisions, 3);
    assert_eq!(left(), [true, true, true]);
    store.forget(Selection::Project("/b"), true).unwrap();
    assert_eq!(left(), [true, false, true]);
    store.forget(Selection::One(first), true).unwrap();
    assert_eq!(left(), [false, false, true]);
}

#[test]
fn a_reader_that_keeps_the_log_alive_makes_it_an_error() {
    let place = Place::new();
    let limits = tare_store::Limits {
        lock_wait: std::time::Duration::from_millis(10),
        ..Default::default()
    };
    let store = place.open().with_limits(limits);
    keep(&store, "ls", b"text");
    let reader = place.sql();
    reader.execute_batch("BEGIN; SELECT count() FROM originals").unwrap();
    assert!(matches!(store.forget(Selection::All, false), Err(Error::Locked)));
}

#[test]
fn a_withheld_output_leaves_its_command_line_and_none_of_its_text() {
    let place = Place::new();
    let store = place.open();
    let mut recording = store.begin(Origin::project("/app"), "env").unwrap();
    let (handle, raw) = (recording.handle(), noise(1, 5000));
    recording.append_raw(&raw);
    recording.save().unwrap();
    recording.withhold(&Entry::new(Way::Wrapper)).unwrap();
    assert!(!holds(&place.on_disk(), &raw[100..120]));
    assert!(matches!(store.original(handle), Err(Error::Withheld(_))));
    assert_eq!(store.last_original("/app").unwrap().unwrap().command, "env");
}
