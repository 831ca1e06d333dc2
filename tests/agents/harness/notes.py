"""Reads a file's view as a model must: with nothing but the earlier results of its request to go by."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from .dialects import Json, text_of

NOTE = re.compile(
    r"\[tare: (?:lines? (?P<first>\d+)(?:-(?P<last>\d+))?|(?P<count>\d+) lines?) same as "
    r"(?P<place>in|all of|between these two lines in|lines? (?P<there>\d+)(?:-\d+)? of) "
    r"the (?:(?P<back>\d+)\w\w )?(?:previous|last) (?P<tool>\w+)(?: of lines (?P<span>\d+-\d+))? of this file"
    r"(?:; tare recall \w+)?\]"
)
MARK = re.compile(r"\[(\d+)\]\t?")
NUMBERED = re.compile(r"(\d+)(?:\t|: |:?$)(.*)")
# What an agent puts around a file's text, and tare's word on the marks.
FRAME = re.compile(
    r"(?s)\A\[tare: file reads [^\n]*\n|<path>.*?<content>\n|\n\n\(End of file.*|\s*<system-reminder>.*"
)

# A line's number, if its tool gives one, and its text.
Line = tuple[int | None, str]


@dataclass(frozen=True)
class Read:
    id: str
    tool: str
    arguments: Json
    text: str


def reads_in(request: Json) -> list[Read]:
    """The answered calls in a request to Anthropic's API."""
    lists = [message["content"] for message in request["messages"] if isinstance(message["content"], list)]
    blocks = [block for content in lists for block in content]
    calls = {block["id"]: block for block in blocks if block["type"] == "tool_use"}
    results = [(calls[it["tool_use_id"]], it["content"]) for it in blocks if it["type"] == "tool_result"]
    return [Read(call["id"], call["name"], call["input"], text_of(content)) for call, content in results]


def expand(reads: list[Read]) -> str:
    """The file's text that the last of `reads` stands for. Its line numbers must run on from 1."""
    shown = list(_lines(reads[-1]))
    lines = [line for at in range(len(shown)) for line in _expand_line(reads, shown, at)]
    assert all(number in (None, at + 1) for at, (number, _) in enumerate(lines)), lines
    return "\n".join(text for _, text in lines).rstrip("\n")


def _lines(read: Read) -> Iterator[Line]:
    number, is_sparse = None, False
    for line in FRAME.sub("", read.text).split("\n"):
        if mark := MARK.fullmatch(line):
            number, is_sparse = int(mark[1]), True
        elif line.startswith("[tare: "):
            yield None, line
        elif not is_sparse and (numbered := NUMBERED.fullmatch(line)):
            yield int(numbered[1]), numbered[2]
        else:
            yield number, line
            number = number and number + 1


def _span(read: Read) -> str:
    notes = [(number, NOTE.fullmatch(text)) for number, text in _lines(read)]
    numbers = [
        int(it) for number, note in notes for it in (note.group("first", "last") if note else [number]) if it
    ]
    return f"{min(numbers)}-{max(numbers)}"


def _expand_line(reads: list[Read], shown: list[Line], at: int) -> list[Line]:
    if not shown[at][1].startswith("[tare: "):
        return [shown[at]]
    note = NOTE.fullmatch(shown[at][1])
    assert note, f"unreadable: {shown[at][1]}"
    alike = [it for it in reads[:-1] if (it.tool, it.arguments) == (note["tool"], reads[-1].arguments)]
    alike = [it for it in alike if not note["span"] or _span(it) == note["span"]]
    source = list(_lines(alike[-int(note["back"] or 1)]))
    first = int(note["first"] or 0)
    count = int(note["count"] or int(note["last"] or first) + 1 - first)
    if note["place"].startswith("between"):
        [start], [end] = (
            [n for n, it in enumerate(source) if it[1] == shown[at + side][1]] for side in (-1, 1)
        )
        assert end - start - 1 == count
        start += 1
    else:
        wanted = int(note["there"] or first)
        start = 0 if note["place"] == "all of" else [number for number, _ in source].index(wanted)
    return [(first + n if first else None, text) for n, (_, text) in enumerate(source[start : start + count])]
