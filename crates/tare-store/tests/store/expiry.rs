use std::fs;
use std::time::Duration;

use tare_store::report::{self, Report, Runs, Scope};
use tare_store::{Entry, Error, Limits, Origin, Way};

use crate::place::{DAY, Place, keep, noise, recall};

#[test]
fn an_old_original_leaves_the_disk_with_its_command_line_and_the_ledger_stays() {
    let place = Place::new();
    let store = place.open();
    let raw = noise(1, 20_000);
    let old = keep(&store, "curl -H secret-token", &raw);
    let on_disk = |text: &[u8]| {
        let mut files = fs::read_dir(place.folder()).unwrap();
        files.any(|file| {
            memchr::memmem::find(&fs::read(file.unwrap().path()).unwrap(), text).is_some()
        })
    };
    let traces = [b"secret-token", &raw[10_000..10_012]];
    place.pass(7 * DAY);
    assert_eq!(recall(&store, old), raw);
    assert_eq!(traces.map(on_disk), [true, true]);

    place.pass(DAY);
    assert!(matches!(store.original(old), Err(Error::Expired(_))));
    keep(&store, "ls", b"new");
    assert!(matches!(store.original(old), Err(Error::Expired(_))));
    assert_eq!(traces.map(on_disk), [false, false]);
    let runs = report::recent(&[store], &Scope::default(), Runs::All, 9).unwrap();
    let commands: Vec<_> = runs.iter().map(|run| run.command.as_deref()).collect();
    assert_eq!(commands, [Some("ls"), None]);
}

#[test]
fn the_oldest_originals_make_room_and_the_files_stay_bounded() {
    let place = Place::new();
    let limits = Limits { total_bytes: 1 << 20, ..Limits::default() };
    let run = |seed| {
        place.pass(Duration::from_secs(1));
        keep(&place.open().with_limits(limits), "build", &noise(seed, 50_000))
    };
    let handles: Vec<_> = (0..120).map(run).collect();

    let store = place.open();
    assert!(matches!(store.original(handles[0]), Err(Error::Expired(_))));
    assert_eq!(recall(&store, handles[105]), noise(105, 50_000));
    let files = fs::read_dir(place.folder()).unwrap();
    let size: u64 = files.map(|file| file.unwrap().metadata().unwrap().len()).sum();
    assert!(size < 5 << 19, "{size} bytes on disk after 6 MB were written");
    assert_eq!(Report::of(&[store], &Scope::default()).unwrap().own.total.commands, 120);
}

#[test]
fn the_newest_original_stays_even_if_it_alone_is_over_the_total() {
    let place = Place::new();
    let store = place.open().with_limits(Limits { total_bytes: 1000, ..Limits::default() });
    let handle = keep(&store, "big", &noise(1, 1 << 20));
    assert!(recall(&store, handle) == noise(1, 1 << 20));
}

#[test]
fn a_recording_whose_start_has_expired_is_not_called_saved() {
    let place = Place::new();
    let store = place.open();
    let mut server = store.begin(Origin::default(), "serve").unwrap();
    server.append_raw(b"listening\n");
    server.save().unwrap();
    place.pass(8 * DAY);
    keep(&store, "ls", b"new");

    server.append_raw(b"stopping\n");
    assert!(matches!(server.finish(&Entry::new(Way::Wrapper)), Err(Error::Expired(_))));
}

#[test]
fn an_original_that_expires_while_it_is_read_ends_in_an_error() {
    let place = Place::new();
    let store = place.open();
    let original = store.original(keep(&store, "big", &vec![b'x'; 2 << 20])).unwrap();
    let mut pieces = original.raw();
    pieces.next().unwrap().unwrap();
    place.pass(8 * DAY);
    keep(&store, "ls", b"new");
    assert!(matches!(pieces.next(), Some(Err(Error::Expired(_)))));
    assert!(pieces.next().is_none());
}

#[test]
fn much_that_expired_at_once_is_deleted_over_several_commands() {
    let place = Place::new();
    let store = place.open();
    let raw = noise(1, 3 << 20);
    for _ in 0..4 {
        keep(&store, "old", &raw);
        place.pass(Duration::from_secs(1));
    }
    place.pass(8 * DAY);
    for left in [1, 0] {
        keep(&store, "ls", b"new");
        assert_eq!(place.number("SELECT count() FROM originals WHERE command = 'old'"), left);
    }
}

#[test]
fn an_original_from_a_clock_that_ran_ahead_is_not_the_latest_and_expires() {
    let place = Place::new();
    let store = place.open();
    place.pass(400 * DAY);
    let ahead = keep(&store, "then", b"old");
    place.turn_back(400 * DAY);
    let latest = keep(&store, "now", b"new");
    assert_eq!(store.last_original("/app").unwrap().unwrap().handle, latest);
    assert_eq!(recall(&store, ahead), b"old");
    for time in [DAY, 8 * DAY] {
        place.pass(time);
        keep(&store, "ls", b"new");
    }
    assert_eq!(place.number("SELECT count() FROM originals"), 1);
}

#[test]
fn a_clock_that_is_behind_for_a_moment_expires_nothing() {
    let place = Place::new();
    let store = place.open();
    let handle = keep(&store, "make", b"text");
    place.turn_back(400 * DAY);
    keep(&store, "build", &noise(1, 600_000));
    place.pass(400 * DAY);
    assert_eq!(recall(&store, handle), b"text");
}
