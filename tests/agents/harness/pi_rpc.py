"""Drives Pi through its RPC mode, which reports what its terminal UI would show."""

import json
import subprocess
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from itertools import count
from queue import Queue
from typing import IO

from .dialects import Json, text_of
from .drivers.pi import Pi
from .model import Results, Script
from .sandbox import PATIENCE_SECONDS


class PiRpc:
    def __init__(self, pi: Pi, stdin: IO[str], stdout: IO[str]) -> None:
        self.pi = pi
        # Everything that Pi has reported, in order.
        self.events: list[Json] = []
        self._stdin = stdin
        self._lines: Queue[str | None] = Queue()
        self._ids = count()
        threading.Thread(target=self._read, args=(stdout,), daemon=True).start()

    def request(self, kind: str, choice: str | None = None, **fields: object) -> Json:
        """Sends a request and returns its data. A picker gets `choice`, or is dismissed."""
        request_id = str(next(self._ids))
        self._send({"id": request_id, "type": kind, **fields})
        event = self._until(lambda event: event.get("id") == request_id or event.get("method") == "select")
        if event["type"] != "response":
            answer = {"cancelled": True} if choice is None else {"value": choice}
            self._send({"type": "extension_ui_response", "id": event["id"], **answer})
        response = self._first(lambda event: event["type"] == "response" and event.get("id") == request_id)
        assert response["success"], response
        data: Json = response.get("data", {})
        return data

    def slash(self, command: str, choice: str | None = None) -> None:
        self.request("prompt", choice, message=command)

    def play(self, script: Script) -> Results:
        self.pi.model.play(script)
        # Queued, in case Pi is still finishing the turn before.
        self._send({"type": "prompt", "message": "Go on.", "streamingBehavior": "followUp"})
        self._until(lambda event: event["type"] == "agent_end")
        return {name: self.pi.model.results[name] for name in script}

    def shown(self, method: str) -> list[Json]:
        return [event for event in self.events if event.get("method") == method]

    def footer(self) -> str:
        """The latest footer text, with its colours."""
        self._first(lambda event: event.get("method") == "setStatus")
        return str(self.shown("setStatus")[-1]["statusText"])

    def await_footer(self, text: str) -> None:
        self._first(lambda event: text in event.get("statusText", ""))

    def commands(self) -> list[str]:
        commands = self.request("get_commands")["commands"]
        return [command["name"] for command in commands if command["source"] == "extension"]

    def _first(self, wanted: Callable[[Json], bool]) -> Json:
        return next(filter(wanted, self.events), None) or self._until(wanted)

    def _until(self, wanted: Callable[[Json], bool]) -> Json:
        while line := self._lines.get(timeout=PATIENCE_SECONDS):
            event: Json = json.loads(line)
            self.events.append(event)
            assert event["type"] != "extension_error", event
            if wanted(event):
                return event
        raise AssertionError(f"Pi exited after {self.events[-3:]}")

    def _send(self, message: Json) -> None:
        print(json.dumps(message), file=self._stdin, flush=True)

    def _read(self, stdout: IO[str]) -> None:
        for line in stdout:
            self._lines.put(line)
        self._lines.put(None)


@contextmanager
def pi_rpc(pi: Pi, *flags: str) -> Iterator[PiRpc]:
    """Also requires that Pi prints nothing on stderr."""
    log = pi.sandbox.root / "stderr.log"
    argv = [str(pi.program), "--mode", "rpc", *pi.flags, *flags]
    with (
        open(log, "w") as stderr,
        pi.sandbox.start(argv, subprocess.PIPE, subprocess.PIPE, stderr) as process,
    ):
        assert process.stdin and process.stdout
        yield PiRpc(pi, process.stdin, process.stdout)
        process.stdin.close()
        process.wait(PATIENCE_SECONDS)
    assert log.read_text() == ""


def system_prompt(pi: Pi) -> str:
    """As it stood in the latest request."""
    return text_of(pi.model.requests[-1].body["system"])


def user_commands(pi: Pi) -> list[str]:
    """The messages in the latest request that report a `!` command."""
    texts = (text_of(message["content"]) for message in pi.model.requests[-1].body["messages"])
    return [text for text in texts if text.startswith("Ran `")]
