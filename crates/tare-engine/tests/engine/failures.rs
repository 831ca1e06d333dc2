//! Many failures with few causes, from each test runner.

use tare_engine::{Engine, Settings};
use tare_shell::CommandLine;

use crate::fitting::fitted;

/// A runner's output. In `report`, `NAME` is the test, `LINE` its line and `ERROR` the message.
struct Runner {
    command: &'static str,
    start: &'static str,
    report: &'static str,
    end: &'static str,
}

const fn runner(
    command: &'static str,
    start: &'static str,
    report: &'static str,
    end: &'static str,
) -> Runner {
    Runner { command, start, report, end }
}

#[rustfmt::skip]
static RUNNERS: &[Runner] = &[
    runner("pytest", "=================================== FAILURES ===================================\n",
        "_________________________________ NAME _________________________________\ntests/test_cart.py:LINE: in NAME\n    total(LINE)\nshop/cart.py:7: in total\n    return price(item)\nE   ValueError: ERROR\n",
        "============================== 60 failed in 1.15s ==============================\n"),
    runner("jest", "FAIL src/cart.test.js\n",
        "  ● cart › NAME\n\n    TypeError: ERROR\n\n    >  7 |   return amount - coupon.value;\n         |                          ^\n\n      at total (lib/cart.js:7:26)\n      at Object.total (src/cart.test.js:LINE:12)\n\n",
        "Test Suites: 1 failed, 1 total\nTests:       60 failed, 60 total\n"),
    runner("python -m unittest", "",
        "======================================================================\nERROR: NAME (tests.Cart.NAME)\nChecks case LINE.\n----------------------------------------------------------------------\nTraceback (most recent call last):\n  File \"tests/test_cart.py\", line LINE, in NAME\n    total(LINE)\n  File \"shop/cart.py\", line 7, in total\n    return price(item)\nValueError: ERROR\n\n",
        "----------------------------------------------------------------------\nRan 60 tests in 0.1s\n\nFAILED (errors=60)\n"),
    runner("vitest run", "⎯⎯⎯⎯⎯⎯⎯ Failed Tests 60 ⎯⎯⎯⎯⎯⎯⎯\n\n",
        " FAIL  src/cart.test.js > cart > NAME\nTypeError: ERROR\n ❯ total lib/cart.js:7:26\n      7|   return amount - coupon.value;\n       |                          ^\n ❯ src/cart.test.js:LINE:20\n\n⎯⎯⎯⎯⎯⎯⎯⎯⎯⎯⎯⎯[LINE/60]⎯\n\n",
        " Test Files  1 failed (1)\n      Tests  60 failed (60)\n"),
    runner("mocha", "  0 passing (9ms)\n  60 failing\n\n",
        "  LINE) cart\n       NAME:\n     TypeError: ERROR\n      at total (lib/cart.js:7:26)\n      at Context.<anonymous> (test/cart.js:LINE:28)\n\n", ""),
    runner("playwright test", "Running 60 tests using 1 worker\n\n",
        "  LINE) e2e/cart.spec.js:LINE:3 › NAME ───────\n\n    TypeError: ERROR\n\n        at total (/app/lib/cart.js:7:26)\n        at /app/e2e/cart.spec.js:LINE:12\n\n    Error Context: test-results/NAME/error-context.md\n\n",
        "  60 failed\n"),
    runner("bun test", "src/cart.test.ts:\n",
        "7 |   return amount - coupon.value;\n                      ^\nTypeError: ERROR\n      at total (/app/lib/cart.js:7:19)\n      at <anonymous> (/app/src/cart.test.ts:LINE:12)\n(fail) cart > NAME [0.20ms]\n",
        "\n 0 pass\n 60 fail\n"),
    runner("deno test", " ERRORS \n\n",
        "NAME => ./cart_test.ts:LINE:6\nerror: TypeError: ERROR\n    at total (file:///app/lib/cart.ts:7:26)\n    at file:///app/cart_test.ts:LINE:10\n\n",
        "FAILED | 0 passed | 60 failed (19ms)\n"),
    runner("node --test", "TAP version 13\n",
        "# Subtest: NAME\nnot ok LINE - NAME\n  ---\n  duration_ms: 0.LINE\n  location: '/app/cart.test.js:LINE:3'\n  error: 'ERROR'\n  stack: |-\n    total (/app/lib/cart.js:7:26)\n    TestContext.<anonymous> (/app/cart.test.js:LINE:28)\n  ...\n",
        "1..60\n# fail 60\n"),
    runner("node --test", "ℹ duration_ms 95.6\n\n✖ failing tests:\n\n",
        "test at cart.test.js:LINE:3\n✖ NAME (0.LINEms)\n  TypeError: ERROR\n      at total (/app/lib/cart.js:7:26)\n      at TestContext.<anonymous> (/app/cart.test.js:LINE:28)\n\n", ""),
    runner("cargo test", "failures:\n\n",
        "---- tests::NAME stdout ----\ninput LINE\n\nthread 'tests::NAME' (LINE) panicked at src/cart.rs:7:35:\nERROR\n\n",
        "test result: FAILED. 0 passed; 60 failed; 0 ignored; 0 measured; 0 filtered out; finished in 0.01s\n"),
    runner("cargo nextest run", "",
        "        FAIL [   0.016s] (LINE/60) shop tests::NAME\n  stderr ───\n\n    thread 'tests::NAME' (LINE) panicked at src/cart.rs:7:35:\n    ERROR\n\n",
        "     Summary [   0.117s] 60 tests run: 0 passed, 60 failed\n"),
    runner("dart test", "00:00 +0: loading test/cart_test.dart\n",
        "00:00 +0 -LINE: cart NAME [E]\n  Bad state: ERROR\n  package:shop/cart.dart 7:5  total\n  test/cart_test.dart LINE:5  main.<fn>\n\n",
        "00:01 +0 -60: Some tests failed.\n"),
    runner("go test ./...", "", "--- FAIL: NAME (0.00s)\n    cart_test.go:7: ERROR\n", "FAIL\nFAIL\tshop/cart\t0.012s\n"),
    runner("go test -v", "", "=== RUN   NAME\n    cart_test.go:7: ERROR\n--- FAIL: NAME (0.00s)\n", "FAIL\nFAIL\tshop/cart\t0.012s\n"),
    runner("mvn test", "",
        "[ERROR] shop.CartTest.NAME -- Time elapsed: 0.0LINE s <<< ERROR!\njava.lang.IllegalStateException: ERROR\n\tat shop.Cart.total(Cart.java:7)\n\tat shop.CartTest.NAME(CartTest.java:LINE)\n\n",
        "[ERROR] Tests run: 60, Failures: 0, Errors: 60, Skipped: 0\n"),
    runner("gradle test", "> Task :test\n\n",
        "CartTest > NAME FAILED\n    java.lang.IllegalStateException: ERROR\n        at shop.Cart.total(Cart.java:7)\n        at shop.CartTest.NAME(CartTest.java:LINE)\n\n",
        "60 tests completed, 60 failed\n"),
    runner("rspec", "Failures:\n\n",
        "  LINE) Cart NAME\n     Failure/Error: price(item)\n\n     ArgumentError:\n       ERROR\n     # ./lib/cart.rb:7:in `total'\n     # ./spec/cart_spec.rb:LINE:in `block (2 levels) in <top (required)>'\n\n",
        "60 examples, 60 failures\n"),
    runner("ruby test/cart_test.rb", "# Running:\n\n",
        "  LINE) Error:\nCartTest#NAME:\nArgumentError: ERROR\n    lib/cart.rb:7:in `total'\n    test/cart_test.rb:LINE:in `NAME'\n\n",
        "60 runs, 0 assertions, 0 failures, 60 errors, 0 skips\n"),
    runner("phpunit", "There were 60 errors:\n\n",
        "LINE) CartTest::NAME\nValueError: ERROR\n\n/app/src/Cart.php:7\n/app/tests/CartTest.php:LINE\n\n",
        "ERRORS!\nTests: 60, Assertions: 0, Errors: 60.\n"),
    runner("mix test", "",
        "  LINE) test NAME (CartTest)\n     test/cart_test.exs:LINE\n     ** (ArgumentError) ERROR\n     code: Cart.total(LINE)\n     stacktrace:\n       (shop 0.1.0) lib/cart.ex:7: Cart.total/1\n       test/cart_test.exs:LINE: (test)\n\n",
        "60 tests, 60 failures\n"),
    runner("dotnet test", "",
        "  Failed Shop.CartTests.NAME [LINE ms]\n  Error Message:\n   System.FormatException : ERROR\n  Stack Trace:\n     at Shop.Cart.Total() in /app/Cart.cs:line 7\n   at Shop.CartTests.NAME() in /app/CartTests.cs:line LINE\n\n",
        "Failed!  - Failed:    60, Passed:     0, Skipped:     0, Total:    60\n"),
    runner("ctest --output-on-failure", "",
        "      Start LINE: NAME\nLINE/60 Test #LINE: NAME ................***Failed    0.02 sec\ncart.c:7: ERROR\n\n",
        "0% tests passed, 60 tests failed out of 60\n"),
];

const COMMON: &str = "the item has no price in any list";
const RARE: &str = "the coupon is for another shop";

impl Runner {
    /// Every failure has the common error, but for the middle one.
    fn reports(&self, count: usize) -> Vec<String> {
        let report = |n: usize| {
            let error = if n == count / 2 { RARE } else { COMMON };
            let (name, line) = (format!("case_{n}_adds"), (100 + n).to_string());
            let named = self.report.replace("NAME", &name).replace("LINE", &line);
            // Some runners have the word in their titles, always before a colon or a bracket.
            named
                .replace("ERROR\n", &format!("{error}\n"))
                .replace("'ERROR'", &format!("'{error}'"))
        };
        (0..count).map(report).collect()
    }

    fn output(&self, count: usize) -> String {
        [self.start, &self.reports(count).concat(), self.end].concat()
    }
}

#[test]
fn each_cause_is_shown_once_with_its_count_and_every_name() {
    for runner in RUNNERS {
        let view = fitted(runner.command, &runner.output(60), 1, 10_000);
        let counts = [COMMON, RARE, "cut 58 more failures"].map(|text| view.matches(text).count());
        assert_eq!(counts, [1; 3], "{}:\n{view}", runner.command);
        assert!((0..60).all(|n| view.contains(&format!("case_{n}_adds"))), "{view}");
        assert!(view.contains("tare recall 3f9a1c"), "{view}");
    }
}

#[test]
fn names_give_way_to_causes_when_the_cap_is_near() {
    for runner in RUNNERS {
        let view = fitted(runner.command, &runner.output(300), 1, 2500);
        for fact in [COMMON, RARE, "case_150_adds", "cut 298 more failures", "case_1_adds"] {
            assert!(view.contains(fact), "{} lacks {fact}:\n{view}", runner.command);
        }
    }
}

#[test]
fn one_count_spans_the_pieces_of_a_ci_log() {
    let stamp = |line| format!("2026-03-02T10:00:00.0000000Z {line}\n");
    let log: String = RUNNERS[0].output(3000).lines().map(stamp).collect();
    let view = fitted("./fetch-log.sh", &log, 0, 10_000);
    assert_eq!([COMMON, RARE].map(|error| view.matches(error).count()), [1, 1], "{view}");
    assert!(view.contains("cut 2998 more failures"), "{view}");
}

#[test]
fn one_error_from_two_places_is_two_causes() {
    let raw = RUNNERS[1].output(60).replacen("lib/cart.js:7:", "lib/tax.js:31:", 9);
    let view = fitted("jest", &raw, 1, 10_000);
    let facts = ["lib/tax.js:31:", "cut 8 more failures", "lib/cart.js:7:", "cut 49 more failures"];
    let places = facts.map(|fact| view.find(fact).expect(&view));
    assert!(places.is_sorted(), "{view}");
}

#[test]
fn errors_that_one_line_wraps_keep_their_own_origins() {
    let chained = |(n, report): (usize, &String)| {
        let cause = format!(
            "Traceback (most recent call last):\n  File \"shop/tax.py\", line {}, in rate\nKeyError: 'id'\n\n\
             The above exception was the direct cause of the following exception:\n\nTraceback",
            50 + n % 2
        );
        report.replace("Traceback", &cause)
    };
    let raw: String = RUNNERS[2].reports(20).iter().enumerate().map(chained).collect();
    let view = fitted(RUNNERS[2].command, &(raw + RUNNERS[2].end), 1, 10_000);
    for fact in ["cut 9 more failures", "cut 8 more failures", "103 case_3_adds"] {
        assert!(view.contains(fact), "{fact}: {view}");
    }
}

#[test]
fn one_error_under_each_of_three_headings_is_shown_under_each() {
    let rows = |word| (0..1500).map(|n| format!("  {word} {n} done\n")).collect::<String>();
    let part =
        |it| format!("Deploying {it}:\n{}  error: disk full\n{}", rows("thing"), rows("row"));
    let view = fitted("./deploy.sh", &["api", "web", "db"].map(part).concat(), 1, 10_000);
    assert_eq!(view.matches("error: disk full").count(), 3, "{view}");
}

#[test]
fn a_second_run_s_failures_are_named_in_that_run() {
    let run = RUNNERS[0].output(20);
    let view = fitted("./twice.sh", &format!("{run}{}", run.replace("case_", "again_")), 1, 10_000);
    let (first, second) = view.split_once("60 failed in").unwrap();
    assert!(!first.contains("again_") && second.contains("again_19_adds"), "{view}");
    assert!(second.contains(&format!("19 failures with the earlier `E   ValueError: {COMMON}`")));
}

#[test]
fn a_summary_lists_only_the_failures_that_no_note_names() {
    let summary: String =
        (0..60).map(|n| format!("FAILED tests/test_cart.py::case_{n}_adds\n")).collect();
    let title =
        "=========================== short test summary info ============================\n";
    let raw =
        RUNNERS[0].output(60).replace(RUNNERS[0].end, &[title, &summary, RUNNERS[0].end].concat());
    let view = fitted("pytest", &raw, 1, 10_000);
    let listed: Vec<_> =
        view.lines().filter_map(|line| line.strip_prefix("FAILED tests/test_cart.py::")).collect();
    assert_eq!(listed, ["case_0_adds", "case_30_adds"]);
}

#[test]
fn a_slow_run_shows_each_cause_once_and_stays_within_the_cap_for_a_failure() {
    let (jest, reports) = (&RUNNERS[1], RUNNERS[1].reports(400));
    let mut engine = Engine::new(&CommandLine::parse("jest"), "3f9a1c", &Settings::default());
    engine.expect_failure_cap(10_000);
    let mut view = Vec::new();
    for file in reports.chunks(10) {
        engine.feed([jest.start, &file.concat()].concat().as_bytes());
        view.extend(engine.release());
    }
    let again = ["Summary of all failing tests\n", &jest.output(400)].concat();
    engine.feed(again.as_bytes());
    engine.lower_cap(10_000);
    view.extend(engine.finish(Some(1)).text);
    let view = String::from_utf8(view).unwrap();
    let in_full =
        [COMMON, RARE].map(|error| view.matches(&format!("    TypeError: {error}\n")).count());
    assert_eq!(in_full, [1, 1], "{view}");
    assert!(view.len() <= 10_000 && view.ends_with(jest.end), "{} bytes:\n{view}", view.len());
}

#[test]
fn lossless_folds_nothing() {
    let settings = Settings { lossless: true, ..Settings::default() };
    let raw = RUNNERS[1].output(60);
    let view =
        tare_engine::view(&CommandLine::parse("jest"), raw.as_bytes(), Some(1), "1", &settings);
    assert_eq!(String::from_utf8(view.text).unwrap().matches(COMMON).count(), 59);
}
