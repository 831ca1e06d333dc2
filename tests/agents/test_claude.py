"""With tare wired in, Claude Code's shell must behave as it did before."""

import json
import re

import pytest
from harness import project
from harness.dialects import Call
from harness.drivers.agent import Rules
from harness.drivers.claude import Claude
from harness.sandbox import extend, write, write_program
from harness.stage import RULES, prepared

pytestmark = pytest.mark.xdist_group("claude shell")


def wait_for(claude, task, line):
    """A step that waits until a background task has printed a line, and then reads its output."""

    def step(results):
        path = re.search(r"/\S+\.output", results[task].text)[0]
        return claude.shell(f"until grep -q '^{line}' {path}; do sleep 0.1; done; tail -n 20 {path}")

    return step


def shell_steps(claude):
    return {
        "command -v": claude.shell("command -v git python3 cd"),
        "kill": claude.shell("sleep 600 & kill $!; wait $! 2>/dev/null; echo status $?"),
        "left running": claude.shell("sleep 600 & echo $! > sleeper.pid; echo started"),
        "still running": claude.shell("kill $(cat sleeper.pid) && echo stopped"),
        "grep's type": claude.shell("type -t grep"),
        "grep": claude.shell(f"grep -c ok {project.NOTES_FILE}"),
        "grep finds nothing": claude.shell(f"grep absent {project.NOTES_FILE}"),
        "user's function": claude.shell("greet 'two  words'"),
        "quotes": claude.shell("""cat <<'END'\nit's "$HOME" \\ `x`\nEND"""),
        "exit": claude.shell("echo leaving; exit 7"),
        "redirect": claude.shell(f"{project.TEST_RUN} > run.log 2>&1; wc -l < run.log"),
        "background": claude.shell(project.TEST_RUN, run_in_background=True),
        "its output": wait_for(claude, "background", "FAILED"),
        "server": claude.shell(
            "echo listening; until [ -e stop ]; do sleep 0.1; done", run_in_background=True
        ),
        "server's output": wait_for(claude, "server", "listening"),
        "stop server": claude.shell("touch stop"),
        "cd": claude.shell("cd services"),
        "pwd": claude.shell("pwd"),
    }


def play_shell_steps(folder, wire):
    with prepared(Claude, folder, Rules(allow=(), deny=())) as claude:
        write(claude.settings, {"permissions": {"allow": ["Bash"]}})
        write(claude.sandbox.home / ".bashrc", 'greet() { echo "hello, $1"; }\n')
        if wire:
            claude.wire()
        return claude.play(shell_steps(claude)), claude.model.requests[-1].raw.decode()


@pytest.fixture(scope="module")
def plain(tmp_path_factory):
    return play_shell_steps(tmp_path_factory.mktemp("plain"), wire=False)


@pytest.fixture(scope="module")
def wired(tmp_path_factory):
    return play_shell_steps(tmp_path_factory.mktemp("wired"), wire=True)


@pytest.mark.parametrize(
    ("step", "expected"),
    [
        ("command -v", "ROOT/bin/git\nROOT/bin/python3\ncd"),
        ("kill", "status 143"),
        ("left running", "started"),
        ("still running", "stopped"),
        ("grep's type", "function"),
        ("grep", "60"),
        ("grep finds nothing", "(Bash completed with no output)"),
        ("user's function", "hello, two  words"),
        ("quotes", """it's "$HOME" \\ `x`"""),
        ("exit", "Exit code 7\nleaving"),
        ("redirect", str(project.TEST_RUN_LINES)),
        ("server's output", "listening"),
        ("pwd", "ROOT/project/services"),
    ],
)
def test_the_shell_behaves_as_before(wired, plain, step, expected):
    assert wired[0][step] == plain[0][step]
    assert wired[0][step].text.startswith(expected)


def test_a_background_task_reports_its_failure(wired, plain):
    for results, last_request in (plain, wired):
        assert project.FAILURE in results["its output"].text
        assert "failed with exit code 1" in last_request


def test_the_users_own_prefix_and_hooks_still_work(tmp_path):
    with prepared(Claude, tmp_path, Rules(allow=(*RULES.allow, "printenv"), deny=())) as claude:
        prefix, seen = claude.sandbox.bin / "their-prefix", tmp_path / "hook-input.json"
        write_program(prefix, 'THEIR_PREFIX=ran exec bash -c "$1"')
        refusal = {"permissionDecision": "deny", "permissionDecisionReason": "Their hook says no"}
        reply = write(
            tmp_path / "reply.json", {"hookSpecificOutput": {"hookEventName": "PreToolUse", **refusal}}
        )
        hook = {"type": "command", "command": f"cat > {seen}; cat {reply}"}
        settings = json.loads(claude.settings.read_text())
        settings["env"] = {"CLAUDE_CODE_SHELL_PREFIX": str(prefix)}
        settings["hooks"] = {"PreToolUse": [{"matcher": "Read", "hooks": [hook]}]}
        write(claude.settings, settings)
        claude.wire()

        results = claude.play(
            {
                "prefix": claude.shell("printenv THEIR_PREFIX"),
                "test run": claude.shell(project.TEST_RUN),
                "read": claude.read(project.NOTES_FILE),
            }
        )

    assert results["prefix"].text == "ran"
    assert "tare recall" in results["test run"].text
    assert "Their hook says no" in results["read"].text
    assert json.loads(seen.read_text())["tool_name"] == "Read"


def test_init_adds_one_rule_and_it_allows_recall(tmp_path):
    with prepared(Claude, tmp_path, Rules(allow=("python3",), deny=())) as claude:
        said = claude.wire()
        results = claude.play(
            {
                "test run": claude.shell(project.TEST_RUN),
                "recall": claude.shell(f"tare recall --grep {project.PASSING_TEST}"),
                "through tare": claude.shell("tare git checkout -b unlisted"),
                "through proxy": claude.shell("tare proxy git checkout -b unlisted"),
            }
        )

    assert "tare recall" in said
    assert project.PASSING_TEST in results["recall"].text
    assert "requires approval" in results["through tare"].text
    assert "requires approval" in results["through proxy"].text


def test_the_rewriting_hook_lets_nothing_past_a_rule(tmp_path):
    with prepared(
        Claude, tmp_path, Rules(allow=("tare python3", "tare git"), deny=("git commit",))
    ) as claude:
        claude.sandbox.install_tare()
        hook = {"type": "command", "command": "tare hook claude"}
        extend(claude.settings, {"hooks": {"PreToolUse": [{"matcher": "Bash", "hooks": [hook]}]}})
        results = claude.play(
            {
                "allowed": claude.shell(project.TEST_RUN),
                "denied": claude.shell("git commit --allow-empty -m denied"),
                "unlisted": claude.shell("node --test"),
            }
        )
    assert "tare recall" in results["allowed"].text
    assert "has been denied" in results["denied"].text
    assert "requires approval" in results["unlisted"].text


def test_the_search_tool_names_each_file_once(tmp_path):
    with prepared(Claude, tmp_path) as claude:
        claude.wire()
        claude.flags += ["--tools", "Grep"]
        search = Call("Grep", {"pattern": project.SEARCH_WORD, "output_mode": "content"})
        text = claude.play({"search": search})["search"].text
    assert text.count(f"= {project.SEARCH_WORD}(") == project.MATCH_COUNT
    assert text.count(project.SOURCE_FOLDER) <= len(project.SOURCE_FILES)
