"""Get structure out of a model: ask for it plainly, and check that it came."""

import json
import re
from typing import Any
from uuid import uuid4

from langchain_core.messages import AIMessage, BaseMessage, SystemMessage
from langchain_core.messages.tool import tool_call
from langchain_core.utils.function_calling import convert_to_openai_tool
from pydantic import BaseModel, ValidationError

Options = dict[str, Any]  # a request's keyword arguments, spelt as OpenAI spells them
REMINDER = "Do not reply in prose. Reply with a tool call whose arguments fit the tool's schema."


def forced_tools(options: Options) -> list[dict[str, Any]]:
    """Return the tools of which the model must call one; none if it is free to reply in prose."""
    choice = options.get("tool_choice")
    if choice in (None, False, "auto", "none"):
        return []
    functions = [tool.get("function", tool) for tool in options.get("tools", [])]
    name = choice.get("function", choice).get("name") if isinstance(choice, dict) else choice
    return [function for function in functions if function.get("name") == name] or functions


def wants_structure(options: Options) -> bool:
    return bool(forced_tools(options) or options.get("response_format"))


def instructed(messages: list[BaseMessage], instruction: str) -> list[BaseMessage]:
    """Add to the system message, since some servers accept only one, and first."""
    if messages and isinstance(messages[0], SystemMessage):
        return [SystemMessage(f"{messages[0].text}\n\n{instruction}"), *messages[1:]]
    return [SystemMessage(instruction), *messages]


def adopt_json(reply: AIMessage, options: Options) -> None:
    """Where one tool was demanded and its arguments came as text, make them the call."""
    tools = forced_tools(options)
    if len(tools) != 1 or reply.tool_calls or (arguments := _json_object(reply.text)) is None:
        return
    if set(tools[0].get("parameters", {}).get("required", [])) <= arguments.keys():
        call_id = f"call_{uuid4().hex}"
        reply.tool_calls = [tool_call(name=tools[0]["name"], args=arguments, id=call_id)]
        reply.content = ""


def fault(reply: AIMessage, options: Options, schema: Any) -> str:
    """Say what the model did instead of giving the structure asked for; "" if it gave it."""
    names = [tool.get("name") for tool in forced_tools(options)]
    calls = [call for call in reply.tool_calls if not names or call["name"] in names]
    if reply.invalid_tool_calls:
        return "it wrote arguments that are not JSON"
    if reply.tool_calls and not calls:
        return f"it called {reply.tool_calls[0]['name']}"
    if calls:
        return _misfit(calls[0]["args"], schema) if schema else ""
    if not names and _json_object(reply.text) is not None:
        return ""
    return f"it replied in prose: {reply.text[:120]!r}"


def _misfit(arguments: dict[str, Any], schema: Any) -> str:
    if isinstance(schema, type) and issubclass(schema, BaseModel):
        try:
            schema.model_validate(arguments)
        except ValidationError as error:
            first = error.errors()[0]
            return f"its answer did not fit ({'.'.join(map(str, first['loc']))}: {first['msg']})"
        return ""
    required = convert_to_openai_tool(schema)["function"].get("parameters", {}).get("required", [])
    missing = [name for name in required if name not in arguments]
    return f"it left out {', '.join(missing)}" if missing else ""


def _json_object(text: str) -> dict[str, Any] | None:
    try:
        value = json.loads(re.sub(r"^```(json)?|```$", "", text.strip()))
    except ValueError:
        return None
    return value if isinstance(value, dict) else None
