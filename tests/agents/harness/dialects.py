"""The model APIs that the agents speak: how a reply is written, and where a request holds tool results."""

import json
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any

Json = dict[str, Any]

CLOSING_TEXT = "The script is over."
# Each reply is billed alike. The fresh input and the cached input are apart.
INPUT_TOKENS, CACHED_TOKENS, OUTPUT_TOKENS = 120, 50, 9


@dataclass(frozen=True)
class Call:
    """A tool call. Arguments that are text, not an object, go to a free-form tool."""

    tool: str
    arguments: Json | str


@dataclass(frozen=True)
class Result:
    """A tool's result, as the model received it."""

    text: str
    is_error: bool = False


@dataclass(frozen=True)
class Dialect:
    path_ending: str
    # The events that stream a call with the given ID, or the closing text if there is no call.
    reply: Callable[[Call | None, str], list[Json]]
    results: Callable[[Json], Iterator[tuple[str, Result]]]
    stream_ending: str = ""


def text_of(content: str | list[Json]) -> str:
    return content if isinstance(content, str) else "\n".join(block.get("text", "") for block in content)


def _anthropic_reply(call: Call | None, call_id: str) -> list[Json]:
    block: Json = {"type": "text", "text": ""}
    delta = {"type": "text_delta", "text": CLOSING_TEXT}
    if call:
        block = {"type": "tool_use", "id": call_id, "name": call.tool, "input": {}}
        delta = {"type": "input_json_delta", "partial_json": json.dumps(call.arguments)}
    usage = {
        "input_tokens": INPUT_TOKENS,
        "cache_read_input_tokens": CACHED_TOKENS,
        "output_tokens": OUTPUT_TOKENS,
    }
    message = {"id": f"msg_{call_id}", "type": "message", "role": "assistant", "model": "scripted"}
    return [
        {"type": "message_start", "message": {**message, "content": [], "usage": usage}},
        {"type": "content_block_start", "index": 0, "content_block": block},
        {"type": "content_block_delta", "index": 0, "delta": delta},
        {"type": "content_block_stop", "index": 0},
        {
            "type": "message_delta",
            "delta": {"stop_reason": "tool_use" if call else "end_turn"},
            "usage": usage,
        },
        {"type": "message_stop"},
    ]


def _anthropic_results(request: Json) -> Iterator[tuple[str, Result]]:
    for message in request["messages"]:
        for block in message["content"] if isinstance(message["content"], list) else []:
            if block["type"] == "tool_result":
                yield block["tool_use_id"], Result(text_of(block["content"]), block.get("is_error", False))


def _chat_reply(call: Call | None, call_id: str) -> list[Json]:
    delta: Json = {"content": CLOSING_TEXT}
    if call:
        function = {"name": call.tool, "arguments": json.dumps(call.arguments)}
        delta = {"tool_calls": [{"index": 0, "id": call_id, "type": "function", "function": function}]}
    chunk = {
        "id": f"chatcmpl-{call_id}",
        "object": "chat.completion.chunk",
        "created": 0,
        "model": "scripted",
    }
    ending = {"index": 0, "delta": {}, "finish_reason": "tool_calls" if call else "stop"}
    usage = {
        "prompt_tokens": INPUT_TOKENS + CACHED_TOKENS,
        "prompt_tokens_details": {"cached_tokens": CACHED_TOKENS},
        "completion_tokens": OUTPUT_TOKENS,
        "total_tokens": INPUT_TOKENS + CACHED_TOKENS + OUTPUT_TOKENS,
    }
    return [
        {**chunk, "choices": [{"index": 0, "delta": {"role": "assistant", **delta}, "finish_reason": None}]},
        {**chunk, "choices": [ending], "usage": usage},
    ]


def _chat_results(request: Json) -> Iterator[tuple[str, Result]]:
    for message in request["messages"]:
        if message["role"] == "tool":
            yield message["tool_call_id"], Result(text_of(message["content"]))


def _responses_reply(call: Call | None, call_id: str) -> list[Json]:
    item: Json
    if call is None:
        item = {
            "type": "message",
            "role": "assistant",
            "content": [{"type": "output_text", "text": CLOSING_TEXT}],
        }
    elif isinstance(call.arguments, str):
        item = {"type": "custom_tool_call", "call_id": call_id, "name": call.tool, "input": call.arguments}
    else:
        item = {"type": "function_call", "call_id": call_id, "name": call.tool}
        item["arguments"] = json.dumps(call.arguments)
    item["id"] = f"item_{call_id}"
    response = {"id": f"resp_{call_id}"}
    usage = {
        "input_tokens": INPUT_TOKENS + CACHED_TOKENS,
        "input_tokens_details": {"cached_tokens": CACHED_TOKENS},
        "output_tokens": OUTPUT_TOKENS,
        "total_tokens": INPUT_TOKENS + CACHED_TOKENS + OUTPUT_TOKENS,
    }
    return [
        {"type": "response.created", "response": response},
        {"type": "response.output_item.done", "output_index": 0, "item": item},
        {"type": "response.completed", "response": {**response, "output": [item], "usage": usage}},
    ]


def _responses_results(request: Json) -> Iterator[tuple[str, Result]]:
    for item in request["input"]:
        if item.get("type") in ("function_call_output", "custom_tool_call_output"):
            yield item["call_id"], Result(text_of(item["output"]))


def _gemini_reply(call: Call | None, call_id: str) -> list[Json]:
    part: Json = {"text": CLOSING_TEXT}
    if call:
        part = {"functionCall": {"id": call_id, "name": call.tool, "args": call.arguments}}
    candidate = {"content": {"role": "model", "parts": [part]}, "finishReason": "STOP"}
    usage = {
        "promptTokenCount": INPUT_TOKENS + CACHED_TOKENS,
        "cachedContentTokenCount": CACHED_TOKENS,
        "candidatesTokenCount": OUTPUT_TOKENS,
    }
    return [{"candidates": [candidate], "usageMetadata": usage}]


def _gemini_results(request: Json) -> Iterator[tuple[str, Result]]:
    for content in request["contents"]:
        for part in content["parts"]:
            if answer := part.get("functionResponse"):
                response = answer["response"]
                yield answer["id"], Result(response.get("error", response.get("output")), "error" in response)


DIALECTS = [
    Dialect("/messages", _anthropic_reply, _anthropic_results),
    Dialect("/chat/completions", _chat_reply, _chat_results, stream_ending="data: [DONE]\n\n"),
    Dialect("/responses", _responses_reply, _responses_results),
    Dialect(":streamGenerateContent", _gemini_reply, _gemini_results),
]
