//! How saved output goes: on request, by age and by size.

use std::fs::File;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

use rusqlite::Connection;
use tare_store::{Entry, Origin, Store, Way};

use crate::sandbox::Sandbox;
use crate::support::{STORE_FOLDER, open_terminal, totals};

fn temp_store(sandbox: &Sandbox) -> PathBuf {
    sandbox.path(&format!("tmp/tare-{}", rustix::process::geteuid().as_raw()))
}

/// The command lines in a store, whether or not they have expired.
fn on_disk(folder: &Path) -> String {
    let sql = "SELECT coalesce(group_concat(command, ', ' ORDER BY command), '') FROM originals";
    let store = Connection::open(folder.join("tare.db")).unwrap();
    store.query_row(sql, [], |row| row.get(0)).unwrap()
}

/// Saves an output as of `days` ago, and gives its ID.
fn keep(folder: &Path, days: u64, command: &str) -> String {
    let then = SystemTime::now() - Duration::from_hours(24 * days);
    let store = Store::open(folder, move || then).unwrap();
    let mut recording = store.begin(Origin::project("/elsewhere"), command).unwrap();
    let handle = recording.handle().to_string();
    recording.append_raw(b"text\n");
    recording.finish(&Entry::new(Way::Wrapper)).unwrap();
    File::open(folder).unwrap().set_modified(then).unwrap();
    handle
}

#[test]
fn one_output_a_project_or_all_go_from_both_stores_and_the_rest_stays() {
    let sandbox = Sandbox::new();
    let stores = [sandbox.path(STORE_FOLDER), temp_store(&sandbox)];
    let left = || stores.each_ref().map(|folder| on_disk(folder));
    sandbox.run("tare init -g --agent claude; tare echo a; HOME=/dev/null/h tare echo b");
    let (one, _) = (keep(&stores[1], 0, "one"), keep(&stores[0], 0, "other"));

    let said = sandbox.run(&format!("tare forget {one} --yes")).success();
    assert_eq!(said, format!("Removed 1 saved output (1 KiB) with the ID {one}.\n"));
    assert_eq!(left(), ["echo a, other", "echo b"]);
    assert!(sandbox.run(&format!("tare recall {one}")).stderr.contains("was removed"));
    assert!(sandbox.run(&format!("tare forget {one} -y")).stderr.contains("no saved output"));
    assert!(sandbox.run("tare forget -y").success().starts_with("Removed 2 saved outputs"));
    assert_eq!(left(), ["other", ""]);
    sandbox.run("tare forget --all -y").success();
    assert_eq!(left(), ["", ""]);
    assert_eq!(totals(&sandbox)["total_commands"], 4);
    assert!(stores[0].join("installed.json").exists());
}

#[test]
fn nothing_goes_without_a_yes() {
    let sandbox = Sandbox::new();
    sandbox.run("tare echo a").success();
    let refused = sandbox.run("tare forget --all");
    assert!(!refused.status.success() && refused.stderr.contains("add --yes"), "{refused:?}");
    for (answer, left) in [("n", "echo a"), ("y", "")] {
        let (mut keyboard, terminal) = open_terminal();
        writeln!(keyboard, "{answer}").unwrap();
        let asked = sandbox.tare(&["forget"]).stdin(terminal).output().unwrap().stdout;
        assert!(asked.starts_with(b"Remove 1 saved output (1 KiB) of /"));
        assert_eq!(on_disk(&sandbox.path(STORE_FOLDER)), left);
    }
}

#[test]
fn a_store_that_cannot_be_cleared_is_named_and_the_other_is_cleared() {
    let sandbox = Sandbox::new();
    sandbox.write(&format!("{STORE_FOLDER}/tare.db"), "not SQLite ".repeat(99));
    sandbox.run("tare echo a").success();
    let outcome = sandbox.run("tare forget --all --yes");
    assert!(!outcome.status.success() && outcome.stderr.contains(STORE_FOLDER), "{outcome:?}");
    assert_eq!(on_disk(&temp_store(&sandbox)), "");
}

#[test]
fn uninstalling_says_what_is_left_and_how_to_remove_it() {
    let sandbox = Sandbox::new();
    sandbox.run("tare init -g --agent claude; tare echo a");
    let said = sandbox.run("tare init --uninstall").success();
    assert!(said.contains("1 saved output (1 KiB). To remove that, run `tare forget --all`."));
    assert!(
        said.ends_with(&format!("delete {}.\n", sandbox.path(STORE_FOLDER).display())),
        "{said}"
    );
}

#[test]
fn a_store_that_nothing_writes_to_expires_when_the_other_is_used() {
    for line in ["tare true", "tare gain"] {
        let sandbox = Sandbox::new();
        keep(&temp_store(&sandbox), 9, "old");
        keep(&temp_store(&sandbox), 5, "recent");
        sandbox.run(line).success();
        assert_eq!(on_disk(&temp_store(&sandbox)), "recent", "{line}");
    }
}

#[test]
fn the_settings_say_how_long_and_how_much_is_kept() {
    let after = |setting: &str, line: &str| {
        let sandbox = Sandbox::new();
        sandbox.write("home/.config/tare/config.toml", setting);
        for (days, command) in [(9, "nine"), (3, "three")] {
            keep(&sandbox.path(STORE_FOLDER), days, command);
        }
        sandbox.run(line).success();
        on_disk(&sandbox.path(STORE_FOLDER))
    };
    assert_eq!(after("keep_days = 30", "tare true"), "nine, three, true");
    assert_eq!(after("keep_days = 1.5", "tare true"), "true");
    let noise = "for n in 1 2 3 4; do \
        head -c 600000 /dev/urandom | base64 | tare filter --command job$n >/dev/null; done";
    assert!(after("keep_mib = 9", noise).contains("job1"));
    let left = after("keep_mib = 1", noise);
    assert!(left.contains("job4") && !left.contains("job1"), "{left}");
}
