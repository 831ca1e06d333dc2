//! Long CI logs, made of a captured failure among routine steps, held to 10,000 bytes.

use std::fmt::Write;

use crate::captures;
use crate::fitting::fitted;
use crate::planted::lines;

const CAP: usize = 10_000;

/// How a CI service frames a log. `{}` is a step's command.
struct Service {
    has_timestamps: bool,
    step: &'static str,
    failure: &'static str,
}

const SERVICES: [Service; 3] = [
    Service {
        has_timestamps: true,
        step: "##[group]Run {}\n{}\nshell: /usr/bin/bash -e\n##[endgroup]\n",
        failure: "##[error]Process completed with exit code 1.\n",
    },
    Service { has_timestamps: false, step: "$ {}\n", failure: "ERROR: Job failed: exit code 1\n" },
    Service {
        has_timestamps: false,
        step: "$ {}\n",
        failure: "The command \"./check\" exited with 1.\n",
    },
];

/// Routine output, with the errors and warnings that a healthy job prints too.
fn routine(count: usize) -> String {
    let line = |n: usize| match n % 40 {
        7 => format!("2026-03-02 10:00:01 ERROR worker {n}: retrying after a timeout\n"),
        19 => format!("warning: package part{n} is deprecated\n"),
        31 => format!("checking for feature_{n}... not found\n"),
        _ => format!("unpacked component {n} from the mirror into the tool cache\n"),
    };
    (0..count).map(line).collect()
}

/// The failure has `gap` routine lines after it in its own step, and a long clean-up after that.
fn log(service: &Service, failure: &str, before: usize, gap: usize) -> String {
    let step = |command| service.step.replace("{}", command);
    let parts =
        [step("./prepare"), routine(before), step("./check"), failure.to_owned(), routine(gap)];
    let text = parts.concat() + service.failure + &step("./dump-logs") + &routine(300);
    if !service.has_timestamps {
        return text;
    }
    text.lines().enumerate().fold(String::new(), |mut log, (n, line)| {
        let (minute, second) = (n / 3000 % 60, n / 50 % 60);
        writeln!(log, "2026-03-02T10:{minute:02}:{second:02}.0000000Z {line}").unwrap();
        log
    })
}

fn words(line: &str) -> impl Iterator<Item = &str> {
    line.split(|c: char| !c.is_ascii_alphanumeric()).filter(|word| word.len() > 2)
}

/// The error lines that the capture's own view shows. A long log must not lose them.
fn naming_lines(view: &str) -> impl Iterator<Item = &str> {
    let marks = ["rror:", "error[", "error TS", "Exception:", "panic", "FAIL", "not ok ", "E   "];
    view.lines().filter(move |line| marks.iter().any(|mark| line.contains(mark)))
}

#[test]
fn the_lines_that_name_a_captured_failure_are_kept_wherever_it_stands() {
    let (mut named, mut lost) = (0, Vec::new());
    let failed =
        captures::all().into_iter().filter(|it| it.exit_code != 0 && it.output.len() < 8000);
    for (n, fixture) in failed.enumerate() {
        let Ok(failure) = String::from_utf8(fixture.output) else { continue };
        let failure = failure + "\n";
        let alone = fitted("./check", &failure, 1, CAP);
        let log = log(&SERVICES[n % 3], &failure, 200, [0, 250][n / 3 % 2]);
        let view = fitted("./fetch-log.sh", &log, 0, CAP);
        for line in naming_lines(&alone) {
            named += 1;
            if !words(line).all(|word| view.contains(word)) {
                lost.push(format!("{}: {line}", fixture.path.display()));
            }
        }
    }
    assert!(named > 100 && lost.len() * 50 <= named, "{} of {named}: {lost:#?}", lost.len());
}

#[test]
fn a_failure_with_no_word_of_trouble_is_kept_by_its_place_before_the_exit() {
    for service in &SERVICES {
        let failure = "these files need formatting\nsrc/cart.rs\nsrc/tax.rs\n";
        let view = fitted("./fetch-log.sh", &log(service, failure, 20_000, 0), 0, CAP);
        assert!(view.contains(&format!("{failure}{}", service.failure)), "{view}");
    }
}

#[test]
fn an_error_far_into_a_step_keeps_that_step_s_heading() {
    let failure = routine(12_000) + "KeyError: 'price'\n";
    let view = fitted("./fetch-log.sh", &log(&SERVICES[0], &failure, 3000, 3000), 0, CAP);
    let above = view.split_once("KeyError: 'price'").expect(&view).0;
    assert_eq!(above.rfind("Run "), above.rfind("Run ./check"), "{view}");
}

#[test]
fn errors_that_are_logged_around_the_failed_step_leave_room_for_its_end() {
    let name = |n: usize| lines("part", n + 1).lines().last().unwrap().to_owned();
    let logged: String = (0..200).map(|n| format!("10:00:01 ERROR {}\n", name(n))).collect();
    let stops: String =
        (0..6).map(|n| format!("{}db-{n} exited with code 137\n", routine(60))).collect();
    let failure = lines("unformatted", 30);
    let log = log(&SERVICES[1], &(logged + &failure), 3000, 0) + &stops;
    assert!(fitted("./fetch-log.sh", &log, 0, CAP).contains(&failure));
}

#[test]
fn the_failed_step_s_errors_come_before_those_of_steps_that_passed() {
    let errors = |kind: &str, count| {
        lines(&format!("error: {kind}"), count).replace('\n', "\nsaid the check\n")
    };
    let failure = errors("fresh", 60) + &routine(200);
    let log = log(&SERVICES[0], &failure, 10, 0);
    let stamp = |line| format!("2026-03-02T10:00:00.0000000Z {line}\n");
    let tolerated = format!("##[group]Run ./lint\n{}", lines("a.c:1:1: error: old", 300));
    let view = fitted(
        "./fetch-log.sh",
        &(tolerated.lines().map(stamp).collect::<String>() + &log),
        0,
        CAP,
    );
    assert_eq!(view.matches("error: fresh").count(), 60, "{view}");
}
