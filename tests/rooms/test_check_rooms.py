"""Plants each kind of fault in a small repository, and expects `scripts/check-rooms` to name it."""

import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

SCRIPT = Path(__file__).resolve().parents[2] / "scripts/check-rooms"
TOP, LOW = "crates/tare-top/", "crates/tare-low/"
SOUND = {
    "ARCHITECTURE.md": "| Top | `tare-top`, `tare-top::a` |\n| Low | `tare-low` |\n| End | `tare-top::c` |\n",
    TOP + "Cargo.toml": "[dependencies]\ntare-low.workspace = true\n",
    TOP + "src/lib.rs": "mod a;\nmod b;\nmod c;\npub use a::Thing;\n",
    TOP + "src/a.rs": "use crate::b::Part;\nuse tare_low::Base;\n",
    TOP
    + "src/b/mod.rs": "mod a;\n// Not crate::a.\n#[cfg(test)]\nmod tests {\n    use crate::a::Thing;\n}\n",
    TOP + "src/b/a.rs": "use super::a::Own;\n",
    TOP + "src/c.rs": "",
    LOW + "Cargo.toml": "",
    LOW + "src/lib.rs": "",
}


def check(changes: dict[str, str]) -> tuple[int, str]:
    with tempfile.TemporaryDirectory() as folder:
        for name, text in (SOUND | changes).items():
            path = Path(folder, name)
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_text(text)
        run = subprocess.run([sys.executable, SCRIPT, folder], capture_output=True, text=True, check=False)
    return run.returncode, run.stdout


class CheckRooms(unittest.TestCase):
    def assert_found(self, file: str, text: str, fault: str) -> None:
        status, printed = check({file: text})
        self.assertEqual(status, 1)
        self.assertIn(fault, printed)

    def test_comments_and_unit_tests_make_no_circle(self) -> None:
        self.assertEqual(check({}), (0, "Dependencies run one way.\n"))

    def test_a_circle_of_modules_in_each_spelling(self) -> None:
        for file, text in [
            ("b/mod.rs", "use crate::a::Thing;"),
            ("b/mod.rs", "use super::a::Thing;"),
            ("b/mod.rs", "use crate::Thing;"),
            ("b/mod.rs", "use crate::{\n    c::{X, Y},\n    a as other,\n};"),
            ("b/a.rs", "fn f() { super::super::a::run() }"),
        ]:
            with self.subTest(text):
                self.assert_found(TOP + "src/" + file, text, "a circle: tare-top::")

    def test_a_circle_of_crates(self) -> None:
        for table in ["dependencies", "dev-dependencies", "target.'cfg(unix)'.dependencies"]:
            with self.subTest(table):
                self.assert_found(LOW + "Cargo.toml", f"[{table}]\ntare-top = '1'\n", "a circle: tare-")

    def test_a_room_that_uses_one_above_it(self) -> None:
        self.assert_found(TOP + "src/c.rs", "use crate::a::Thing;", "tare-top::c uses tare-top::a,")
        self.assert_found(TOP + "src/c.rs", "use tare_low::Base;", "tare-top::c uses tare-low,")

    def test_a_crate_that_the_table_lacks(self) -> None:
        self.assert_found("ARCHITECTURE.md", "| Top | `tare-top` |\n", "tare-low has no room")


if __name__ == "__main__":
    unittest.main()
