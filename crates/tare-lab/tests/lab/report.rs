//! What the report says of a fault that comes and goes, of a part of a run, and of idle stages.

use std::fs;

use crate::desk::{Desk, oracles, tare};

/// A copy of tare that hides the exit status in the tries that match the shell pattern `tries`.
fn fickle(desk: &Desk, tries: &str) -> &'static str {
    fs::write(desk.path("tries"), "0\n").unwrap();
    desk.plant(&format!(
        r#"[ "$1" = ./build.sh ] || exec "$tare" "$@"
read -r try < '{0}'; try=$((try + 1)); echo $try > '{0}'
case $try in {tries}) "$tare" "$@"; exit 0;; esac; exec "$tare" "$@""#,
        desk.path("tries").display()
    ))
}

#[test]
fn a_fault_is_fixed_only_when_no_try_shows_it() {
    for (tries, state) in [("2|3", "unchanged"), ("3", "intermittent"), ("none", "fixed")] {
        let (desk, only) = (Desk::new(), ["--only=added/mine/wrapper"]);
        let (_, report) = desk.run(fickle(&desk, "1|3"), &only);
        assert_eq!(report["findings"][0]["detail"], "exit 2 became exit 0 (in 2 of 3 tries)");
        let (_, report) = desk.run(fickle(&desk, tries), &only);
        assert_eq!(oracles(&report["comparison"][state]), ["exit-code"], "{tries}");
    }
}

#[test]
fn a_part_of_a_run_says_so_and_keeps_the_findings_that_it_did_not_try() {
    let desk = Desk::new();
    let (copy, wrapper) = (fickle(&desk, "*"), ["--only=added/mine/wrapper"]);
    desk.run(copy, &wrapper);
    let output = desk.lab(&["run", "--binary", copy, "--out=out", "--only=added/mine/filter"]);
    let said = String::from_utf8(output.stdout).unwrap();
    assert!(output.status.success() && !said.contains("Passed"), "{said}");
    assert!(said.contains("Only 1 of ") && said.contains("not tried again: 1"), "{said}");
    let page = fs::read_to_string(desk.path("out/report.html")).unwrap();
    assert!(page.contains("exit 2 became exit 0") && !page.contains(">passed<"));

    let (_, report) = desk.run(tare().to_str().unwrap(), &wrapper);
    assert_eq!(oracles(&report["comparison"]["fixed"]), ["exit-code"]);
}

#[test]
fn every_link_of_the_page_leads_somewhere() {
    let desk = Desk::new();
    for _ in 0..2 {
        desk.run(fickle(&desk, "*"), &["--only=added/mine/wrapper"]);
    }
    let page = fs::read_to_string(desk.path("out/report.html")).unwrap();
    let links = Vec::from_iter(page.split("href=\"#").skip(1).flat_map(|it| it.split('"').next()));
    assert!(links.contains(&"exit-code") && links.iter().any(|it| it.starts_with("exit-code-")));
    for link in links {
        assert_eq!(page.matches(&format!("id=\"{link}\"")).count(), 1, "{link}");
    }
}

#[test]
fn a_plugin_that_only_crashes_is_credited_with_no_saving() {
    let only = ["--only=project/files/filter+faulty-plugins"];
    let (_, report) = Desk::new().run(tare().to_str().unwrap(), &only);
    assert_eq!(report["coverage"]["declared"]["stages"]["crashes"], 1);
    let savings = report["savings"].as_object().unwrap();
    let idle = ["crashes", "hangs", "floods", "babbles", "guard"];
    assert!(savings.len() == 1 && !idle.iter().any(|it| savings.contains_key(*it)), "{savings:?}");
}
