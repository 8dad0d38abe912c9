"""Write up notes, keeping their citations: repeat each statement that has a source."""

import re

from course_utils.offline.prompt import Prompt

_ORDER = re.compile(r"\bkeep\b[^.\n]*\bcitations?\b|保留[^。\n]*引用", re.I)
_CITED = re.compile(r"^(?:\w+[:：] ?|[-*•] )?(.+\[[^\]\n]+\][.。]?)$", re.M)


def apply(prompt: Prompt) -> str | None:
    if prompt.tools or not _ORDER.search(prompt.system):
        return None
    statements = dict.fromkeys(_CITED.findall(prompt.request))
    return " ".join(statements) or prompt.say(
        "The notes hold nothing that has a source.", "笔记里没有注明出处的内容。"
    )
