"""Named rules for tasks that no general skill can serve. They are tried before the skills.

Each module here defines `apply(prompt)`, which returns text, a list of tool calls (the model adds
their ids), or None if the task is not its own. A rule computes from the prompt, as a skill does.
"""

import pkgutil
from collections.abc import Callable
from importlib import import_module

from langchain_core.messages import ToolCall

from course_utils.offline.prompt import Prompt

RULES: list[Callable[[Prompt], str | list[ToolCall] | None]] = [
    import_module(f"{__name__}.{module.name}").apply for module in pkgutil.iter_modules(__path__)
]
