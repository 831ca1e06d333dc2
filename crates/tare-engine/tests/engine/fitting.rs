//! Views that pass the cap: whatever is cut, each line stays under its own headings.

use proptest::prelude::*;
use tare_engine::{Settings, estimate_tokens, view};
use tare_shell::CommandLine;

use crate::contract::seeded;
use crate::planted::lines;

pub fn fitted(command: &str, raw: &str, exit_code: i32, cap: usize) -> String {
    let settings = Settings { cap, ..Settings::default() };
    let command = CommandLine::parse(command);
    let text = view(&command, raw.as_bytes(), Some(exit_code), "3f9a1c", &settings).text;
    assert!(text.len() <= cap, "{} bytes for a cap of {cap}", text.len());
    String::from_utf8(text).unwrap()
}

/// An output made of parts. Every line of part 7 has `item7x`, and its heading has `owner7x`.
#[derive(Debug)]
struct Layout {
    command: &'static str,
    heading: &'static str,
    /// `#` is the part's number, `%` the line's, and `&` the part's count of lines.
    line: &'static str,
}

const fn layout(command: &'static str, heading: &'static str, line: &'static str) -> Layout {
    Layout { command, heading, line }
}

#[rustfmt::skip]
static LAYOUTS: &[Layout] = &[
    layout("git diff", "diff --git a/owner#x.rs b/owner#x.rs\n--- a/owner#x.rs\n+++ b/owner#x.rs\n@@ -0,0 +1,& @@\n", "+let item#x = %;\n"),
    layout("./patch.sh", "--- owner#x.old\n+++ owner#x.c\n@@ -1,& +0,0 @@\n", "-- item#x is % long\n"),
    layout("git log -p", "commit 1234abc#def1234abc0def1234abc0def1234abc\nAuthor: A <a@example.com>\nDate:   Mon Mar 2 10:00:00 2026 +0000\n\n    Add owner#x\n\ndiff --git a/a b/a\n@@ -0,0 +1,& @@\n", "+item#x %\n"),
    layout("docker compose logs", "", "owner#x-1  | item#x served request %\n"),
    layout("gh run view 1 --log", "", "owner#x\tTest\t2026-03-02T10:00:00.0000000Z item#x ran check %\n"),
    layout("grep -rn item .", "", "src/owner#x.rs:%:    let item#x = 1;\n"),
    layout("mypy .", "", "src/owner#x.py:%: error: Name \"item#x_%\" is not defined  [name-defined]\n"),
    layout("psql -f report.sql", "  id | owner#x\n-----+--------\n", "   1 | item#x %\n"),
    layout("ls -lR", "\nowner#x:\ntotal 8\n", "-rw-r--r-- 1 dev dev % Jan  6 09:00 item#x.%\n"),
    layout("./report.sh", "==> owner#x <==\n", "item#x is % units\n"),
    layout("./report.sh", "--- owner#x ---\n", "item#x is % units\n"),
    layout("./report.sh", "[owner#x]\n", "item#x = %\n"),
    layout("./report.sh", "owner#x:\n", "- item#x: %\n"),
    layout("./report.sh", "owner#x\n-------\n", "% item#x\n"),
    layout("./report.sh", "\nhost owner#x\n", "item#x is % units\n"),
    layout("./report.sh", "host owner#x\n", "item#x is % units\n"),
    layout("./report.sh", "├── owner#x\n", "│   ├── item#x %\n"),
    layout("./report.sh", "host owner#x\n", "%c0ffee%  item#x\n"),
    layout("./report.sh", "all\n  host owner#x\n", "    item#x is % units\n"),
];

fn output(layout: &Layout, sizes: &[usize]) -> String {
    let mut raw = String::new();
    for (part, &size) in sizes.iter().enumerate() {
        let fill =
            |text: &str| text.replace('#', &part.to_string()).replace('&', &size.to_string());
        raw += &fill(layout.heading);
        let line = fill(layout.line);
        raw.extend((1..=size).map(|number| line.replace('%', &number.to_string())));
    }
    raw
}

/// Panics at an item whose nearest heading is another's, and returns how many parts have items.
fn parts_under_their_owners(view: &str) -> usize {
    let mut owner = "";
    let mut parts = std::collections::BTreeSet::new();
    for word in view.split(|c: char| !c.is_ascii_alphanumeric()) {
        let number = |start| word.strip_prefix(start)?.strip_suffix('x');
        owner = number("owner").unwrap_or(owner);
        if let Some(part) = number("item") {
            assert_eq!(part, owner, "an item is under another's heading in:\n{view}");
            parts.insert(part);
        }
    }
    parts.len()
}

proptest! {
    #![proptest_config(seeded(4))]

    #[test]
    fn every_line_stays_under_its_own_heading(
        sizes in prop::collection::vec(40..300_usize, 4..9),
        cap in 1500..4000_usize,
        exit_code in 0..2,
    ) {
        for layout in LAYOUTS {
            let view = fitted(layout.command, &output(layout, &sizes), exit_code, cap);
            prop_assert!(parts_under_their_owners(&view) > 1, "{layout:?}\n{view}");
        }
    }
}

#[test]
fn owners_outlast_pieces_and_the_thinning_of_what_is_held() {
    for layout in [&LAYOUTS[0], &LAYOUTS[3], &LAYOUTS[7]] {
        let view = fitted(layout.command, &output(layout, &[9000, 9000, 60_000]), 0, 4000);
        assert!(parts_under_their_owners(&view) > 1, "{layout:?}");
    }
}

#[test]
fn a_long_diff_names_every_file() {
    let view = fitted("git diff", &output(&LAYOUTS[0], &[200; 12]), 0, 6000);
    assert!((0..12).all(|part| view.contains(&format!("diff owner{part}x.rs\n"))), "{view}");
}

#[test]
fn rows_of_json_keep_their_header_and_the_keys_around_it() {
    let list = |part: usize| {
        let row = |n| format!("{{\n \"owner{part}x\": \"item{part}x {n}\",\n \"id\": {n}\n}}");
        (0..400).map(row).collect::<Vec<_>>().join(",\n")
    };
    let region = |part| {
        format!("{{\n\"live\": [\n{}\n],\n\"gone\": [\n{}\n]\n}}", list(part), list(part + 1))
    };
    let raw = format!("{{\n\"east\": {},\n\"west\": {}\n}}\n", region(0), region(2));
    let view = fitted("curl localhost", &raw, 0, 3000);
    assert_eq!(parts_under_their_owners(&view), 2);
    let above_last_rows = view.split_once("item3x").unwrap().0;
    let keys =
        ["\"west\":{", "\"gone\":[rows of {\"owner3x\""].map(|key| above_last_rows.rfind(key));
    assert!(keys[0].is_some() && keys[0] < keys[1], "{view}");
}

#[test]
fn the_notes_count_every_line_that_is_cut() {
    let raw = lines("early", 20_000) + "error: in the middle\n" + &lines("late", 20_000);
    let view = fitted("./job.sh", &raw, 1, 30_000);
    let mut rest = raw.lines();
    for line in view.lines() {
        match line.strip_prefix("[tare: cut ") {
            Some(note) => {
                assert!(
                    rest.nth(note.split_once(' ').unwrap().0.parse::<usize>().unwrap() - 1)
                        .is_some()
                );
            }
            None => assert_eq!(Some(line), rest.next()),
        }
    }
    assert_eq!(rest.next(), None);
    assert!(view.contains("\nerror: in the middle\n") && view.contains("tare recall 3f9a1c"));
}

fn distinct_errors(count: usize) -> String {
    let error = |(n, line)| format!("{}error: no account {n} in ledger.rs:{n}\n", lines(line, 20));
    std::iter::repeat_n("step", count).enumerate().map(error).collect()
}

#[test]
fn distinct_errors_come_before_everything_else() {
    let view = fitted("./job.sh", &distinct_errors(100), 1, 10_000);
    assert_eq!(view.matches("error: no account").count(), 100);
    assert!(!view.contains("left out"));
}

#[test]
fn errors_that_cannot_fit_are_counted_and_a_rare_one_is_still_shown() {
    let many = distinct_errors(1500);
    let (before, after) = many.split_at(many.find("error: no account 700 ").unwrap());
    let view = fitted("./job.sh", &format!("{before}fatal: the disk is full\n{after}"), 1, 5000);
    let left_out = 1500 - view.matches("error: no account").count();
    assert!(view.contains(&format!("; {left_out} distinct errors are left out")), "{view}");
    assert!(view.contains("fatal: the disk is full"));
}

#[test]
fn one_error_many_times_is_shown_once_with_a_count() {
    let again = (lines("step", 30) + "error: the pool is empty\n").repeat(200);
    let view = fitted("./job.sh", &(again + &lines("late", 500)), 1, 3000);
    let hidden = 200 - view.matches("error: the pool is empty").count();
    assert!(
        hidden > 195 && view.contains(&format!("empty\n[tare: and {hidden} more like")),
        "{view}"
    );
}

#[test]
fn a_compiler_s_rare_error_outranks_its_warnings_and_its_common_error() {
    let file = |n: usize| {
        let rare =
            if n == 150 { "src/f150.c:9:1: error: expected ';' before '}' token\n" } else { "" };
        format!(
            "src/f{n}.c:3:5: warning: unused variable 'v{n}' [-Wunused-variable]\n\
             src/f{n}.c:7:2: error: 'limit{n}' undeclared (first use in this function)\n{rare}"
        )
    };
    let view = fitted("gcc -c src/*.c", &(0..300).map(file).collect::<String>(), 1, 4000);
    let above = view.split_once("9:1: error: expected ';'").expect(&view).0;
    assert_eq!(above.rfind("src/f"), above.rfind("src/f150.c"));
    assert!(view.contains("distinct errors are left out"));
}

#[test]
fn a_view_held_to_a_preview_costs_less_than_that_preview() {
    let raw: String =
        (0..3000).map(|n| format!("src/billing/invoices.rs:{n}:        a{n}(1,2);\n")).collect();
    let view = fitted("grep -rn a src", &raw, 0, 2000);
    assert!(estimate_tokens(view.as_bytes()) < estimate_tokens(&raw.as_bytes()[..2000]));
    assert!(view.contains("a0(") && view.contains("a2999("), "{view}");
}
