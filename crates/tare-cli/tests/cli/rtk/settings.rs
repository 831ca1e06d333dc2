//! rtk's variables and its config file.

use super::{RTK_CONFIG, answer, install_echoes, linked};
use crate::support::{install_flood, totals};

const FILTER: &str = "schema_version = 1\n[filters.f]\nmatch_command = '^flood'\nmax_lines = 1\n";

#[test]
fn rtks_list_of_excluded_commands_counts_under_its_name() {
    let sandbox = linked();
    let config = "\u{feff}[display]\r\nemoji = true\r\n[hooks]\r\nexclude_commands = ['ls', '^git (log|diff)']";
    sandbox.write(&format!("{RTK_CONFIG}/config.toml"), config);
    assert_eq!(answer(&sandbox, "rtk rewrite 'ls; git status'"), (3, "ls; rtk git status".into()));
    assert_eq!(answer(&sandbox, "rtk rewrite git diff -p").0, 1);
    assert_eq!(sandbox.run("tare rewrite ls").success(), "tare ls\n");

    sandbox.write(&format!("{RTK_CONFIG}/config.toml"), "\n[hooks");
    let outcome = sandbox.run("rtk echo ran");
    assert!(outcome.stdout == "ran\n" && outcome.stderr.contains("config.toml:2: "), "{outcome:?}");
}

#[test]
fn with_saving_or_tracking_off_nothing_is_kept_and_so_nothing_is_cut() {
    for (variable, config, rows) in [
        ("RTK_TEE=0", "", 1),
        ("", "tee.mode = 'never'", 1),
        ("RTK_TRACKING_DISABLED=1", "", 0),
        ("", "tracking.enabled = false", 0),
    ] {
        let sandbox = linked();
        install_flood(&sandbox);
        sandbox.write(&format!("{RTK_CONFIG}/config.toml"), config);
        let view = sandbox.run(&format!("{variable} rtk flood a 900")).success();
        assert_eq!(view.lines().count(), 900, "{variable}{config}");
        assert!(!sandbox.run("tare recall").status.success());
        assert_eq!(totals(&sandbox)["total_commands"], rows);
    }
}

#[test]
fn filters_can_be_skipped_and_traced_but_not_trusted_by_a_variable() {
    let sandbox = linked();
    install_flood(&sandbox);
    let lines = |prefix| sandbox.run(&format!("{prefix} rtk flood a 30")).stdout.lines().count();
    sandbox.write("project/.rtk/filters.toml", FILTER);
    assert_eq!(lines("CI=1 RTK_TRUST_PROJECT_FILTERS=1"), 30);
    sandbox.write(&format!("{RTK_CONFIG}/filters.toml"), FILTER);
    assert_eq!([lines(""), lines("RTK_NO_TOML=1"), lines("RTK_DISABLED=1")], [2, 30, 30]);
    assert_eq!(sandbox.run("RTK_TOML_DEBUG=1 rtk flood a 1").stderr, "tare: filter f matches\n");
}

#[test]
fn the_ledger_never_goes_to_rtks_database() {
    let sandbox = linked();
    sandbox.run("RTK_DB_PATH=history.db rtk echo a").success();
    assert!(!sandbox.path("project/history.db").exists());
    assert_eq!(totals(&sandbox)["total_commands"], 1);
}

#[test]
fn the_audit_log_names_programs_and_no_arguments() {
    let sandbox = linked();
    install_echoes(&sandbox, &["curl"]);
    let script = "rtk rewrite ls; export RTK_HOOK_AUDIT=1 RTK_AUDIT_DIR=audit
        rtk rewrite curl -u me:secret; rtk rewrite curl; rtk rewrite 'ls &'";
    sandbox.run(script);
    let counts = sandbox.run("RTK_AUDIT_DIR=audit rtk hook-audit --since 1").success();
    assert_eq!(counts, "rewrite: 2 (curl 2)\nskip:no_match: 1 (ls 1)\n");
    assert!(!sandbox.run("cat audit/hook-audit.log").success().contains("secret"));
}

#[test]
fn config_shows_the_file_and_creates_it_only_once() {
    let sandbox = linked();
    let heading = format!("Config: {}\n", sandbox.path("home/.config/tare/config.toml").display());
    assert!(
        sandbox.run("rtk config").success().starts_with(&format!("{heading}# There is no such"))
    );
    assert!(sandbox.run("rtk config --create").success().contains("\nlossless = false\n"));
    sandbox.write("home/.config/tare/config.toml", "lossless = true");
    assert_eq!(sandbox.run("tare config --create").success(), heading + "\nlossless = true\n");
}
