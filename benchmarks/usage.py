"""Count the model calls and tokens of each lesson: python benchmarks/usage.py [01 02 ...]

Each lesson runs once, without its exercises, through the qwen: client against the tests' mock.
Tokens are `count_tokens` estimates, tool schemas included. The offline model writes the replies,
and is terse: a real model writes more, and later turns then read more too.
"""

import argparse
from contextlib import ExitStack

from tests.mocks.lessons import lessons_with_a_model, run_lessons
from tests.mocks.provider import MockProvider


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("lessons", nargs="*", help="lesson numbers; the default is all")
    wanted = tuple(parser.parse_args().lessons) or ("",)
    paths = [path for path in lessons_with_a_model() if path.name.startswith(wanted)]
    if not paths:
        parser.error("none of those lessons uses a model")
    with ExitStack() as stack:
        mocks = {path: stack.enter_context(MockProvider("qwen")) for path in paths}
        run_lessons((path, "qwen", mock) for path, mock in mocks.items())

    usage = {path.stem: mock.usage for path, mock in mocks.items()}
    usage["All"] = [call for calls in usage.values() for call in calls]
    print("| Lesson | Model calls | Input tokens | Output tokens |\n|---|--:|--:|--:|")
    for lesson, calls in usage.items():
        read, written = (sum(call[side] for call in calls) for side in (0, 1))
        print(f"| {lesson} | {len(calls)} | {read:,} | {written:,} |")


if __name__ == "__main__":
    main()
