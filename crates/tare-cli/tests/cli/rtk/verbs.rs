//! rtk's own verbs.

use expect_test::expect;

use super::{answer, install_echoes, linked};
use crate::support::{handle_in, install_flood, totals};

const CARGO_TEST: &str = include_str!("../../../../../fixtures/cargo-test/suite.txt");

#[test]
fn under_the_name_tare_a_verb_is_the_program_of_that_name() {
    let sandbox = linked();
    install_echoes(&sandbox, &["json", "log", "read"]);
    assert_eq!(
        sandbox.run("tare json a; tare log; tare read b").success(),
        "json a\nlog \nread b\n"
    );
    assert_eq!(answer(&sandbox, "tare test -f absent").0, 1);
    assert_eq!(sandbox.run("KEY=1 tare env | grep KEY").success(), "KEY=1\n");
}

#[test]
fn err_and_summary_keep_the_status_the_errors_and_a_way_back() {
    let sandbox = linked();
    install_flood(&sandbox);
    let line = "flood a 40; echo 'warning: low'; echo '  on disk'; flood b 40; exit 7";
    for (verb, shows_start) in [("err", false), ("summary", true)] {
        let (status, view) = answer(&sandbox, &format!("rtk {verb} \"{line}\""));
        assert_eq!((status, view.contains("on plot 0\na ")), (7, shows_start), "{view}");
        assert!(
            view.contains("warning: low\n  on disk\n") && view.ends_with("plot 39\n"),
            "{view}"
        );
        assert!(!view.contains("plot 20"), "{view}");
        let original = sandbox.run(&format!("tare recall {}", handle_in(&view))).success();
        assert_eq!(original, sandbox.run(line).stdout);
    }
}

#[test]
fn test_and_pipe_filter_a_runners_output() {
    let sandbox = linked();
    sandbox.write("project/output", CARGO_TEST.split_once("\n---\n").unwrap().1);
    sandbox.install("checks", "#!/bin/sh\ncat output\nexit 101\n");
    for (script, status) in [
        ("rtk test checks --all", 101),
        ("rtk err checks", 101),
        ("checks | rtk pipe", 0),
        ("checks | rtk pipe -f cargo-test", 0),
    ] {
        let (code, view) = answer(&sandbox, script);
        assert!(
            view.contains("16 passing tests") && view.contains("right: 150"),
            "{script}: {view}"
        );
        assert_eq!(code, status);
    }
    assert_eq!(
        sandbox.run("checks | rtk pipe --passthrough").success(),
        sandbox.run("checks").stdout
    );
}

#[test]
fn pipe_knows_each_of_rtks_names_and_no_other() {
    let sandbox = linked();
    let names = "cargo cargo-test pytest go-test go-build tsc vitest grep rg find fd git-log \
        git-diff git-status log mypy ruff-check ruff-format prettier";
    let script = format!("for name in {names}; do echo $name | rtk pipe -f $name; done");
    assert_eq!(sandbox.run(&script).success(), names.replace(' ', "\n") + "\n");
    assert_eq!(answer(&sandbox, "rtk pipe -f absent"), (1, String::new()));
}

#[test]
fn a_command_keeps_its_quoting_and_one_argument_is_a_line() {
    let sandbox = linked();
    for verb in ["err", "test", "summary", "proxy", "run"] {
        let run = |args| answer(&sandbox, &format!("rtk {verb} {args}"));
        assert_eq!(run("printf '<%s>' 'a; b' -v"), (0, "<a; b><-v>".into()), "{verb}");
        assert_eq!(run("'echo a; exit 5'"), (5, "a\n".into()), "{verb}");
        assert_eq!(run("A=1 printenv A"), (0, "1\n".into()), "{verb}");
        assert_eq!(run("").0, 2, "{verb}");
    }
}

#[test]
fn run_is_neither_filtered_nor_recorded() {
    let sandbox = linked();
    assert_eq!(sandbox.run("rtk run -c 'yes | head -99'").stdout, "y\n".repeat(99));
    assert_eq!(totals(&sandbox)["total_commands"], 0);
}

#[test]
fn test_env_and_diff_still_serve_a_script() {
    let sandbox = linked();
    sandbox.write("project/a", "one\n");
    sandbox.write("project/b", "two\n");
    for line in [
        "test -f a",
        "test -d a",
        "test ! -f a",
        "test a = b",
        "test 1 -lt 2",
        "env A=1 printenv A",
        "diff a b",
        "diff -q a a",
    ] {
        assert_eq!(sandbox.run(&format!("rtk {line}")), sandbox.run(line), "{line}");
    }
    assert!(sandbox.run("diff -u a b | rtk diff -").success().ends_with("-one\n+two\n"));
}

#[test]
fn env_masks_secrets_unless_told_not_to() {
    let sandbox = linked();
    let set = "export APP_KEY=k APP_MODE=dev APP_URL='pg://me:p@ss@db/a?token=t&b=1';";
    let masked = "APP_KEY=***\nAPP_MODE=dev\nAPP_URL=pg://***@db/a?token=***&b=1\n";
    assert_eq!(sandbox.run(&format!("{set} rtk env -f app_")).success(), masked);
    assert_eq!(sandbox.run(&format!("{set} rtk env -f app_k --show-all")).success(), "APP_KEY=k\n");
}

#[test]
fn json_keeps_values_exact_and_types_cover_every_item() {
    let sandbox = linked();
    let document = "{\n    \"price\": 19.90,\n    \"rows\": [\n        {\n            \"id\": 1\n        },\n        {\n            \"id\": null,\n            \"tags\": [\"a\"]\n        }\n    ]\n}\n";
    sandbox.write("project/a.json", document);
    sandbox.write("project/saved.json", format!("\u{feff}{}", document.replace('\n', "\r\n")));
    let views = "rtk json a.json; rtk json saved.json -d 1; rtk json --keys-only < a.json";
    expect![[r#"
        {"price":19.90,"rows":[{"id":1},{"id":null,"tags":["a"]}]}
        {"price":19.90,"rows":[…2]}
        {"price":number,"rows":[{"id":null|number,"tags"?:[string]}]}
    "#]]
    .assert_eq(&sandbox.run(views).success());
    let broken = sandbox.run("echo '{,}' | rtk json --keys-only");
    assert!(!broken.status.success() && broken.stderr.contains("line 1 column 2"), "{broken:?}");
    sandbox.write("project/deep.json", "[".repeat(50_000) + &"]".repeat(50_000));
    assert!(sandbox.run("rtk json --keys-only deep.json").success().contains("[array]"));
}

#[test]
fn log_shows_each_message_once_and_every_distinct_error() {
    let sandbox = linked();
    let entry = |n: u32| match n {
        20 | 30 => format!("10:00:{n} ERROR order {n} was lost\n  at pay.js:7\n"),
        _ if n.is_multiple_of(2) => format!("10:00:{n} INFO served request {n}\n"),
        _ => format!("10:00:{n} WARN the cache is cold\n"),
    };
    sandbox.write("project/app.log", (10..50).map(entry).collect::<String>());
    let view = sandbox.run("rtk log app.log").success();
    expect![[r#"
        10:00:10 INFO served request 10
        10:00:11 WARN the cache is cold
        [tare: cut 17 lines like earlier ones here and below, 18 repeats of errors or warnings here and below; tare recall ID]
        10:00:20 ERROR order 20 was lost
          at pay.js:7
        10:00:30 ERROR order 30 was lost
          at pay.js:7
        10:00:49 WARN the cache is cold
    "#]].assert_eq(&view.replace(&handle_in(&view), "ID"));
}

#[test]
fn deps_reads_each_kind_of_manifest() {
    let sandbox = linked();
    assert!(sandbox.run("rtk deps").stderr.contains("has none of Cargo.toml"));
    for (name, text) in [
        (
            "Cargo.toml",
            "[dependencies]\na = '1'\nb.workspace = true\n[target.x.dev-dependencies]\nc.path = '../c'",
        ),
        ("package.json", "\u{feff}{\"name\": \"app\", \"devDependencies\": {\"vite\": \"^7\"}}"),
        (
            "pyproject.toml",
            "[project]\ndependencies = ['rich>=13']\noptional-dependencies.t = ['pytest']",
        ),
        ("requirements.txt", "# pinned\r\nflask==3.0 # web\r\n"),
        (
            "go.mod",
            "module app\nrequire x.test/a v1.0.0\nrequire (\n\tx.test/b v2.0.0 // indirect\n)\n",
        ),
    ] {
        sandbox.write(&format!("project/{name}"), text);
    }
    expect![[r#"
        Cargo.toml
         dependencies: a 1; b workspace
         target.x.dev-dependencies: c ../c
        go.mod
         require: x.test/a v1.0.0
         indirect: x.test/b v2.0.0
        package.json
         devDependencies: vite ^7
        pyproject.toml
         project.dependencies: rich>=13
         project.optional-dependencies.t: pytest
        requirements.txt
         requirements: flask==3.0
    "#]]
    .assert_eq(&sandbox.run("rtk deps").success());
}

#[test]
fn rtks_shorthands_become_the_tools_own_commands() {
    let sandbox = linked();
    install_echoes(&sandbox, &["black", "eslint", "find", "kubectl", "prettier", "ruff", "src"]);
    sandbox.write("project/src/a.js", "");
    assert_eq!(answer(&sandbox, "rtk format"), (1, String::new()));
    sandbox.write("project/.prettierrc.json", "{}");
    for (typed, run) in [
        ("lint", "eslint ."),
        ("lint src --fix", "eslint src --fix"),
        ("lint ruff src", "ruff check src"),
        ("format", "prettier --check ."),
        ("format --write src", "prettier --write src"),
        ("format black src", "black --check src"),
        ("format ruff format src", "ruff format src"),
        ("kubectl pods -A", "kubectl get pods -A"),
        ("find '*.js' src", "find src -name *.js"),
        ("find src -type f", "find src -type f"),
    ] {
        assert_eq!(sandbox.run(&format!("rtk {typed}")).success(), format!("{run}\n"));
    }
    let local =
        "mkdir -p node_modules/.bin; cp ../bin/src node_modules/.bin/tsc; PATH=../bin rtk tsc -b";
    assert_eq!(sandbox.run(local).success(), "tsc -b\n");
}

#[test]
fn there_is_no_telemetry() {
    let said =
        linked().run("for verb in status enable disable forget; do rtk telemetry $verb; done");
    assert_eq!(said.success().matches("no telemetry").count(), 4);
}
