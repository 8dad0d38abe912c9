"""Count the model calls and tokens of each lesson: python -m benchmarks.usage [1 2 ...]

Each lesson runs once, without its exercises, on the offline model. Only calls to `chat_model()` in
the kernel count. Tokens are `count_tokens` estimates, tool schemas included. The offline model is
terse: a real model writes more, and later turns then read more too.
"""

import argparse
import json

from nbformat.v4 import new_code_cell, new_notebook

from benchmarks.real_model import cells_to_run, uses_a_model
from course_utils.lessons.catalogue import Lesson, lessons
from course_utils.lessons.notebooks import text_of
from course_utils.lessons.running import execute
from course_utils.paths import NOTEBOOKS
from course_utils.settings import OFFLINE_SETTINGS

METER = """
import course_utils.providers.chat as _chat
from course_utils import count_tokens as _count
_usage = [0, 0, 0]

class _Metered(_chat.OfflineChatModel):
    def _reply(self, messages, **options):
        reply, tools = super()._reply(messages, **options), options.get("tools")
        _usage[0] += 1
        _usage[1] += _count([*messages, str(tools)] if tools else messages)
        _usage[2] += _count(reply)
        return reply

_chat.OfflineChatModel = _Metered
"""


def usage_of(lesson: Lesson) -> list[int]:
    notebook = new_notebook()
    notebook.cells = [new_code_cell(METER), *cells_to_run(lesson), new_code_cell("print(_usage)")]
    execute(notebook, NOTEBOOKS, OFFLINE_SETTINGS)
    return list(json.loads(text_of(notebook.cells[-1])))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("lessons", nargs="*", type=int, help="lesson numbers; the default is all")
    wanted = parser.parse_args().lessons
    chosen = [each for each in lessons() if not wanted or each.number in wanted]
    usage = {lesson.name: usage_of(lesson) for lesson in filter(uses_a_model, chosen)}
    usage["All"] = [sum(column) for column in zip(*usage.values(), strict=True)] or [0, 0, 0]
    print("| Lesson | Model calls | Input tokens | Output tokens |\n|---|--:|--:|--:|")
    for name, (calls, read, written) in usage.items():
        print(f"| {name} | {calls} | {read:,} | {written:,} |")


if __name__ == "__main__":
    main()
