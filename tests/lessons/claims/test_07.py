"""What lessons 6 and 7 say about `defer` and `Send`."""

from exercises.steps import nodes_by_step
from tools.lesson_code import run_lesson


def test_a_deferred_node_does_not_wait_for_a_send_that_has_not_started():
    lesson, _ = run_lesson(7, through="be347a68")
    steps = nodes_by_step(lesson.builder.compile(), {"cities": ["Kyoto"]})
    assert steps == [["propose_cities"], ["judge", "write_pitch"], ["judge"]]
