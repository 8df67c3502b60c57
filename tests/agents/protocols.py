"""As much of the four model APIs as their CLIs need."""

import json
import os
import re
import shlex
from dataclasses import dataclass, replace
from typing import Any, Protocol

from script import Turn

Json = dict[str, Any]

# Every response reports the same usage.
FRESH_TOKENS = 100
CACHED_TOKENS = 40
OUTPUT_TOKENS = 10


@dataclass
class Conversation:
    model: str
    prompt: str
    tool_results: list[Any]


class Api(Protocol):
    def read(self, path: str, body: Json) -> Conversation: ...

    def events(self, turn: Turn, call_id: str) -> list[Json]: ...

    def error(self, status: int) -> Json: ...


def texts(parts: list[Json]) -> str:
    return "\n".join(part["text"] for part in parts if "text" in part)


def file_tool(
    turn: Turn, read: str, write: str, run: str, path_key: str = "file_path"
) -> tuple[str, Json] | None:
    """The name and arguments of a tool call, for the CLIs whose tools differ only in name."""
    return {
        "read": (read, {path_key: turn.subject}),
        "write": (write, {path_key: turn.subject, "content": turn.text}),
        "run": (run, {"command": turn.subject}),
    }.get(turn.action)


class Anthropic:
    def read(self, path: str, body: Json) -> Conversation:
        parts: list[Json] = []
        for message in body["messages"]:
            content = message["content"]
            parts += [{"text": content}] if isinstance(content, str) else content
        results = [part.get("content") for part in parts if "tool_use_id" in part]
        return Conversation(body["model"], texts(parts), results)

    def events(self, turn: Turn, call_id: str) -> list[Json]:
        block: Json = {"type": "text", "text": ""}
        delta = {"type": "text_delta", "text": turn.text}
        tool = file_tool(turn, "Read", "Write", "Bash")
        if turn.action == "delegate":
            task = {"description": "Help", "prompt": turn.subject, "run_in_background": False}
            tool = ("Agent", {"subagent_type": "general-purpose", **task})
        if tool:
            block = {"type": "tool_use", "id": call_id, "name": tool[0], "input": {}}
            delta = {"type": "input_json_delta", "partial_json": json.dumps(tool[1])}
        usage = {
            "input_tokens": FRESH_TOKENS,
            "cache_read_input_tokens": CACHED_TOKENS,
            "output_tokens": OUTPUT_TOKENS,
        }
        message = {
            "id": f"msg_{call_id}",
            "type": "message",
            "role": "assistant",
            "model": "claude-sonnet-4-5",
            "content": [],
            "usage": usage,
        }
        stop = {"stop_reason": "tool_use" if tool else "end_turn"}
        return [
            {"type": "message_start", "message": message},
            {"type": "content_block_start", "index": 0, "content_block": block},
            {"type": "content_block_delta", "index": 0, "delta": delta},
            {"type": "content_block_stop", "index": 0},
            {"type": "message_delta", "delta": stop, "usage": usage},
            {"type": "message_stop"},
        ]

    def error(self, status: int) -> Json:
        kind = {
            401: "authentication_error",
            404: "not_found_error",
            429: "rate_limit_error",
            529: "overloaded_error",
        }.get(status, "api_error")
        return {"type": "error", "error": {"type": kind, "message": "scripted failure"}}


class OpenAi:
    def read(self, path: str, body: Json) -> Conversation:
        items = body["input"]
        parts = [part for item in items if item.get("role") == "user" for part in item["content"]]
        results = [item["output"] for item in items if "output" in item]
        return Conversation(body["model"], texts(parts), results)

    def events(self, turn: Turn, call_id: str) -> list[Json]:
        item: Json = {
            "type": "message",
            "role": "assistant",
            "content": [{"type": "output_text", "text": turn.text}],
        }
        if call := self.tool_call(turn):
            code = f"text(await tools.{call})"
            item = {"type": "custom_tool_call", "name": "exec", "call_id": call_id, "input": code}
        usage = {
            "input_tokens": FRESH_TOKENS + CACHED_TOKENS,
            "input_tokens_details": {"cached_tokens": CACHED_TOKENS},
            "output_tokens": OUTPUT_TOKENS,
            "total_tokens": FRESH_TOKENS + CACHED_TOKENS + OUTPUT_TOKENS,
        }
        return [
            {"type": "response.created", "response": {"id": call_id}},
            {"type": "response.output_item.done", "item": item},
            {"type": "response.completed", "response": {"id": call_id, "usage": usage}},
        ]

    def tool_call(self, turn: Turn) -> str | None:
        if turn.action == "write":
            lines = "".join(f"+{line}\n" for line in turn.text.splitlines())
            patch = f"*** Begin Patch\n*** Add File: {turn.subject}\n{lines}*** End Patch"
            return f"apply_patch({json.dumps(patch)})"
        commands = {"read": f"cat {shlex.quote(turn.subject)}", "run": turn.subject}
        if turn.action in commands:
            return f"exec_command({json.dumps({'cmd': commands[turn.action]})})"
        return None

    def error(self, status: int) -> Json:
        return {"error": {"message": "scripted failure"}}


class OpenAiChat(OpenAi):
    """Chat completions, which OpenCode and Qwen Code speak."""

    def __init__(self) -> None:
        self.is_opencode = False
        self.worktree = ""

    def read(self, path: str, body: Json) -> Conversation:
        parts: list[Json] = []
        results = []
        for message in body["messages"]:
            content = message.get("content") or ""
            if message["role"] == "tool":
                results.append(content)
            elif message["role"] == "user":
                parts += [{"text": content}] if isinstance(content, str) else content
        if found := re.search(r"working in the directory: (.*)", texts(parts)):
            self.worktree = found[1]
        self.is_opencode = any(tool["function"]["name"] == "bash" for tool in body.get("tools", []))
        return Conversation(body["model"], texts(parts), results)

    def events(self, turn: Turn, call_id: str) -> list[Json]:
        delta: Json = {"role": "assistant", "content": turn.text}
        if tool := self.tool(turn):
            function = {"name": tool[0], "arguments": json.dumps(tool[1])}
            call = {"index": 0, "id": call_id, "type": "function", "function": function}
            delta = {"role": "assistant", "tool_calls": [call]}
        usage = {
            "prompt_tokens": FRESH_TOKENS + CACHED_TOKENS,
            "prompt_tokens_details": {"cached_tokens": CACHED_TOKENS},
            "completion_tokens": OUTPUT_TOKENS,
            "total_tokens": FRESH_TOKENS + CACHED_TOKENS + OUTPUT_TOKENS,
        }
        stop = {"index": 0, "delta": {}, "finish_reason": "tool_calls" if tool else "stop"}
        return [
            {"id": call_id, "choices": [{"index": 0, "delta": delta}]},
            {"id": call_id, "choices": [stop], "usage": usage},
        ]

    def tool(self, turn: Turn) -> tuple[str, Json] | None:
        if self.is_opencode:
            return file_tool(turn, "read", "write", "bash", path_key="filePath")
        if turn.action in ("read", "write"):  # Qwen Code takes only absolute paths.
            turn = replace(turn, subject=os.path.join(self.worktree, turn.subject))
        return file_tool(turn, "read_file", "write_file", "run_shell_command")

    def error(self, status: int) -> Json:
        """OpenCode passes on these words, and not the status."""
        words = {401: "Incorrect API key provided", 402: "Insufficient credits"}
        return {"error": {"message": words.get(status, "scripted failure")}}


class Google:
    def read(self, path: str, body: Json) -> Conversation:
        parts = [part for content in body["contents"] for part in content["parts"]]
        results = [part["functionResponse"] for part in parts if "functionResponse" in part]
        model = path.partition("/models/")[2].partition(":")[0]
        return Conversation(model, texts(parts), results)

    def events(self, turn: Turn, call_id: str) -> list[Json]:
        part: Json = {"text": turn.text}
        if tool := file_tool(turn, "read_file", "write_file", "run_shell_command"):
            part = {"functionCall": {"name": tool[0], "args": tool[1]}}
        usage = {
            "promptTokenCount": FRESH_TOKENS + CACHED_TOKENS,
            "cachedContentTokenCount": CACHED_TOKENS,
            "candidatesTokenCount": OUTPUT_TOKENS,
            "totalTokenCount": FRESH_TOKENS + CACHED_TOKENS + OUTPUT_TOKENS,
        }
        candidate = {"content": {"role": "model", "parts": [part]}, "finishReason": "STOP"}
        return [{"candidates": [candidate], "usageMetadata": usage}]

    def error(self, status: int) -> Json:
        name = {
            401: "UNAUTHENTICATED",
            404: "NOT_FOUND",
            429: "RESOURCE_EXHAUSTED",
            503: "UNAVAILABLE",
        }.get(status, "UNKNOWN")
        return {"error": {"code": status, "message": "scripted failure", "status": name}}


def api_for(path: str) -> Api | None:
    endpoint = path.partition("?")[0]
    if endpoint == "/v1/messages":
        return Anthropic()
    if endpoint == "/v1/responses":
        return OpenAi()
    if endpoint == "/v1/chat/completions":
        return OpenAiChat()
    return Google() if endpoint.endswith(":streamGenerateContent") else None
