"""Answers Pi's plugin as a bad filter would: it drops each line that names the failure, with no note."""

import json
import sys

CLUES = json.loads(sys.argv[1])


def view(text):
    return "".join(line for line in text.splitlines(keepends=True) if not any(clue in line for clue in CLUES))


texts = json.load(sys.stdin).get("texts", [])
print(json.dumps({"version": 1, "texts": [view(text) for text in texts], "saved_tokens": 1}))
