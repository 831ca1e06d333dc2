"""The project that the agents work in: a git repository with a long test suite, of which one test fails."""

from .sandbox import Sandbox, write

TEST_RUN = "python3 -m unittest -v"
TEST_COUNT = 1000
# A line for each test, then the failure and the summary.
TEST_RUN_LINES = TEST_COUNT + 13
FAILURE = "AssertionError: 41 != 42"
# Early in the run, where an agent that keeps only the end of long output has lost it.
PASSING_TEST = "test_invoice_0150"

SUITE = f"""\
import unittest


class Invoices(unittest.TestCase):
    def test_invoice_0500_rounds_up(self):
        self.assertEqual(41, 42)


for number in range(1, {TEST_COUNT}):
    setattr(Invoices, f"test_invoice_{{number:04}}", lambda self: None)

# On a busy machine, OpenCode drops the output that it has not read when a command ends.
__import__("atexit").register(__import__("time").sleep, 1)
"""

# File text that looks like what tare removes from other output.
NOTES_FILE = "notes.txt"
NOTES = [
    *(f"test_saved_{number:03} (test_old.Saved.test_saved_{number:03}) ... ok" for number in range(60)),
    *["Downloading 45%"] * 20,
    "    indented, with spaces after   ",
    "the end",
]
# With no run of lines in common, so that no read can point back to the other.
OTHER_NOTES_FILE = "older-notes.txt"
OTHER_NOTES = [
    line.replace("saved", "stored").replace("the end", "no more").replace("45%", "46%") for line in NOTES
]

SOURCE_FOLDER = "services/billing/src/invoices"
SEARCH_WORD = "apply_discount"
SOURCE_FILES = [f"{region}_rules.py" for region in ("north", "south", "east", "west")]
MATCHES_PER_FILE = 15
MATCH_COUNT = MATCHES_PER_FILE * len(SOURCE_FILES)


def create(sandbox: Sandbox) -> None:
    write(sandbox.project / "test_invoices.py", SUITE)
    write(sandbox.project / NOTES_FILE, "\n".join(NOTES) + "\n")
    write(sandbox.project / OTHER_NOTES_FILE, "\n".join(OTHER_NOTES) + "\n")
    for name in SOURCE_FILES:
        lines = (f"price_{number} = {SEARCH_WORD}({number})\n" for number in range(MATCHES_PER_FILE))
        write(sandbox.project / SOURCE_FOLDER / name, "".join(lines))
    sandbox.run("git", "init", "--quiet", "--initial-branch=main")
    sandbox.run("git", "commit", "--quiet", "--allow-empty", "--message", "Start")
