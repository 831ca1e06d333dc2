"""Real agents work through the gateway, which is killed and given other settings in mid-task."""

import base64
import json
import re
import threading
from dataclasses import dataclass
from itertools import pairwise
from pathlib import Path

import pytest
from harness import project
from harness.dialects import CLOSING_TEXT, INPUT_TOKENS
from harness.drivers.agent import KEY, Agent
from harness.drivers.claude import Claude
from harness.drivers.codex import Codex, CodexCodeMode
from harness.drivers.copilot import Copilot
from harness.drivers.pi import Pi
from harness.gateway import Gateway
from harness.network import HOST, CompanyProxy, serve_securely
from harness.sandbox import PATIENCE_SECONDS, Sandbox, extend, write
from harness.stage import prepared

# A tenth of the suite, so that no agent cuts the run before the gateway sees it.
TEST_RUN = f"{project.TEST_RUN} -k test_invoice_01 -k rounds_up"
LEDGER = [f"entry_{number} = settle(account_{number}, amount={number * 7})" for number in range(60)]
CACHE_MARKER = re.compile(r',"cache_control":\{[^{}]*\}')
# Holds the agent in a tool call, when no request is under way.
PAUSE = """\
import os, time
open("paused", "w").close()
while not os.path.exists("resumed"):
    time.sleep(0.05)
print("resumed")
"""


def each(*drivers):
    marked = [pytest.param(d, id=d.__name__, marks=pytest.mark.xdist_group(d.__name__)) for d in drivers]
    return pytest.mark.parametrize("driver", marked, indirect=True)


@pytest.fixture(scope="module")
def driver(request):
    return request.param


@dataclass
class Session:
    results: dict
    requests: list
    billed: list
    stored: bytes


def restart_in_the_pause(sandbox, gateway, ended):
    while not (sandbox.project / "paused").exists():
        if ended.wait(0.05):
            return
    try:
        # Were the earlier results decided again, they would now keep their passing tests.
        write(sandbox.home / ".config/tare/config.toml", "lossless = true\n")
        gateway.restart()
    finally:
        write(sandbox.project / "resumed", "")


def recall(agent):
    def step(results):
        note = re.search(r"tare recall (\w+)", results["test run"].text)
        return agent.shell(f"tare recall {note[1] if note else 'no-note'}")

    return step


def billed(sandbox):
    return json.loads(sandbox.run(sandbox.tare, "gain", "--format", "json"))["gateway"]


@pytest.fixture(scope="module")
def session(driver, tmp_path_factory):
    with prepared(driver, tmp_path_factory.mktemp("gateway")) as agent:
        sandbox, ended = agent.sandbox, threading.Event()
        sandbox.install_tare()
        write(sandbox.project / "pause.py", PAUSE)
        write(sandbox.project / "ledger.py", "\n".join(LEDGER) + "\n")
        steps = {
            "test run": agent.shell(TEST_RUN),
            "read": agent.read("ledger.py"),
            "cat": agent.shell("cat ledger.py"),
            "pause": agent.shell("python3 pause.py"),
            "lossless run": agent.shell(TEST_RUN),
            "cat again": agent.shell("cat ledger.py"),
            "recall": recall(agent),
        }
        with Gateway(sandbox, agent.model.url) as gateway:
            agent.connect(gateway.url)
            restarter = threading.Thread(target=restart_in_the_pause, args=(sandbox, gateway, ended))
            restarter.start()
            try:
                results = agent.play(steps)
            finally:
                ended.set()
                restarter.join(PATIENCE_SECONDS)
        stored = b"".join(path.read_bytes() for path in (sandbox.home / ".local/share/tare").iterdir())
        return Session(results, agent.model.requests, billed(sandbox), stored)


def history(request):
    """The very text of the request's messages, less its cache markers and its closing bracket."""
    text = request.raw.decode()
    start = re.search(r'"(messages|input)":(?=\[)', text).end()
    _, end = json.JSONDecoder().raw_decode(text, start)
    return CACHE_MARKER.sub("", text[start : end - 1])


@each(Claude, Pi, Codex, CodexCodeMode, Copilot)
class TestThroughARestart:
    def test_each_history_starts_with_the_one_before(self, session):
        assert len(session.requests) > len(session.results)
        for before, after in pairwise(map(history, session.requests)):
            assert after[: len(before)] == before

    def test_a_run_arrives_small_with_its_failure_and_its_status(self, driver, session):
        text = session.results["test run"].text
        assert project.FAILURE in text and project.PASSING_TEST not in text
        assert re.search(driver.status_pattern.format(1), text, re.MULTILINE)

    def test_the_new_settings_apply_to_new_results(self, session):
        assert "resumed" in session.results["pause"].text
        assert project.PASSING_TEST in session.results["lossless run"].text

    def test_a_file_stands_once_and_is_then_pointed_to(self, session):
        assert all(line in session.results["read"].text for line in LEDGER)
        assert " same as " in session.results["cat"].text
        assert LEDGER[30] not in session.results["cat"].text

    def test_a_file_that_is_asked_for_again_after_a_note_comes_whole(self, driver, session):
        text = session.results["cat again"].text
        if driver is CodexCodeMode:
            assert " same as " in text and "tare recall " in text
        else:
            assert all(line in text for line in LEDGER)

    def test_recall_brings_back_what_was_cut(self, session):
        assert session.results["recall"].text.count("... ok") == 100

    def test_usage_is_in_the_ledger_and_the_key_is_not(self, session):
        # The kill may come before the ledger has the request that led to the pause.
        assert sum(model["fresh"] for model in session.billed) >= INPUT_TOKENS * len(session.results)
        assert any(KEY in value for value in session.requests[-1].headers.values())
        assert KEY.encode() not in session.stored


def run_through_gateway(agent: Agent, *more: str) -> None:
    """Runs one task with no `--upstream`, so that the agent's own settings must tell it."""
    sandbox = agent.sandbox
    sandbox.install_tare()
    agent.model.play({"test run": agent.shell(TEST_RUN)})
    command = ["--", agent.program, *agent.headless(), *agent.flags, *more]
    planned = sandbox.run(sandbox.tare, "gateway", "--dry-run", *command)
    assert re.search(rf"relay to ({agent.model.url}|https://{HOST})\b", planned), planned
    assert CLOSING_TEXT in sandbox.run(sandbox.tare, "gateway", *command)
    assert "tare recall" in agent.model.results["test run"].text
    assert sum(model["requests"] for model in billed(sandbox)) >= 2


@each(Claude, Pi, Codex)
def test_a_companys_proxy_and_authority_are_used_and_the_proxy_sees_no_key(
    driver: type[Agent], tmp_path: Path
) -> None:
    with prepared(driver, tmp_path) as agent, CompanyProxy(agent.model) as proxy:
        sandbox, authority = agent.sandbox, str(serve_securely(agent.model, tmp_path))
        agent.connect(f"https://{HOST}")
        del sandbox.env["NO_PROXY"], sandbox.env["HTTPS_PROXY"]
        network = {"HTTPS_PROXY": proxy.url, "HTTP_PROXY": proxy.url}
        network["CODEX_CA_CERTIFICATE" if driver is Codex else "NODE_EXTRA_CA_CERTS"] = authority
        if driver is Claude:
            extend(sandbox.home / ".claude/settings.json", {"env": network})
        else:
            sandbox.env |= network
        run_through_gateway(agent)
    assert any(head.startswith(f"CONNECT {HOST}:443 ") for head in proxy.heads)
    assert not [head for head in proxy.heads if KEY in head or "127.0.0.1" in head]
    assert any(KEY in value for value in agent.model.requests[-1].headers.values())


def log_in_with_chatgpt(sandbox: Sandbox) -> None:
    claims = {"exp": 2**32, "https://api.openai.com/auth": {"chatgpt_plan_type": "plus"}}
    parts = (json.dumps(part).encode() for part in ({"alg": "none"}, claims, KEY))
    token = ".".join(base64.urlsafe_b64encode(part).decode().rstrip("=") for part in parts)
    tokens = {"id_token": token, "access_token": KEY, "refresh_token": KEY, "account_id": "dummy"}
    login = {"auth_mode": "chatgpt", "tokens": tokens, "last_refresh": "2100-01-01T00:00:00Z"}
    write(sandbox.home / ".codex/auth.json", login)
    del sandbox.env["CODEX_API_KEY"]


@each(Codex)
def test_codexs_own_base_url_stays_the_upstream_with_a_chatgpt_login_and_flags(
    driver: type[Agent], tmp_path: Path
) -> None:
    with prepared(driver, tmp_path) as agent:
        config, url = agent.sandbox.home / ".codex/config.toml", agent.model.url
        urls = f'openai_base_url = "{url}/backend-api/codex"\nchatgpt_base_url = "{url}/backend-api"\n'
        text = config.read_text().replace('model_provider = "scripted"\n', urls)
        write(config, text.replace("[features]\n", "[features]\nenable_request_compression = false\n"))
        log_in_with_chatgpt(agent.sandbox)
        run_through_gateway(agent, "-c", "model_reasoning_effort=low")
    assert {request.path for request in agent.model.requests} == {"/backend-api/codex/responses"}
    assert agent.model.requests[-1].headers["chatgpt-account-id"] == "dummy"
