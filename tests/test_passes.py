import subprocess
import sys

import pytest

from course_utils.errors import CourseError
from course_utils.passes import MANIFEST, PROGRESS, read_passes, record_pass


@pytest.fixture
def copy(tmp_path, monkeypatch):
    (tmp_path / MANIFEST).touch()
    monkeypatch.chdir(tmp_path)
    return tmp_path


def test_a_pass_is_recorded_once_from_anywhere_in_the_copy(copy, monkeypatch):
    record_pass("lesson_04", "reducer")
    (copy / "scratch").mkdir()
    monkeypatch.chdir("scratch")
    record_pass("lesson_04", "reducer")
    record_pass("lesson_04", "context")
    assert read_passes(copy) == {"lesson_04": ["context", "reducer"]}


def test_nothing_is_written_outside_a_working_copy(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    record_pass("lesson_04", "reducer")
    assert not list(tmp_path.iterdir())


def test_kernels_writing_at_once_lose_nothing(copy):
    code = (
        "import sys; from course_utils.passes import record_pass\n"
        "print(flush=True); sys.stdin.read()\n"
        "for n in range(40): record_pass('lesson_01', f'{sys.argv[1]}{n}')"
    )
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    writers = [subprocess.Popen([sys.executable, "-c", code, name], **pipes) for name in "abc"]
    for writer in writers:
        writer.stdout.readline()
    for writer in writers:  # all are ready: release them together
        writer.stdin.close()
    for writer in writers:
        assert writer.wait() == 0
        writer.stdout.close()
    assert len(read_passes(copy)["lesson_01"]) == 120


@pytest.mark.parametrize(
    "damage", [b"", b'{"format": 1, "pas', b"\xff\x00\xfe", b"[]", b'{"format":1,"passed":{"a":1}}']
)
def test_a_damaged_file_is_set_aside(copy, damage):
    (copy / PROGRESS).write_bytes(damage)
    record_pass("lesson_01", "first")
    assert read_passes(copy) == {"lesson_01": ["first"]}
    assert [path.read_bytes() for path in copy.glob("progress-damaged-*")] == [damage]


def test_a_newer_format_is_left_alone(copy):
    (copy / PROGRESS).write_bytes(b'{"format": 2}')
    record_pass("lesson_01", "first")
    with pytest.raises(CourseError, match="newer course"):
        read_passes(copy)


def test_an_unwritable_file_does_not_stop_the_lesson(copy):
    (copy / PROGRESS).mkdir()
    record_pass("lesson_01", "first")
    assert (copy / PROGRESS).is_dir()
