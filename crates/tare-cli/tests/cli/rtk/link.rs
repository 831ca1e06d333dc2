//! `tare init --as-rtk`, and the row of `tare status`.

use std::fs;

use crate::sandbox::Sandbox;

const RTK: &str = "#!/bin/sh\n[ \"$1\" = gain ]\n";
const UNRELATED: &str = "#!/bin/sh\nexit 2\n";

/// tare gets a folder of its own, so that no link is ever put beside the built binary.
fn run(sandbox: &Sandbox, path: &str, script: &str) -> String {
    let set_up = "mkdir -p ~/cargo; [ -e ~/cargo/tare ] || ln -s \"$(command -v tare)\" ~/cargo";
    let said = sandbox.run(&format!("{set_up}; BIN=${{HOME%home}}bin; PATH={path}; {script}"));
    said.success().replace(sandbox.path("").to_str().unwrap(), "")
}

fn row(sandbox: &Sandbox, path: &str) -> Option<String> {
    run(sandbox, path, "tare status").lines().find(|row| row.contains("] rtk: ")).map(Into::into)
}

#[test]
fn the_link_goes_ahead_of_rtk_and_comes_out_again() {
    let (sandbox, path) = (Sandbox::new(), "~/.local/bin:$BIN:~/cargo");
    assert_eq!(row(&sandbox, path), None);
    sandbox.install("rtk", RTK);
    sandbox.write("home/.claude/settings.json", "{}");
    let before =
        "[--] rtk: rtk itself (bin/rtk) wins; for tare to answer, run `tare init --as-rtk`";
    assert!(run(&sandbox, path, "tare init --as-rtk --dry-run").starts_with("Would link"));
    assert_eq!(row(&sandbox, path).unwrap(), before);

    let after = "[ok] rtk: tare (~/.local/bin/rtk) wins over rtk itself (bin/rtk)\n";
    let said = run(&sandbox, path, "tare init --as-rtk");
    assert_eq!(said, format!("Linked ~/.local/bin/rtk to tare.\n{after}"));
    assert_eq!(run(&sandbox, path, "tare init --as-rtk"), after);
    assert!(run(&sandbox, path, "rtk init -g --uninstall; rtk --version").contains("(tare "));
    assert_eq!(fs::read_to_string(sandbox.path("home/.claude/settings.json")).unwrap(), "{}");

    let said = run(&sandbox, path, "tare init --uninstall");
    assert!(said.starts_with("Removed the link ~/.local/bin/rtk.\n"), "{said}");
    assert_eq!(row(&sandbox, path).unwrap(), before);
}

#[test]
fn rtk_in_the_only_good_place_is_not_overwritten() {
    let (sandbox, path) = (Sandbox::new(), "~/.local/bin:~/cargo");
    sandbox.install("rtk", RTK);
    sandbox.run("mkdir -p ~/.local/bin && mv ../bin/rtk ~/.local/bin").success();
    let said = run(&sandbox, path, "tare init --as-rtk");
    assert!(said.ends_with("put ~/.local/share/tare/bin first on the PATH\n"), "{said}");
    assert!(row(&sandbox, &format!("~/.local/share/tare/bin:{path}")).unwrap().starts_with("[ok]"));
    run(&sandbox, path, "tare init --as-rtk --uninstall");
    assert!(!sandbox.path("home/.local/share/tare/bin/rtk").is_symlink());
    assert_eq!(fs::read_to_string(sandbox.path("home/.local/bin/rtk")).unwrap(), RTK);
}

#[test]
fn an_unrelated_program_is_not_even_hidden() {
    let (sandbox, path) = (Sandbox::new(), "~/.local/bin:~/cargo:$BIN");
    sandbox.install("rtk", UNRELATED);
    let said = run(&sandbox, path, "tare init --as-rtk");
    assert!(said.contains("[--] rtk: an unrelated program (bin/rtk) wins; "), "{said}");
    assert_eq!(run(&sandbox, path, "command -v rtk"), "bin/rtk\n");
}

#[test]
fn what_has_replaced_the_link_is_not_removed() {
    let (sandbox, path) = (Sandbox::new(), "~/cargo");
    assert!(
        run(&sandbox, path, "tare init --as-rtk").contains("[ok] rtk: tare (~/cargo/rtk) wins\n")
    );
    fs::remove_file(sandbox.path("home/cargo/rtk")).unwrap();
    sandbox.write("home/cargo/rtk", RTK);
    assert!(run(&sandbox, path, "tare init --as-rtk --uninstall").contains("nothing to take out"));
    assert!(sandbox.path("home/cargo/rtk").exists());
}

#[test]
fn the_switch_says_what_comes_of_each_agent_that_is_wired_to_rtk() {
    let (sandbox, path) = (Sandbox::new(), "~/.local/bin:$BIN:~/cargo");
    sandbox.install("rtk", RTK);
    sandbox.write("home/.pi/agent/extensions/rtk.ts", "");
    sandbox.write("home/.copilot/hooks/rtk-rewrite.json", "{}");
    assert!(run(&sandbox, path, "tare status").contains("[--] Pi: wired to rtk (~/.pi/"));
    for said in ["tare init --as-rtk", "tare status"].map(|line| run(&sandbox, path, line)) {
        let rows = [
            "[ok] Pi: rtk's set-up (~/.pi/agent/extensions/rtk.ts) leads to tare\n",
            "[ok] Copilot CLI: rtk's set-up (~/.copilot/hooks/rtk-rewrite.json) leads to tare\n",
        ];
        assert!(rows.iter().all(|row| said.contains(row)), "{said}");
    }
}
