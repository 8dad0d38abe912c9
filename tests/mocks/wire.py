"""Replies in OpenAI's wire format and in DashScope's native one."""

import json
from uuid import uuid4

from tests.mocks.server import Reply


def error(native, status, code, message, headers=None):
    if native:
        body = {"code": code, "message": message, "request_id": "request-1"}
    else:
        body = {"error": {"code": code, "message": message, "type": code, "param": None}}
    return Reply(body, status, headers or {})


def openai_chat(reply, tokens, request, finish=None):
    finish = finish or _finish(reply)
    usage = {"prompt_tokens": tokens[0], "completion_tokens": tokens[1]}
    usage["total_tokens"] = sum(tokens)
    head = {"id": f"chatcmpl-{uuid4().hex}", "created": 0, "model": request.body["model"]}
    if not request.body.get("stream"):
        choice = {"index": 0, "message": _message(reply), "finish_reason": finish}
        return Reply(head | {"object": "chat.completion", "choices": [choice], "usage": usage})
    choices = [{"delta": delta, "finish_reason": None} for delta in _deltas(reply)]
    choices.append({"delta": {}, "finish_reason": finish})
    chunks = [{"choices": [{"index": 0} | choice]} for choice in choices]
    if request.body.get("stream_options", {}).get("include_usage"):
        chunks.append({"choices": [], "usage": usage})
    head["object"] = "chat.completion.chunk"
    return Reply([*(f"data: {json.dumps(head | chunk)}" for chunk in chunks), "data: [DONE]"])


def native_chat(reply, tokens, request, finish=None):
    finish = finish or _finish(reply)
    usage = {"input_tokens": tokens[0], "output_tokens": tokens[1], "total_tokens": sum(tokens)}

    def frame(message, reason):
        choice = {"message": message, "finish_reason": reason}
        return {"request_id": "request-1", "usage": usage, "output": {"choices": [choice]}}

    if request.headers.get("x-dashscope-sse") != "enable":
        return Reply(frame(_message(reply), finish))
    messages = [*_deltas(reply), {"role": "assistant", "content": ""}]
    if not request.body["parameters"].get("incremental_output"):
        messages = list(_cumulative(messages))
    frames = [*(frame(message, "null") for message in messages[:-1]), frame(messages[-1], finish)]
    return Reply([native_event("result", 200, each) for each in frames])


def native_event(kind, status, data):
    return f"id:1\nevent:{kind}\n:HTTP_STATUS/{status}\ndata:{json.dumps(data)}"


def _finish(reply):
    return "tool_calls" if reply.tool_calls else "stop"


def _message(reply):
    calls = [
        {
            "index": index,
            "id": call["id"],
            "type": "function",
            "function": {"name": call["name"], "arguments": _arguments(call["args"])},
        }
        for index, call in enumerate([*reply.tool_calls, *reply.invalid_tool_calls])
    ]
    return {"role": "assistant", "content": reply.text} | ({"tool_calls": calls} if calls else {})


def _arguments(args):
    return args if isinstance(args, str) else json.dumps(args, ensure_ascii=False)


def _deltas(reply):
    """Text and arguments come in pieces; only a call's first piece has its id and name."""
    for piece in _pieces(reply.text):
        yield {"role": "assistant", "content": piece}
    for call in _message(reply).get("tool_calls", []):
        first, *rest = _pieces(call["function"]["arguments"])
        parts = [call | {"function": call["function"] | {"arguments": first}}]
        parts += [call | {"id": "", "function": {"arguments": piece}} for piece in rest]
        for part in parts:
            yield {"role": "assistant", "content": "", "tool_calls": [part]}


def _pieces(text):
    size = max(4, len(text) // 12)
    return [text[start : start + size] for start in range(0, len(text), size)]


def _cumulative(deltas):
    content, calls = "", {}
    for delta in deltas:
        content += delta["content"]
        for part in delta.get("tool_calls", []):
            call = calls.get(
                part["index"], part | {"function": part["function"] | {"arguments": ""}}
            )
            arguments = call["function"]["arguments"] + part["function"]["arguments"]
            calls[part["index"]] = call | {"function": call["function"] | {"arguments": arguments}}
        so_far = {"tool_calls": list(calls.values())} if calls else {}
        yield {"role": "assistant", "content": content} | so_far
