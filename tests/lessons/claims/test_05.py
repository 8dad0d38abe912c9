"""What lesson 5 says about keeping a note private."""

from tools.lesson_code import run_lesson


def test_nostream_hides_the_note_from_messages_but_not_from_updates():
    lesson, _ = run_lesson(5, through="c3413234")

    def streamed(mode):
        parts = lesson.noting_concierge.stream(lesson.enquiry, stream_mode=mode, version="v2")
        return str([part["data"] for part in parts])

    assert "commission" not in streamed("messages")
    assert "commission" in streamed("updates")
