//! Captured output, beside the view that it should get. `UPDATE_EXPECT=1` writes the views.

use expect_test::expect_file;
use tare_engine::{Settings, tools, view};

use crate::captures::{Fixture, all, is_selected};

#[test]
fn each_capture_gets_its_recorded_view() {
    for fixture in all() {
        let text = fixture.view(&Settings::default()).text;
        // `expect_file!` reads CRLF as LF.
        let text = String::from_utf8_lossy(&text).replace("\r\n", "\n");
        expect_file![fixture.path.with_extension("view")].assert_eq(&text);
    }
}

#[test]
fn no_built_in_filter_needs_the_guard() {
    let lossless = Settings { lossless: true, ..Settings::default() };
    let mut objections = Vec::new();
    for fixture in all() {
        for settings in [&Settings::default(), &lossless] {
            if let Some(objection) = fixture.view(settings).report.objection {
                objections.push(format!("{}: {objection}", fixture.path.display()));
            }
        }
    }
    assert!(objections.is_empty(), "{objections:#?}");
}

#[test]
fn each_tool_has_a_passing_and_a_failing_capture_and_shrinks_one() {
    let fixtures = all();
    let mut gaps = Vec::new();
    for tool in tools().filter(|tool| is_selected(tool.name)) {
        let own = || fixtures.iter().filter(|fixture| fixture.tool == tool.name);
        let shrinks = |fixture: &Fixture| {
            // A short capture may have too little to cut until it is repeated.
            [1, 8].into_iter().any(|times| {
                let (output, code) = (fixture.output.repeat(times), Some(fixture.exit_code));
                let view = view(&fixture.command, &output, code, "3f9a1c", &Settings::default());
                view.report.filters.iter().any(|name| name == tool.name)
            })
        };
        let needs = [
            (own().any(|fixture| fixture.exit_code == 0), "a passing capture"),
            (own().any(|fixture| fixture.exit_code != 0), "a failing capture"),
            (own().any(shrinks), "a capture that it shrinks"),
            (tools().filter(|other| other.name == tool.name).count() == 1, "a name of its own"),
            (!tool.summary.is_empty(), "a summary"),
        ];
        let unmet = needs.iter().filter(|(is_met, _)| !is_met);
        gaps.extend(unmet.map(|(_, need)| format!("{} needs {need}", tool.name)));
    }
    assert!(gaps.is_empty(), "{gaps:#?}");
}
