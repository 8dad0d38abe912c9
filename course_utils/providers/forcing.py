"""Get a usable tool call out of a model: ask in a way that its server obeys, and check it."""

import json
from contextlib import suppress
from typing import Any
from uuid import uuid4

from langchain_core.messages import AIMessage, BaseMessage, SystemMessage
from langchain_core.messages.tool import tool_call
from langchain_core.utils.function_calling import convert_to_openai_tool
from langchain_core.utils.json_schema import dereference_refs
from pydantic import BaseModel, ValidationError

Options = dict[str, Any]  # a request's keyword arguments, spelt as OpenAI spells them
Tool = dict[str, Any]  # name, description, parameters
REMINDER = "Do not reply in prose. Reply with a tool call whose arguments fit the tool's schema."


def offered_tools(options: Options) -> list[Tool]:
    return [tool.get("function", tool) for tool in options.get("tools") or []]


def forced_tools(options: Options) -> list[Tool]:
    """Return the tools of which the model must call one; none if it is free to reply in prose."""
    choice = options.get("tool_choice")
    if choice in (None, False, "auto", "none"):
        return []
    name = choice.get("function", choice).get("name") if isinstance(choice, dict) else choice
    tools = offered_tools(options)
    return [tool for tool in tools if tool.get("name") == name] or tools


def wants_structure(options: Options) -> bool:
    return bool(forced_tools(options) or options.get("response_format"))


def instructed(messages: list[BaseMessage], instruction: str) -> list[BaseMessage]:
    """Add to the system message, since some servers accept only one, and first."""
    if messages and isinstance(messages[0], SystemMessage):
        return [SystemMessage(f"{messages[0].text}\n\n{instruction}"), *messages[1:]]
    return [SystemMessage(instruction), *messages]


def call_as_schema(tools: list[Tool]) -> dict[str, Any]:
    """A JSON schema for one tool's arguments or, among several, for a name with its arguments."""
    schemas = [{"description": t.get("description", ""), **t.get("parameters", {})} for t in tools]
    if len(tools) == 1:
        return {"name": tools[0]["name"], "schema": schemas[0]}
    calls = [
        {
            "type": "object",
            "properties": {"name": {"const": tool["name"]}, "arguments": dereference_refs(schema)},
            "required": ["name", "arguments"],
        }
        for tool, schema in zip(tools, schemas, strict=True)
    ]
    return {"name": "tool_call", "schema": {"anyOf": calls}}


def repair(reply: AIMessage, options: Options) -> None:
    """Accept what is right but for its wrapping: a call written as text, or JSON in a string."""
    forced = {tool.get("name"): tool for tool in forced_tools(options)}
    if wants_structure(options) and not reply.tool_calls and (value := _json_in(reply.text)) != "":
        name = next(iter(forced)) if len(forced) == 1 else None
        if str(value.get("name")) in forced and isinstance(value.get("arguments"), dict):
            name, value = value["name"], value["arguments"]
        if not forced:
            reply.content = json.dumps(value, ensure_ascii=False)
        elif name and set(forced[name].get("parameters", {}).get("required", [])) <= value.keys():
            reply.tool_calls = [tool_call(name=name, args=value, id=f"call_{uuid4().hex}")]
            reply.content = ""
    schemas = {tool.get("name"): tool.get("parameters", {}) for tool in offered_tools(options)}
    for call in reply.tool_calls:
        call["args"] = _unquoted(call["args"], schemas.get(call["name"], {}))


def fault(reply: AIMessage, options: Options, schema: Any) -> str:
    """Say what is wrong with a reply, to the model and to the learner; "" if nothing is."""
    if reply.invalid_tool_calls:
        return f"it has arguments that are not JSON: {reply.invalid_tool_calls[0]['args']!s:.120}"
    if not wants_structure(options):
        return ""
    names = [tool.get("name") for tool in forced_tools(options)]
    calls = [call for call in reply.tool_calls if not names or call["name"] in names]
    if reply.tool_calls and not calls:
        return f"it called {reply.tool_calls[0]['name']}"
    if calls:
        return _misfit(calls[0]["args"], schema) if schema else ""
    if not names and _json_in(reply.text) != "":
        return ""
    return f"it is prose: {reply.text[:120]!r}"


def _misfit(arguments: dict[str, Any], schema: Any) -> str:
    if isinstance(schema, type) and issubclass(schema, BaseModel):
        try:
            schema.model_validate(arguments)
        except ValidationError as error:
            first = error.errors()[0]
            return f"it did not fit ({'.'.join(map(str, first['loc']))}: {first['msg']})"
        return ""
    required = convert_to_openai_tool(schema)["function"].get("parameters", {}).get("required", [])
    missing = [name for name in required if name not in arguments]
    return f"it left out {', '.join(missing)}" if missing else ""


def _json_in(text: str) -> Any:
    """Return the object in a reply, after any thinking and inside any code fence, or ""."""
    answer = text.rpartition("</think>")[2]
    for candidate in (text, answer, *answer.split("```")[1:2]):
        with suppress(ValueError):
            if isinstance(value := json.loads(candidate.removeprefix("json")), dict):
                return value
    return ""


def _unquoted(value: Any, schema: Any) -> Any:
    """Parse each string that stands where the schema takes a list or an object, and no string."""
    forms = schema.get("anyOf", [schema]) if isinstance(schema, dict) else []
    types = {str(form.get("type")) for form in forms} - {"null"}
    if isinstance(value, str) and types and types <= {"array", "object"}:
        with suppress(ValueError):
            value = json.loads(value)
    for form in forms:
        if isinstance(value, dict) and "properties" in form:
            return {
                key: _unquoted(item, form["properties"].get(key)) for key, item in value.items()
            }
        if isinstance(value, list) and "items" in form:
            return [_unquoted(item, form["items"]) for item in value]
    return value
