"""What lesson 23 says about where PostgreSQL keeps a value."""

import pytest

from tools.lesson_code import run_lesson

pytestmark = pytest.mark.full  # starts a server


def test_a_string_is_copied_into_every_checkpoint_and_is_measured():
    no_second_process = {"subprocess.run(": "dict(command=", ", check=True)": ")"}
    no_second_process['store.get(("profiles", "mei"), "home").value'] = ""
    lesson, _ = run_lesson(23, through="0eeac88b", changes=no_second_process)
    with lesson.database, lesson.pool:
        trip = {"city": "x" * 100_000, "stops": ["pandas"]}
        lesson.planner.invoke(trip, {"configurable": {"thread_id": "long"}})
        blobs = lesson.sql("SELECT channel FROM checkpoint_blobs WHERE thread_id = %s", "long")
        assert {row["channel"] for row in blobs} == {"__start__", "stops"}
        # The input's blob, its write, and the checkpoints before and after the node.
        assert lesson.kilobytes("long") == pytest.approx(400, abs=10)
