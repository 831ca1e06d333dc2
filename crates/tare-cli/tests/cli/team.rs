//! `tare init --team`. `tests/agents/test_team.py` runs what it writes in the real agent.

use std::fs;

use crate::sandbox::Sandbox;

const SETTINGS: &str = "project/.claude/settings.json";
const FILES: &str = "find . -type f | sort | xargs -r tail -v -n +1";

#[test]
fn two_machines_write_the_same_files_and_nothing_user_wide() {
    let [first, second] =
        ["", "XDG_DATA_HOME=$HOME/data CLAUDE_CONFIG_DIR=$HOME/own"].map(|moved| {
            let sandbox = Sandbox::new();
            let line =
                format!(r#"cp "$(command -v tare)" ../bin; hash -r; {moved} tare init --team"#);
            assert!(sandbox.run(&line).success().contains("Commit these files."));
            assert!(!sandbox.path("home/.claude").exists() && !sandbox.path("home/own").exists());
            sandbox.run(FILES).success()
        });
    assert!(first.contains("Bash(tare recall:*)") && first.contains("hooks/register.ts"));
    assert!(first == second);
}

#[test]
fn status_finds_it_and_only_its_own_uninstall_takes_it_out() {
    let (sandbox, own) = (Sandbox::new(), "{\r\n  // ours\r\n  \"model\": \"opus\"\r\n}\r\n");
    sandbox.write(SETTINGS, own);
    sandbox.run("tare init --team").success();
    assert!(sandbox.run("tare status").stdout.contains("[ok] Claude Code"));
    let wired = sandbox.run(FILES).success();
    sandbox.run("tare init -g --agent claude && tare init --uninstall").success();
    assert!(sandbox.run(FILES).success() == wired);

    sandbox.write("project/.claude/skills/tare/hooks/register.ts", "// of an earlier release");
    assert!(sandbox.run("tare status").stdout.contains("run `tare init --agent claude --team`"));
    sandbox.run("tare init --team --uninstall").success();
    assert_eq!(fs::read_to_string(sandbox.path(SETTINGS)).unwrap(), own);
    assert!(!sandbox.path("project/.claude/skills").exists());
}

#[test]
fn a_teammate_can_take_it_out() {
    let sandbox = Sandbox::new();
    sandbox.write(SETTINGS, "{\"model\": \"opus\"}");
    sandbox
        .run("tare init --team && XDG_DATA_HOME=$HOME/other tare init --team --uninstall")
        .success();
    let settings = fs::read_to_string(sandbox.path(SETTINGS)).unwrap();
    assert!(settings.contains("opus") && !settings.contains("tare"), "{settings}");
}

#[test]
fn it_writes_nothing_for_another_agent_or_in_the_home_folder() {
    let sandbox = Sandbox::new();
    for line in ["tare init --team --agent codex", "cd && tare init --team"] {
        assert!(sandbox.run(line).success().contains("nothing to install here"), "{line}");
    }
    assert_eq!(sandbox.run(&format!("cd .. && {FILES}")).success(), "");
}
