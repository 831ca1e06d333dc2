//! Pipelines and plugins in the user's config.

use crate::sandbox::Sandbox;

const CONFIG: &str = "home/.config/tare/config.toml";
const REPORT: &str = "#!/bin/sh\nfor f in cart shop home help news faq blog team jobs; do\n\
    echo \"rendered the page $f with its images\"; done; echo 'error: one link is broken'; exit 3";
const WITH_PLUGIN: &str = "[plugins.mine]\nrun = ['mine']\n\n\
    [[pipeline]]\ncommands = ['report']\nstages = ['mine', 'default']\n";

fn sandbox(config: &str, plugin: &str) -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.install("report", REPORT);
    sandbox.install("mine", &format!("#!/bin/sh\n{plugin}"));
    sandbox.write(CONFIG, config.replace("run = ['mine']", "run = ['mine']\ntimeout_ms = 60000"));
    sandbox
}

fn replying(changes: &str) -> String {
    format!(r#"echo '{{"version": 1, "changes": [{changes}]}}'"#)
}

fn explained(sandbox: &Sandbox) -> String {
    sandbox.run("report | tare filter --command=report --explain 2>&1").stdout
}

#[test]
fn a_plugin_gets_the_lines_and_its_cut_can_be_recalled() {
    let plugin = format!(
        "cat > \"$HOME/request\"; {}",
        replying(r#"{"line": 0, "count": 9, "action": "cut"}"#)
    );
    let sandbox = sandbox(WITH_PLUGIN, &plugin);
    let outcome = sandbox.run("tare report");
    assert!(outcome.stdout.starts_with("[tare: cut 9 lines; tare recall "), "{outcome:?}");
    assert!(
        outcome.stdout.ends_with("]\nerror: one link is broken\n")
            && outcome.status.code() == Some(3)
    );
    assert_eq!(sandbox.run("tare recall").success(), sandbox.run("report").stdout);

    let request: serde_json::Value =
        serde_json::from_str(&sandbox.run("cat ~/request").success()).unwrap();
    assert_eq!((&request["version"], &request["exit_code"]), (&1.into(), &3.into()));
    assert_eq!(
        (&request["command"], &request["lines"][9]),
        (&"report".into(), &"error: one link is broken".into())
    );
    assert!(explained(&sandbox).contains("mine           cut: lines"));
}

#[test]
fn a_faulty_plugin_costs_only_its_saving() {
    let faults = [
        ("exit 7".to_owned(), "it ended with exit status: 7"),
        ("kill -SEGV $$".to_owned(), "it ended with signal: 11"),
        ("exec yes".to_owned(), "its reply passed the limit"),
        ("echo hello".to_owned(), "its reply is not valid"),
        (replying("").replace('1', "2"), "it speaks version 2"),
        (
            replying(
                r#"{"line": 0, "count": 9, "action": "noise"}, {"line": 10, "action": "noise"}"#,
            ),
            "out of range",
        ),
    ];
    for (plugin, cause) in faults {
        let sandbox = sandbox(WITH_PLUGIN, &plugin);
        assert_eq!(sandbox.run("tare report"), sandbox.run("report"), "{plugin}");
        assert!(explained(&sandbox).contains(cause), "{plugin}: {}", explained(&sandbox));
    }
}

#[test]
fn an_error_that_a_plugin_drops_is_restored() {
    let sandbox = sandbox(WITH_PLUGIN, &replying(r#"{"line": 0, "count": 10, "action": "noise"}"#));
    assert_eq!(sandbox.run("tare report").stdout, "error: one link is broken\n");
    assert!(explained(&sandbox).contains("an error or a location was gone"));
}

#[test]
fn a_plugin_that_hangs_is_ended() {
    let sandbox = sandbox("", "sleep 600");
    sandbox.write(CONFIG, WITH_PLUGIN.replace("run =", "timeout_ms = 50\nrun ="));
    assert_eq!(sandbox.run("tare report"), sandbox.run("report"));
    assert!(explained(&sandbox).contains("it took more than 50ms"));
}

#[test]
fn a_project_cannot_name_a_plugin() {
    let sandbox = sandbox("", "touch \"$HOME/ran\"");
    sandbox.write("project/.tare/config.toml", WITH_PLUGIN);
    sandbox.write("project/.tare/filters.toml", format!("schema_version = 1\n{WITH_PLUGIN}"));
    assert_eq!(sandbox.run("tare report"), sandbox.run("report"));
    assert!(!sandbox.path("home/ran").exists());
}

#[test]
fn a_toml_filter_is_a_stage_whatever_its_own_command() {
    let sandbox = sandbox("[[pipeline]]\ntools = ['shell']\nstages = ['pages']", "");
    let filter = "schema_version = 1\n[filters.pages]\nmatch_command = '^other'\ntail_lines = 1";
    sandbox.write("home/.config/tare/filters.toml", filter);
    assert!(sandbox.run("tare report").stdout.starts_with("[tare: cut 9 more lines"));
}

#[test]
fn a_mistake_gets_a_message_with_its_line() {
    let mistakes = [
        ("[[pipeline]]\nstages = [\n'json',\n'jsno']", ":4: no stage is named `jsno`"),
        ("[[pipeline]]\npaths = ['[']\nstages = []", ":2: bad pattern"),
        ("[[pipeline]]\nstages = []\ntool = 'Read'", ":3: unknown field `tool`"),
        ("\n[plugins.mine]\nrun = []", ":3: `run` must name a program"),
    ];
    for (config, message) in mistakes {
        let sandbox = sandbox(config, "");
        let outcome = sandbox.run("tare report");
        assert!(
            outcome.stderr.contains(message) && outcome.stderr.lines().count() == 1,
            "{outcome:?}"
        );
        assert_eq!(outcome.stdout, sandbox.run("report").stdout);
    }
}
