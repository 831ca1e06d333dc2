"""Written by `tare init`. Shrinks commands' output on its way to the model, and never a script's copy."""

from __future__ import annotations

import json
import os
import subprocess
from collections import deque
from collections.abc import Callable, Mapping
from typing import NamedTuple, Protocol

BINARY = "@TARE@"
TIME_LIMIT_SECONDS = 5
MAX_SCRIPT_COMMANDS = 256
# How a script prints an output: by itself, in a dictionary, or as JSON.
SPELLINGS: tuple[Callable[[str], str], ...] = (str, repr, json.dumps)


class Context(Protocol):
    def register_hook(self, name: str, callback: Callable[..., str | None]) -> None: ...


class Command(NamedTuple):
    task: str
    line: object
    output: str
    exit_code: object


# The commands of the scripts that are running.
script_commands: deque[Command] = deque(maxlen=MAX_SCRIPT_COMMANDS)


def transform(
    tool_name: str,
    args: Mapping[str, object],
    result: str,
    task_id: str = "",
    tool_call_id: str = "",
    **_: object,
) -> str | None:
    """The result with views in it, or None to leave it as it is."""
    # In a container or on another machine, `tare recall` could not bring back what was cut.
    if tool_name not in ("terminal", "execute_code") or os.getenv("TERMINAL_ENV", "local") != "local":
        return None
    commands = take_commands(task_id) if tool_name == "execute_code" else []
    try:
        report = json.loads(result)
        output = report["output"]
    except (ValueError, LookupError, TypeError):
        return None
    if not isinstance(output, str) or not output:
        return None
    if tool_name == "terminal":
        command = Command(task_id, args.get("command"), output, report.get("exit_code"))
        # Only the model's own calls have an ID.
        if not tool_call_id:
            script_commands.append(command)
            return None
        commands = [command]
    for command in commands:
        output = with_view(output, command)
    return (
        None if output == report["output"] else json.dumps({**report, "output": output}, ensure_ascii=False)
    )


def take_commands(task: str) -> list[Command]:
    """The longest first, since one output may hold another."""
    commands = [command for command in script_commands.copy() if command.task == task]
    for command in commands:
        script_commands.remove(command)
    return sorted(commands, key=lambda command: -len(command.output))


def with_view(printed: str, command: Command) -> str:
    """Replaces the command's output where it stands whole, and only once."""
    for spell in SPELLINGS:
        if printed.count(spell(command.output)) == 1:
            view = shrink(command)
            return printed if view is None else printed.replace(spell(command.output), spell(view))
    return printed


def shrink(command: Command) -> str | None:
    """The view, or None if there is none or tare is missing, slow or broken."""
    result = {
        "tool": "terminal",
        "input": {"command": command.line},
        "output": command.output,
        "exit_code": command.exit_code,
        "session": command.task,
    }
    try:
        reply = subprocess.run(
            [BINARY, "hook", "hermes"],
            input=json.dumps(result).encode(),
            capture_output=True,
            timeout=TIME_LIMIT_SECONDS,
            check=True,
        )
        view = json.loads(reply.stdout)["output"]
    except (OSError, subprocess.SubprocessError, ValueError, LookupError, TypeError):
        return None
    return view if isinstance(view, str) else None


def register(context: Context) -> None:
    context.register_hook("transform_tool_result", transform)
