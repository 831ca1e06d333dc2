"""What the comparison says of tare, and of filters that are known to be bad."""

import json
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

from conftest import LAB
from harness.paths import TARE_BINARY
from scripted import CLUES, TASKS

SAME = "no detectable difference"


def verdicts(report, *measures):
    return [report["measures"][name]["verdict"] for name in measures]


def test_tare_costs_no_success_and_no_retry(lab):
    report = lab.report("--trials 1")

    # A task runs only if its check fails at the start and passes after its solution.
    missing = [
        name
        for name, task in TASKS.items()
        if not all(shutil.which(program, path=lab.env["PATH"]) for program in task["needs"])
    ]
    assert sorted(report["skipped"]) == sorted(missing)
    assert len(report["tasks"]) >= 8

    for name, each in {"success": 1, "turns": 3, "retries": 0, "recalls": 0}.items():
        measure = report["measures"][name]
        assert (measure["without"], measure["with"], measure["verdict"]) == (each, each, SAME), name
    assert SAME in lab.stdout
    assert report["tare_saved"] > 0
    assert report["measures"]["tool_tokens"]["difference"] < 0
    assert not any(opinion["retried"] or opinion["took_longer"] for opinion in report["judge"].values())


def test_a_filter_that_hides_the_failing_test_comes_out_as_retries_and_failures(lab):
    hook = [sys.executable, str(Path(__file__).with_name("planted.py")), json.dumps(list(CLUES.values()))]
    body = f'[ "$*" = "hook pi --plugin" ] && exec {shlex.join(hook)}\nexec "{TARE_BINARY}" "$@"'
    tasks = ["c-test", "git-commit", "log-cause", "node-test", "python-test", "rust-test"]
    flags = " ".join(f"--task {task}" for task in tasks)
    report = lab.report(f"--trials 1 {flags}", binary=lab.script("planted", body))

    assert verdicts(report, "success", "retries") == ["lower with tare", "higher with tare"]
    assert all(opinion["retried"] for opinion in report["judge"].values())
    assert report["judge"]["pairs/python-test-1.json"]["lacked"] > 0.5
    judge = [LAB, "judge", "--format", "json", "--sessions", lab.out / "pairs/c-test-1.json"]
    assert json.loads(subprocess.check_output(judge, env=lab.env)) == report["judge"]["pairs/c-test-1.json"]


def test_a_users_filter_that_cuts_too_much_comes_out_as_recalls(lab):
    filters = lab.folder / "filters.toml"
    filters.write_text("schema_version = 1\n[filters.short]\nmatch_command = 'import'\ntail_lines = 2\n")
    report = lab.report(f"--trials 1 --task log-cause --filters {filters}")

    task = report["tasks"]["log-cause"]
    assert (task["recalls"], task["success"]) == ({"without": 0, "with": 1}, {"without": 1, "with": 1})
    assert verdicts(report, "recalls") == ["too few tasks to tell"]
