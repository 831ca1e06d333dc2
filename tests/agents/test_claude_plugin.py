"""tare's plugin for Claude Code: whole outputs, the fixed prompt, faults, and the ways to install it."""

import json
import re
import shutil
from contextlib import contextmanager

import pytest
from harness import project
from harness.dialects import Call
from harness.drivers.claude import Claude
from harness.paths import REPOSITORY, TARE_BINARY
from harness.sandbox import extend, write, write_program
from harness.stage import prepared

pytestmark = pytest.mark.xdist_group("claude plugin")

RELEASED = REPOSITORY / "crates/tare-cli/tests/cli/formats/0.1/claude"
RARE_TOOLS = {"ListAgents", "ReportFindings", "ScheduleWakeup", "Skill", "Workflow"}
NOISY = "yes waiting for the server | head -200"
# Claude Code alone shows nothing from beyond the first 30,000 characters of a failure.
LONG = "seq -f 'request %g was served' 9000; echo 'error: the disk is full'; sleep 1"


@contextmanager
def allowed(folder):
    with prepared(Claude, folder) as claude:
        write(claude.settings, {"permissions": {"allow": ["Bash"]}})
        claude.sandbox.env["ENABLE_TOOL_SEARCH"] = "true"
        yield claude


def recall(claude, step, options):
    def call(results):
        return claude.shell(f"{re.search(r'tare recall [0-9a-f]+', results[step].text)[0]} {options}")

    return call


def in_view(request):
    return {tool["name"] for tool in request.body["tools"] if not tool.get("defer_loading")}


def status(claude):
    return re.search(r".*Claude Code.*", claude.sandbox.run("tare", "status"))[0]


@pytest.fixture(scope="module")
def wired(tmp_path_factory):
    with allowed(tmp_path_factory.mktemp("wired")) as claude:
        claude.wire()
        steps = {
            "failure": claude.shell(f"{LONG}; exit 3"),
            "its middle": recall(claude, "failure", "--lines 7000"),
            "success": claude.shell(LONG),
            "pgrep": claude.shell("pgrep -f no-such-server-[0-9] || echo stopped"),
            "load": Call("ToolSearch", {"query": "select:ListAgents"}),
            "deferred": Call("ListAgents", {}),
        }
        yield claude, claude.play(steps)


def test_the_end_of_a_long_output_is_shown_and_its_middle_recalled(wired):
    _, results = wired
    assert results["failure"].is_error and results["failure"].text.startswith("Exit code 3\n")
    assert (
        "error: the disk is full" in results["failure"].text and "truncated]" not in results["failure"].text
    )
    assert results["its middle"].text == "request 7000 was served"
    assert "error: the disk is full" in results["success"].text and not results["success"].is_error


def test_each_result_is_counted_once_and_no_watcher_leaves_a_file(wired):
    claude, results = wired
    history = json.loads(claude.sandbox.run("tare", "gain", "--history", "--format", "json"))["history"]
    commands = [row["command"] for row in history if row["way"] == "hook" and "seq" in (row["command"] or "")]
    assert sorted(commands) == [LONG, f"{LONG}; exit 3"]
    assert not list((claude.sandbox.home / ".local/share/tare/running").iterdir())
    assert results["pgrep"].text == "stopped"
    assert status(claude) == "[ok] Claude Code: output shrinks through the plugin"


def test_rare_tools_are_deferred_named_in_the_first_request_and_still_work(wired):
    claude, results = wired
    first = claude.model.requests[0]
    assert not in_view(first) & RARE_TOOLS and "Bash" in in_view(first)
    assert all(f"\\n{name}\\n" in json.dumps(first.body["messages"]) for name in RARE_TOOLS)
    assert not results["deferred"].is_error


def test_a_session_keeps_its_prompt_as_tare_comes_or_goes_and_a_new_one_is_lighter(tmp_path):
    def opening(request):
        return re.sub(
            r', "cache_control": \{[^}]*\}',
            "",
            json.dumps([request.body["tools"], request.body["messages"][0]]),
        )

    def skills(request):
        return re.findall(r"\\n- ([\w-]+): ", json.dumps(request.body["messages"][:2]))

    with allowed(tmp_path) as claude:
        claude.play({"bare": claude.shell("true")})
        claude.wire()
        claude.play({"resumed": claude.shell("true")}, "--continue")
        claude.play({"new": claude.shell("true")})
        bare, resumed, new = claude.model.requests[0], claude.model.requests[-3], claude.model.requests[-2]
        claude.sandbox.run("tare", "init", "-g", "--uninstall")
        claude.play({"removed": claude.shell("true")}, "--continue")
    assert opening(claude.model.requests[-1]) == opening(new)
    assert opening(resumed) == opening(bare) and in_view(bare) >= RARE_TOOLS
    assert skills(new) == skills(bare) and len(opening(new)) < len(opening(bare)) - 12_000


def test_a_skill_of_the_user_s_own_keeps_its_tool_and_its_whole_description(tmp_path):
    description = "Ships a release." + " It checks one more thing." * 12
    with allowed(tmp_path) as claude:
        skill = f"---\nname: ship\ndescription: {description}\n---\nShip it.\n"
        write(claude.settings.parent / "skills/ship/SKILL.md", skill)
        claude.wire()
        claude.play({"any": claude.shell("true")})
    assert in_view(claude.model.requests[0]) & RARE_TOOLS == {"Skill"}
    assert description in claude.model.requests[0].raw.decode()


@pytest.mark.parametrize("fault", ["missing", "hanging", "crashing", "damaged", "babbling"])
def test_a_faulty_binary_costs_only_the_saving(tmp_path, fault):
    with allowed(tmp_path) as claude:
        claude.wire()
        claude.sandbox.tare.unlink()
        if script := {"hanging": "exec sleep 600", "crashing": "kill -SEGV $$", "babbling": "echo '{no'"}.get(
            fault
        ):
            write_program(claude.sandbox.tare, script)
        elif fault == "damaged":
            claude.sandbox.tare.write_bytes(TARE_BINARY.read_bytes()[:100_000])
            claude.sandbox.tare.chmod(0o755)
        results = claude.play({"success": claude.shell(NOISY), "failure": claude.shell(f"{NOISY}; exit 3")})
    assert [result.text.count("waiting") for result in results.values()] == [200, 200]
    assert results["failure"].is_error and in_view(claude.model.requests[0]) >= RARE_TOOLS


def test_without_mods_the_hook_stands_in_and_status_says_what_that_costs(tmp_path):
    with allowed(tmp_path) as claude:
        claude.wire()
        extend(claude.settings, {"enabledPlugins": {"tare@skills-dir": False}})
        results = claude.play({"success": claude.shell(NOISY), "failure": claude.shell(f"{NOISY}; exit 3")})
        assert [result.text.count("waiting") for result in results.values()] == [1, 200]
        assert re.match(r"\[--\] Claude Code: its hook alone works.*Failures", status(claude))
        extend(claude.settings, {"enabledPlugins": {}})
        claude.play({"again": claude.shell(NOISY)})
        assert status(claude).startswith("[ok]")


def test_status_names_the_setting_that_stops_both_the_plugin_and_the_hook(tmp_path):
    with allowed(tmp_path) as claude:
        claude.wire()
        write(claude.sandbox.project / ".claude/settings.local.json", {"disableAllHooks": True})
        assert claude.play({"success": claude.shell(NOISY)})["success"].text.count("waiting") == 200
        assert re.match(r"\[--\] Claude Code: .*`disableAllHooks`", status(claude))


def test_claude_installs_the_plugin_from_the_repository(tmp_path):
    with allowed(tmp_path) as claude:
        claude.sandbox.install_tare()
        for folder in (".claude-plugin", "packages/claude"):
            shutil.copytree(REPOSITORY / folder, tmp_path / "clone" / folder)
        claude.sandbox.run(claude.program, "plugin", "marketplace", "add", tmp_path / "clone")
        claude.sandbox.run(claude.program, "plugin", "install", "tare@tare")
        alone = claude.play({"alone": claude.shell(project.TEST_RUN)})["alone"]
        assert status(claude).startswith("[ok]")
        claude.wire()
        both = claude.play({"both": claude.shell(project.TEST_RUN)})["both"]
    assert [result.text.count("tare recall") for result in (alone, both)] == [1, 1]


def test_a_session_with_the_released_prefix_goes_on_while_init_moves_it_over(tmp_path):
    with allowed(tmp_path) as claude:
        claude.sandbox.install_tare()
        prefix = claude.settings.parent / "tare/shell-prefix"
        write(
            prefix, (RELEASED / "shell-prefix").read_text().replace("@TARE@", str(claude.sandbox.tare))
        ).chmod(0o755)
        extend(claude.settings, {"env": {"CLAUDE_CODE_SHELL_PREFIX": str(prefix)}})
        steps = {"init": claude.shell("tare init -g --agent claude"), "old": claude.shell(f"{NOISY}; exit 3")}
        results = claude.play(steps) | claude.play(
            {"new": claude.shell(f"{NOISY}; printenv | grep SHELL_PREFIX")}
        )
        assert [results[step].text.count("waiting") for step in ("old", "new")] == [1, 1]
        assert results["old"].is_error and "SHELL_PREFIX" not in results["new"].text
        claude.sandbox.run("tare", "init", "-g", "--uninstall")
    assert not prefix.exists() and not (claude.settings.parent / "skills").exists()


def test_the_sandbox_shares_the_store_and_nothing_else_of_tare_s(tmp_path):
    with allowed(tmp_path) as claude:
        extend(claude.settings, {"sandbox": {"enabled": True, "enableWeakerNestedSandbox": True}})
        claude.wire()
        results = claude.play(
            {
                "test run": claude.shell(project.TEST_RUN),
                "recall": recall(claude, "test run", f"--grep {project.PASSING_TEST}"),
                "gain": claude.shell("tare gain --format json"),
                "trust": claude.shell("touch ~/.local/share/tare/trusted-filters.json"),
            }
        )
        outside = json.loads(claude.sandbox.run("tare", "gain", "--format", "json"))["summary"]
    assert project.PASSING_TEST in results["recall"].text
    assert json.loads(results["gain"].text)["summary"]["views_recalled"] == outside["views_recalled"] == 1
    assert "Read-only file system" in results["trust"].text
