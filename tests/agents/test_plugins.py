"""The plugins of agents that are not run here, installed by `init` and called as those agents call them."""

import itertools
import json

import pytest
from harness.sandbox import Sandbox, write

NOISE = "waiting for the server\n" * 50
VIEW = "waiting for the server [tare: 50 times]\n"


@pytest.fixture
def sandbox(tmp_path):
    sandbox = Sandbox(tmp_path)
    sandbox.install_tare()
    sandbox.run("tare", "init", "--global", "--agent", "cline,hermes,openclaw")
    return sandbox


def evaluate(sandbox, plugin, expression):
    script = f"""import plugin from {json.dumps(str(sandbox.home / plugin))};
        console.log(JSON.stringify(await ({expression})));"""
    return json.loads(sandbox.run("node", "--no-warnings", write(sandbox.root / "call.mjs", script)))


def test_cline_goes_by_the_whole_of_a_command_that_its_result_cuts_short(sandbox):
    commands = [f"./serve {'-v ' * 80}", f"./serve {'-q ' * 80}; cat notes.txt"]
    notice = " ... [command truncated: {} more chars; full command is in the tool call input]"
    results = [
        {"query": line[:200] + notice.format(len(line) - 200), "result": NOISE, "success": True}
        for line in commands
    ]
    event = {"toolCall": {"toolName": "run_commands"}, "input": {"commands": commands}}
    event["result"] = {"output": results}
    reply = evaluate(sandbox, ".cline/plugins/tare.ts", f"plugin.hooks.afterTool({json.dumps(event)})")
    assert [each["result"] for each in reply["result"]["output"]] == [VIEW, NOISE]


def test_openclaw_keeps_the_status_line(sandbox):
    ending = "error: no port is free\n\n(Command exited with code 3)"
    result = {"content": [{"type": "text", "text": NOISE + ending}]}
    result["details"] = {"status": "completed", "exitCode": 3}
    event = json.dumps({"toolName": "exec", "args": {"command": "./serve"}, "result": result})
    api = f"{{on() {{}}, registerAgentToolResultMiddleware: (middleware) => done(middleware({event}))}}"
    call = f"new Promise((done) => plugin.register({api}))"
    reply = evaluate(sandbox, ".openclaw/extensions/tare/plugins/tare.ts", call)
    assert reply["result"]["content"] == [{"type": "text", "text": VIEW + ending}]


@pytest.mark.parametrize(
    ("window", "cap"),
    [(None, 16_000), (16_000, 8_000), (99_999, 16_000), (100_000, 32_000), (200_000, 64_000)],
)
def test_openclaw_gets_a_view_that_fits_the_models_cap(sandbox, window, cap):
    trees = itertools.permutations(["alder", "birch", "cedar", "elder", "fir", "hazel", "oak"])
    result = {"content": [{"type": "text", "text": "\n".join(map(" ".join, trees))}]}
    result["details"] = {"status": "completed", "exitCode": 0}
    event = json.dumps({"toolName": "exec", "args": {"command": "./plant"}, "result": result})
    runs = json.dumps(
        [{"runId": "a", "contextTokenBudget": window}, {"runId": "b", "contextTokenBudget": 2000}]
    )
    api = f"""{{on: (_, observe) => {runs}.forEach(observe),
        registerAgentToolResultMiddleware: (middleware) => done(middleware({event}, {{runId: "a"}}))}}"""
    call = f"new Promise((done) => plugin.register({api}))"
    reply = evaluate(sandbox, ".openclaw/extensions/tare/plugins/tare.ts", call)
    assert cap / 2 < len(reply["result"]["content"][0]["text"]) <= cap


@pytest.mark.parametrize(("place", "expected"), [("local", json.dumps({"output": VIEW})), ("docker", None)])
def test_hermes_shrinks_only_what_can_be_recalled(sandbox, place, expected):
    call = {"tool_name": "terminal", "args": {"command": "./serve"}, "result": json.dumps({"output": NOISE})}
    sandbox.env |= {"PYTHONPATH": str(sandbox.home / ".hermes/plugins"), "TERMINAL_ENV": place}
    script = f"import json, tare; print(json.dumps(tare.transform(**{call!r}, tool_call_id='a')))"
    assert json.loads(sandbox.run("python3", "-c", script)) == expected
