use tare_store::{Decision, Entry, Origin, Store, Way};

use crate::place::{DAY, Place, keep, noise, recall};

fn decide(store: &Store, key: u128, text: &str) -> Decision {
    let mut recording = store.begin(Origin::default(), "make").unwrap();
    recording.append_raw(b"raw");
    recording.decide(key, text, &[7, 8], &Entry::new(Way::Gateway)).unwrap()
}

#[test]
fn the_first_decision_stands() {
    let place = Place::new();
    let store = place.open();
    let first = decide(&store, 1, "first");
    assert_eq!(decide(&place.open(), 1, "second"), first);
    assert_eq!(store.decide_unchanged(&[1, 2]).unwrap()[0], first);
    assert_eq!(decide(&store, 2, "late").rewrite, None);
    assert_eq!(place.number("SELECT count() FROM ledger"), 1);
}

/// Has the store do its upkeep, and says which of the decisions 1 and 2 it still has.
fn kept_after_upkeep(store: &Store) -> Vec<bool> {
    keep(store, "build", &noise(1, 600_000));
    store.decisions(&[1, 2]).unwrap().iter().map(Option::is_some).collect()
}

/// As a request does.
fn use_decision(store: &Store, key: u128) {
    if store.decisions(&[key]).unwrap()[0].as_ref().unwrap().is_due_for_renewal {
        store.renew(&[key]).unwrap();
    }
}

#[test]
fn only_a_decision_that_has_long_been_idle_expires() {
    let place = Place::new();
    let store = place.open();
    store.decide_unchanged(&[1, 2]).unwrap();
    for days in [30, 2, 6] {
        place.pass(DAY * days);
        assert_eq!(kept_after_upkeep(&store), [true, true]);
    }
    use_decision(&store, 1);
    place.pass(DAY * 2);
    assert_eq!(kept_after_upkeep(&store), [true, false]);
}

#[test]
fn a_jump_of_the_clock_and_its_return_erase_no_decision() {
    for days in [35, 400, 20_000] {
        for moves in [[Place::pass, Place::turn_back], [Place::turn_back, Place::pass]] {
            let place = Place::new();
            let store = place.open();
            store.decide_unchanged(&[1]).unwrap();
            for jump in moves {
                jump(&place, DAY * days);
                kept_after_upkeep(&store);
                assert!(kept_after_upkeep(&store)[0], "{days} days");
                store.decide_unchanged(&[2]).unwrap();
            }
            // Whenever they were made, both still expire once they are left alone.
            let later = [32, 8].map(|days| {
                place.pass(DAY * days);
                kept_after_upkeep(&store)
            });
            assert_eq!(later[1], [false, false], "{days} days");
        }
    }
}

#[test]
fn a_decision_outlives_its_original_which_can_be_saved_again() {
    let place = Place::new();
    let store = place.open();
    let decision = decide(&store, 1, "view");
    assert!(!decision.needs_original);
    place.pass(DAY * 8);
    keep(&store, "ls", b"new");

    let later = store.decisions(&[1]).unwrap().remove(0).unwrap();
    assert!(later.needs_original && later.rewrite == decision.rewrite);
    let rewrite = later.rewrite.unwrap();
    store.restore(&rewrite, &Origin::default(), "make", "raw").unwrap();
    assert_eq!(recall(&store, rewrite.handle), b"raw");
}
