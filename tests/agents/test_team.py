"""A set-up that one member of a team has committed, on the machines of the others."""

import json
import shutil
from pathlib import Path

import pytest
from harness.drivers.agent import Rules
from harness.drivers.claude import Claude
from harness.sandbox import Sandbox, write
from harness.stage import prepared

pytestmark = pytest.mark.xdist_group("team")

COMMAND = "python3 -c \"print('waiting for the server\\n' * 200)\""


@pytest.mark.parametrize("machine", ["with tare", "with tare wired too", "without tare"])
def test_a_committed_set_up_works_once_or_not_at_all(machine: str, tmp_path: Path) -> None:
    author = Sandbox(tmp_path / "author")
    author.install_tare()
    author.run("tare", "init", "--team")
    with prepared(Claude, tmp_path / "colleague", Rules(allow=("python3",), deny=())) as claude:
        sandbox = claude.sandbox
        shutil.copytree(author.project / ".claude", sandbox.project / ".claude")
        shutil.rmtree(author.root)
        write(
            sandbox.home / ".claude.json",
            {"projects": {str(sandbox.project): {"hasTrustDialogAccepted": True}}},
        )
        if machine == "with tare":
            sandbox.install_tare()
        elif machine == "with tare wired too":
            claude.wire()
        results = claude.play({"run": claude.shell(COMMAND), "recall": claude.shell("tare recall")})

    whole = "\n".join(["waiting for the server"] * 200)
    if machine == "without tare":
        assert results["run"].text == whole and not results["run"].is_error
        assert not (sandbox.home / ".local/share/tare").exists()
        return
    assert "[tare: 200 times]" in results["run"].text
    assert results["recall"].text.strip() == whole
    history = json.loads(sandbox.run("tare", "gain", "--history", "--format", "json"))["history"]
    assert [row["way"] for row in history if row["command"] == COMMAND] == ["recall", "hook"]
