//! Long listings, whose usual mode, owner and date are said once.

use proptest::prelude::*;
use proptest::sample::select;

use super::{for_all, name, reshaped, take_word};

const MODES: &[&str] = &["-rw-r--r--", "-rw-r--r--", "-rwxr-xr-x", "-rw-------@"];
const OWNERS: &[&str] = &["dev dev", "dev dev", "root staff", "1000 1000"];
const DAYS: &[&str] = &["Jan 6", "Jan 6", "Jan 6", "Jan 6", "Dec 25"];
const TIMES: &[&str] = &["09:00", "09:00", "17:45", "2023"];

#[derive(Debug, Default, Clone, PartialEq)]
struct File {
    mode: String,
    links: u8,
    owner: String,
    size: u32,
    day: String,
    time: String,
    name: String,
}

fn file() -> impl Strategy<Value = File> {
    let one_of = |values: &'static [&str]| select(values).prop_map(str::to_owned);
    let links = select(&[1, 1, 1, 2][..]);
    let name = name().prop_filter("visible", |name| !name.trim().is_empty());
    (one_of(MODES), links, one_of(OWNERS), 0..99_999_u32, one_of(DAYS), one_of(TIMES), name)
        .prop_map(|(mode, links, owner, size, day, time, name)| File {
            mode,
            links,
            owner,
            size,
            day,
            time,
            name,
        })
}

/// Sets the fields that `words` give, each known by its form.
fn read_fields(mut file: File, words: &str) -> File {
    let mut words: &[&str] = &words.split_whitespace().collect::<Vec<_>>();
    loop {
        words = match words {
            [] => return file,
            [mode, rest @ ..] if mode.starts_with('-') => {
                file.mode = (*mode).into();
                rest
            }
            [links, "links", rest @ ..] => {
                file.links = links.parse().unwrap();
                rest
            }
            [month @ ("Jan" | "Dec"), day, time, rest @ ..] => {
                (file.day, file.time) = (format!("{month} {day}"), (*time).into());
                rest
            }
            [time] => return File { time: (*time).into(), ..file },
            [user, group, rest @ ..] => {
                file.owner = format!("{user} {group}");
                rest
            }
        };
    }
}

#[test]
fn each_file_keeps_every_field() {
    for_all(prop::collection::vec(file(), 4..12), |mut files| {
        // Only a name that starts in the usual column shows where that column is.
        files[0].name = "README.md".to_owned();
        let row = |File { mode, links, owner, size, day, time, name }: &File| {
            format!("{mode:<11} {links} {owner:<10} {size:>5} {day:<6} {time:>5} {name}\n")
        };
        let raw = format!("total 48\n{}", files.iter().map(row).collect::<String>());
        let Some(view) = reshaped("ls -l", &raw) else { return false };
        let (legend, rows) = view.split_once('\n').unwrap();
        let usual =
            read_fields(File { links: 1, ..File::default() }, legend.split_once(": ").unwrap().1);
        let read = |row: &str| {
            let (size, mut rest) = row.split_once(' ').unwrap();
            let name = take_word(&mut rest, " ");
            read_fields(File { name, size: size.parse().unwrap(), ..usual.clone() }, rest)
        };
        assert_eq!(rows.lines().map(read).collect::<Vec<_>>(), files, "\n{view}");
        true
    });
}
