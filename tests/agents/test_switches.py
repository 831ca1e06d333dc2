"""`tare status` says that a setting turns tare off exactly when the real agent then shows raw output."""

import json

import pytest
from harness.drivers.codex import Codex
from harness.drivers.copilot import Copilot
from harness.drivers.gemini import Gemini
from harness.drivers.opencode import OpenCode
from harness.drivers.pi import Pi
from harness.sandbox import write
from harness.stage import prepared

POLICY = "[shell_environment_policy]\n"
PROFILE, PROJECT = "home/.codex/strict.config.toml", "project/.codex/config.toml"
STRICT = ["--profile", "strict"]
# The agent, a file or a variable, what it gets, the agent's flags, and whether tare is then on.
CASES = {
    "codex allowlist": (Codex, PROFILE, POLICY + 'include_only = ["PATH", "HOME"]', STRICT, False),
    "codex wide allowlist": (Codex, PROFILE, POLICY + 'include_only = ["*h*", "zdotdi?"]', STRICT, True),
    "codex filters": (Codex, PROJECT, POLICY + 'filters.PATH = "include"', ["--trust"], False),
    "codex exclusion": (Codex, PROJECT, POLICY + 'filters.BASH_ENV = "exclude"', ["--trust"], True),
    "codex own file": (Codex, PROJECT, POLICY + 'set.BASH_ENV = "/dev/null"', ["--trust"], False),
    "gemini all": (Gemini, "home/.gemini/settings.json", {"hooksConfig": {"enabled": False}}, [], False),
    "gemini one": (
        Gemini,
        "project/.gemini/settings.json",
        {"hooksConfig": {"disabled": ["tare"]}},
        [],
        False,
    ),
    "copilot project": (
        Copilot,
        "project/.github/copilot/settings.json",
        {"disableAllHooks": True},
        [],
        False,
    ),
    "opencode": (OpenCode, "OPENCODE_PURE", "1", [], False),
    "pi path": (
        Pi,
        "home/.pi/agent/settings.json",
        {"extensions": ["-extensions/tare/src/index.ts"]},
        [],
        False,
    ),
    "pi pattern": (Pi, "home/.pi/agent/settings.json", {"extensions": ["!extensions/**"]}, [], False),
    "pi other": (Pi, "home/.pi/agent/settings.json", {"extensions": ["!extensions/*.ts"]}, [], True),
}


@pytest.mark.parametrize("case", CASES)
def test_status_agrees_with_the_agent(tmp_path, case):
    driver, place, setting, flags, is_on = CASES[case]
    with prepared(driver, tmp_path) as agent:
        agent.wire()
        write(agent.sandbox.project / "serve.py", r"print('waiting for the server\n' * 50)")
        agent.flags += flags
        # Copilot CLI reads only a trusted project's settings.
        agent.sandbox.env["COPILOT_ALLOW_ALL"] = "true"
        file = tmp_path / place
        if place.isupper():
            agent.sandbox.env[place] = setting
        else:
            write(file, json.loads(file.read_text()) | setting if file.exists() else setting)
        row = agent.sandbox.run("tare", "init", "--show", "--agent", agent.name)
        text = agent.play({"run": agent.shell("python3 serve.py")})["run"].text
    assert "waiting for the server" in text and ("[tare: " in text) == is_on
    assert row.startswith("[ok] ") if is_on else "turned off by" in row
