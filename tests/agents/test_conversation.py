"""The agents whose plugins see the conversation: reads point back, and the history never changes."""

import json
import re
import subprocess
import time
import urllib.request
from dataclasses import dataclass

import pytest
from harness import notes
from harness.dialects import Call
from harness.drivers.agent import Rules
from harness.drivers.claude import Claude
from harness.drivers.opencode import OpenCode
from harness.drivers.pi import Pi
from harness.pi_rpc import pi_rpc
from harness.sandbox import PATIENCE_SECONDS, write
from harness.stage import prepared

pytestmark = pytest.mark.parametrize(
    "session",
    [
        pytest.param(d, id=d.__name__, marks=pytest.mark.xdist_group(d.__name__))
        for d in (Claude, Pi, OpenCode)
    ],
    indirect=True,
)

FILE, TASK = "rates.py", "Read the rates as a subagent."
LINES = [f"\trate_{n} = convert('region {n}', {n * 7})" if n % 9 else "" for n in range(1, 121)]
OLD, NEW = LINES[59], "\tpass\n\t# moved"
BEFORE = "\n".join(LINES)
AFTER = BEFORE.replace(OLD, NEW)


def edit(agent):
    path = str(agent.sandbox.project / FILE)
    return {
        Claude: Call("Edit", {"file_path": path, "old_string": OLD, "new_string": NEW}),
        OpenCode: Call("edit", {"filePath": path, "oldString": OLD, "newString": NEW}),
        Pi: Call("edit", {"path": FILE, "edits": [{"oldText": OLD, "newText": NEW}]}),
    }[type(agent)]


def delegate(agent):
    """Pi has no subagents."""
    task = {"description": "Read", "prompt": TASK}
    return {
        Claude: Call("Agent", {**task, "subagent_type": "general-purpose", "run_in_background": False}),
        OpenCode: Call("task", {**task, "subagent_type": "general"}),
    }.get(type(agent))


def compact(agent):
    if isinstance(agent, Claude):
        agent.sandbox.run(agent.program, "--print", "/compact Be brief.", "--continue", *agent.headless()[2:])
    elif isinstance(agent, Pi):
        write(agent.folder / "settings.json", {"compaction": {"keepRecentTokens": 1}})
        with pi_rpc(agent, "--continue") as pi:
            pi.request("compact", customInstructions="Be brief.")
    else:
        compact_opencode(agent)


def compact_opencode(agent):
    log = agent.sandbox.root / "server.log"
    argv = [agent.program, "serve", "--hostname", "127.0.0.1", "--port", "0"]
    with open(log, "w") as output, agent.sandbox.start(argv, subprocess.DEVNULL, output, output):
        deadline = time.monotonic() + PATIENCE_SECONDS
        while not (url := re.search(r"http://127\.0\.0\.1:\d+", log.read_text())):
            assert time.monotonic() < deadline, log.read_text()
            time.sleep(0.1)
        call = urllib.request.build_opener(urllib.request.ProxyHandler({})).open
        [main] = [it["id"] for it in json.load(call(f"{url[0]}/session")) if "parentID" not in it]
        model = json.dumps({"providerID": "anthropic", "modelID": "claude-sonnet-4-5"}).encode()
        call(
            urllib.request.Request(
                f"{url[0]}/session/{main}/summarize", model, {"content-type": "application/json"}
            )
        )


@dataclass
class Session:
    agent: object
    # The requests of the main conversation, before the compaction and after it.
    threads: list
    gain: dict

    def reads_until(self, step):
        """The answered calls of the first request that holds the step's result, up to that one."""
        each = (notes.reads_in(request.body) for request in self.agent.model.requests)
        return next(reads for reads in each if reads and reads[-1].id == self.agent.model.call_id(step))

    def text(self, step):
        return self.agent.model.results[step].text


@pytest.fixture(scope="module")
def session(request, tmp_path_factory):
    with prepared(request.param, tmp_path_factory.mktemp("conversation"), Rules(("true",), ())) as agent:
        write(agent.sandbox.project / FILE, BEFORE + "\n")
        agent.flags += {Claude: ["--allowedTools", "Edit,Agent"], Pi: ["--tools", "bash,read,edit"]}.get(
            type(agent), []
        )
        agent.wire()
        read, requests = agent.read(FILE), agent.model.requests
        script = {"first": read, "edit": edit(agent), "again": read, "straight after": read}
        if delegate(agent):
            agent.model.play({"subagent's first": read, "subagent's again": read}, TASK)
            script["delegate"] = delegate(agent)
        agent.play(script)
        before = [it.body for it in requests if TASK not in json.dumps(it.body["messages"][0])]
        compact(agent)
        start = len(requests)
        agent.play({"compacted": read, "pause": agent.shell("true"), "compacted again": read}, "--continue")
        agent.sandbox.run("tare", "init", "--global", "--uninstall")
        gain = json.loads(agent.sandbox.run("tare", "gain", "--format", "json"))["summary"]
        agent.sandbox.tare.unlink()
        agent.play({"removed": read}, "--continue")
        yield Session(agent, [before, [it.body for it in requests[start:]]], gain)


def points_back(text):
    return " same as " in text


def test_every_read_expands_to_the_file(session):
    reads = [name for name in session.agent.model.results if name not in ("edit", "delegate", "pause")]
    for step in reads:
        assert notes.expand(session.reads_until(step)) == (BEFORE if step == "first" else AFTER), step


def test_a_read_after_an_edit_shows_only_what_is_new(session):
    assert points_back(session.text("again")) and "# moved" in session.text("again")
    assert len(session.text("again")) < len(session.text("first")) / 5


def test_a_read_straight_after_a_note_is_whole_and_charged(session):
    assert "[tare: " not in session.text("straight after")
    assert session.gain["views_recalled"] == 1 and session.gain["total_saved"] > 0


def test_no_note_reaches_past_a_compaction(session):
    assert not points_back(session.text("compacted")) and points_back(session.text("compacted again"))


def test_a_subagent_points_only_to_its_own_reads(session):
    if not delegate(session.agent):
        pytest.skip("Pi has no subagents")
    assert not points_back(session.text("subagent's first")) and points_back(session.text("subagent's again"))


def test_missing_numbers_are_explained_once_in_each_context(session):
    for thread in session.threads:
        assert json.dumps(thread[-1]).count("leave most line numbers out") == (
            not isinstance(session.agent, Pi)
        )


def test_the_history_never_changes_even_once_tare_is_removed(session):
    assert "[tare: " not in session.text("removed")
    for thread in session.threads:
        for earlier, later in zip(thread, thread[1:], strict=False):
            known = notes.reads_in(earlier)
            assert notes.reads_in(later)[: len(known)] == known
            assert later["tools"] == earlier["tools"]
