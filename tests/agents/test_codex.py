"""In Codex every shell reads tare's start-up file, which must filter only what the model itself reads."""

import json
import re

import pytest
from harness import project
from harness.dialects import Call
from harness.drivers.codex import Codex, CodexCodeMode
from harness.model import Results
from harness.sandbox import write
from harness.stage import prepared

pytestmark = pytest.mark.xdist_group("Codex")

RUN = project.TEST_RUN
FROM_A_PROGRAM = (
    "import subprocess as s; "
    f"print(s.run({RUN.split()}, stdout=s.PIPE, stderr=s.STDOUT).stdout.count(10))".replace("'", '"')
)
# Each counts the lines of the test run in a place where a program reads them.
READERS = {
    "redirect": f"{RUN} > run.log 2>&1; wc -l < run.log",
    "substitution": f'lines=$({RUN} 2>&1); echo "$lines" | wc -l',
    "process substitution": f"wc -l < <({RUN} 2>&1)",
    "nested bash": f"bash -c '{RUN}' 2>&1 | wc -l",
    "nested zsh": f"zsh -c '{RUN}' 2>&1 | wc -l",
    "group": f"{{ {RUN}; }} 2>&1 | wc -l",
    "nested shell": f"sh -c '{RUN}' 2>&1 | wc -l",
    "program": f"python3 -c '{FROM_A_PROGRAM}'",
}


@pytest.fixture(scope="module", params=["bash", "zsh"])
def results(request, tmp_path_factory):
    with prepared(Codex, tmp_path_factory.mktemp("wired")) as codex:
        start = write(codex.sandbox.home / ".zshenv", "greet() { echo hello; }\n")
        codex.sandbox.env["BASH_ENV"] = str(start)
        codex.wire()
        commands = {
            **READERS,
            "write home": "touch ~/probe",
            "compound": f"cd . && {RUN}",
            "their start-up file": "greet",
        }
        return codex.play({name: codex.shell(line, shell=request.param) for name, line in commands.items()})


@pytest.mark.parametrize("reader", READERS)
def test_a_program_reads_the_raw_output(results, reader):
    assert results[reader].text.endswith(f"Output:\n{project.TEST_RUN_LINES}\n")


def test_output_shrinks_although_the_sandbox_closes_the_home_folder(results):
    assert "read-only file system" in results["write home"].text.lower()
    assert "tare recall" in results["compound"].text
    assert project.FAILURE in results["compound"].text


def test_the_users_own_start_up_file_is_still_read(results):
    assert results["their start-up file"].text.endswith("Output:\nhello\n")


def test_no_note_promises_a_recall_where_nothing_can_be_saved(tmp_path):
    with prepared(Codex, tmp_path) as codex:
        codex.wire()
        codex.flags += ["--sandbox", "read-only"]
        text = codex.play({"run": codex.shell(f"{RUN} 2>&1 | tail -200")})["run"].text
    assert project.FAILURE in text and "test_invoice_0900" in text and "tare recall" not in text


def run(line: str = RUN, **options: object) -> str:
    return f"tools.exec_command({json.dumps({'cmd': line, 'yield_time_ms': 30_000} | options)})"


def script(source: str, yield_time_ms: int = 120_000) -> Call:
    return Call("exec", f'// @exec: {{"yield_time_ms": {yield_time_ms}}}\n{source}')


def passed(output: str) -> str:
    return f"text('passed: ' + ({output}.split('... ok').length - 1))"


# Codex cuts a long output before a script gets it.
SHORT_RUN, PASSED = f"{RUN} -k test_invoice_01", "passed: 100"
PRINTING = {
    "result": f"text(await {run(SHORT_RUN)})",
    "output": f"const {{output}} = await {run(SHORT_RUN)}; text(output)",
    "quotes": f"const cmd = `cd . &&\n{SHORT_RUN}`; text((await tools.exec_command({{cmd}})).output)",
    "side by side": f"(await Promise.allSettled([{run('true')}, {run(SHORT_RUN)}])).forEach(r => text(r))",
    "zsh": f"text(await {run(SHORT_RUN, shell='zsh')})",
}
PARSING = {
    "count": f"const r = await {run(SHORT_RUN)}; {passed('r.output')}",
    "print and count": f"const r = await {run(SHORT_RUN)}; text(r); {passed('r.output')}",
    "keep": f"store('run', await {run(SHORT_RUN)}); {passed('load(`run`).output')}",
}


@pytest.fixture(scope="module")
def scripts(tmp_path_factory):
    with prepared(CodexCodeMode, tmp_path_factory.mktemp("scripts")) as codex:
        codex.wire()
        return codex.play({name: script(source) for name, source in (PARSING | PRINTING).items()})


@pytest.mark.parametrize("name", PRINTING)
def test_a_script_that_only_prints_gets_the_view(scripts, name):
    assert "Ran 100 tests" in scripts[name].text and project.PASSING_TEST not in scripts[name].text


@pytest.mark.parametrize("name", PARSING)
def test_a_script_that_parses_gets_the_raw_output(scripts, name):
    assert scripts[name].text.endswith(PASSED)


def test_a_script_gets_raw_output_when_there_is_no_rollout_to_read(tmp_path):
    with prepared(CodexCodeMode, tmp_path) as codex:
        codex.wire()
        codex.flags.append("--ephemeral")
        assert project.PASSING_TEST in codex.play({"run": script(PRINTING["result"])})["run"].text


def test_the_rollout_is_found_where_commands_are_not_told_of_the_folder(tmp_path):
    with prepared(CodexCodeMode, tmp_path) as codex:
        folder = (codex.sandbox.home / ".codex").rename(codex.sandbox.home / "moved")
        codex.sandbox.env["CODEX_HOME"] = str(folder)
        codex.wire()
        codex.flags += ["-c", 'shell_environment_policy.inherit="core"']
        text = codex.play({"run": script(PRINTING["result"])})["run"].text
    assert "Ran 100 tests" in text and project.PASSING_TEST not in text


def test_a_script_that_runs_on_behind_a_later_one_still_gets_raw_output(tmp_path):
    wait = run("until test -e go; do sleep 0.1; done")
    behind = (
        f"await {wait}; const r = await {run(SHORT_RUN)}; await {run('touch done')}; {passed('r.output')}"
    )
    ahead = f"await {run('touch go; until test -e done; do sleep 0.1; done')}; {PRINTING['result']}"

    def rest(results: Results) -> Call:
        cell = re.findall(r"cell ID (\S+)", results["behind"].text)[0]
        return Call("wait", {"cell_id": cell, "yield_time_ms": 120_000})

    with prepared(CodexCodeMode, tmp_path) as codex:
        codex.wire()
        steps = {"behind": script(behind, yield_time_ms=1), "ahead": script(ahead), "rest": rest}
        results = codex.play({**steps, "after": script(PRINTING["result"])})
    assert results["rest"].text.endswith(PASSED)
    assert "Ran 100 tests" in results["after"].text and project.PASSING_TEST not in results["after"].text


@pytest.mark.parametrize("is_parsed", [True, False])
def test_the_rest_of_a_slow_command_goes_by_the_script_that_reads_it(tmp_path, is_parsed):
    start = run(f"until test -e go; do sleep 0.1; done; {SHORT_RUN}", yield_time_ms=5000)

    def rest(results: Results) -> Call:
        session = re.findall(r'"session_id":(\d+)', results["start"].text)[0]
        poll = f"tools.write_stdin({{session_id: {session}, yield_time_ms: 100000}})"
        ending = passed("r.output") if is_parsed else "text(r.output)"
        return script(f"await {run('touch go')}; const r = await {poll}; {ending}")

    with prepared(CodexCodeMode, tmp_path) as codex:
        codex.wire()
        text = codex.play({"start": script(f"text(await {start})"), "rest": rest})["rest"].text
    assert (PASSED if is_parsed else "Ran 100 tests") in text and project.PASSING_TEST not in text


@pytest.mark.parametrize("driver", [Codex, CodexCodeMode])
def test_an_early_look_shows_the_first_lines(tmp_path, driver):
    server = "echo Listening on 8080; for n in $(seq 600); do echo tick; sleep 0.1; done"
    with prepared(driver, tmp_path) as codex:
        codex.wire()
        look = codex.play({"look": codex.shell(server, yield_time_ms=7000)})["look"].text
    assert "Listening on 8080" in look and "[tare: " in look
