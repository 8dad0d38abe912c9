"""Judge a reply against a reference: it agrees if it has most of the reference's words."""

import re

from langchain_core.messages import ToolCall

from course_utils.offline.prompt import Prompt
from course_utils.offline.structure import with_blanks
from course_utils.offline.words import keywords

_PAIR = re.compile(
    r"^(?:reference(?: answer)?|参考答案)[:：](.+?)^(?:reply|answer|response|回答)[:：](.*)",
    re.I | re.M | re.S,
)
ENOUGH = 0.6


def apply(prompt: Prompt) -> list[ToolCall] | None:
    pair = _PAIR.search(prompt.request)
    if not pair or len(prompt.tools) != 1 or prompt.tool_choice in ("auto", "none"):
        return None
    form = prompt.tools[0]
    wanted = keywords(pair[1])
    shared = wanted & keywords(pair[2])
    by_type = {
        "boolean": bool(shared) and len(shared) >= ENOUGH * len(wanted),
        "string": f"The reply has {len(shared)} of the reference's {len(wanted)} key words.",
    }
    verdict = {
        name: by_type[spec["type"]]
        for name, spec in form.parameters.get("properties", {}).items()
        if spec.get("type") in by_type and "enum" not in spec
    }
    return [ToolCall(name=form.name, args=with_blanks(verdict, form.parameters), id=None)]
