//! The default judge.

use serde_json::{Value, json};

use crate::{FAIR, HARMFUL, Home, RAW};

#[test]
fn ranks_a_lost_error_above_lost_progress_and_names_the_line() {
    let home = Home::with_cases(&[(RAW, FAIR), (RAW, HARMFUL), (RAW, RAW), (RAW, HARMFUL)]);
    let ranking = home.json("run", "");
    let [first, second] = ranking["verdicts"].as_array().unwrap().as_slice() else {
        panic!("{ranking}")
    };
    assert_eq!(
        (&first["case"], &first["same_cases"], &ranking["cases"]),
        (&json!("case-1"), &json!(1), &json!(3))
    );
    assert_eq!(first["missed"][0], json!({"line": 2, "text": FAIR.lines().next()}));
    assert!(
        first["probability"].as_f64() > Some(0.5) && second["probability"].as_f64() < Some(0.5),
        "{ranking}"
    );
}

#[test]
fn verdicts_join_the_reports_once_as_text_and_leave_the_gate_alone() {
    let home = Home::with_cases(&[(RAW, HARMFUL)]);
    home.json("run", "");
    let ranking = home.json("run", "");
    let report: Value = serde_json::from_str(&home.read("run/report.json")).unwrap();
    assert_eq!(report, json!({"failures": [], "findings": [], "judge": ranking}));
    let page = home.read("run/report.html");
    assert_eq!(page.matches("advisory").count(), 1);
    assert!(page.contains("&lt;b&gt;total") && !page.contains("<b>total"));
}

#[test]
fn the_benchmark_needs_no_checkout_and_gives_the_figure_for_unseen_tools() {
    let figures = Home::with_cases(&[]).json("--benchmark", "");
    let bins = figures["calibration"]["bins"].as_array().unwrap();
    assert_eq!(
        figures["pairs"],
        bins.iter().map(|bin| bin["pairs"].as_u64().unwrap()).sum::<u64>()
    );
    // This figure is stored with the model, so it does not move with the recorded views.
    assert!(figures["unseen_auc"].as_f64() > Some(0.8), "{figures}");
}

#[test]
fn reads_two_sessions() {
    let opinion = Home::with_cases(&[]).json("--sessions sessions.json", "");
    assert!(opinion["lacked"].as_f64() > Some(0.5) && opinion["retried"] == 1.0, "{opinion}");
}

#[test]
fn says_what_is_wrong_with_its_input() {
    let home = Home::with_cases(&[]);
    assert!(home.error("absent", "").contains("absent is not the --out folder"));
    assert!(home.error("--sessions run/report.json", "").contains("unknown field `failures`"));
    assert!(home.error("run --model m", "").contains("--endpoint"));
}

#[test]
fn prints_one_loss_once_however_many_cases_have_it() {
    let home = Home::with_cases(&[(RAW, HARMFUL), (&RAW.replace("12", "40"), HARMFUL)]);
    let printed = String::from_utf8(home.judge("run", "").stdout).unwrap();
    assert!(
        printed.matches("cannot find value").count() == 1 && printed.contains("2 verdicts"),
        "{printed}"
    );
}
