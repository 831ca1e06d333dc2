"""Hermes, which comes from PyPI."""

import fcntl
import subprocess
import sys
from pathlib import Path

from ..dialects import Call
from ..npm import FOLDER
from ..sandbox import write
from .agent import KEY, PROMPT, Agent, Rules


class Hermes(Agent):
    name = "hermes"
    package = "hermes-agent"
    version = "0.19.0"
    status_pattern = r'"exit_code": {}\b'

    def install(self) -> Path:
        folder = FOLDER / self.name
        folder.mkdir(parents=True, exist_ok=True)
        with open(folder / "install.lock", "w") as lock:
            fcntl.flock(lock, fcntl.LOCK_EX)
            if not (folder / "bin/pip").exists():
                subprocess.run([sys.executable, "-m", "venv", folder], check=True)
            pip = [str(folder / "bin/pip"), "install", "--quiet", "--disable-pip-version-check"]
            subprocess.run([*pip, f"{self.package}=={self.version}"], check=True)
        return folder / "bin"

    def configure(self, url: str, rules: Rules) -> None:
        model = {"provider": "custom", "base_url": f"{url}/v1", "api_key": KEY, "default": "scripted"}
        settings = {
            "model": {**model, "context_length": 200_000},
            "plugins": {"enabled": ["tare"]},
            # It would download a scanner of commands, and packages as it needs them.
            "security": {"tirith_enabled": False, "allow_lazy_installs": False},
        }
        write(self.sandbox.home / ".hermes/config.yaml", settings)

    def headless(self) -> list[str]:
        return ["--oneshot", PROMPT]

    def shell(self, command: str) -> Call:
        return Call("terminal", {"command": command})
