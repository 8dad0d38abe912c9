"""What Qwen's API needs, by either route."""

from langchain_core.messages import BaseMessage

from course_utils.providers.forcing import REMINDER, Options, forced_tools, instructed
from course_utils.providers.real_model import Request


def for_qwen(messages: list[BaseMessage], options: Options) -> Request:
    """Qwen can be made to call one named tool, but can only be asked to call "any" of several."""
    forced = forced_tools(options)
    if len(forced) == 1:
        options["tool_choice"] = {"type": "function", "function": {"name": forced[0]["name"]}}
    elif forced:
        messages, options["tool_choice"] = instructed(messages, REMINDER), "auto"
    if options.get("tools"):
        options.setdefault("parallel_tool_calls", True)  # off by default, unlike elsewhere
    return messages, options
