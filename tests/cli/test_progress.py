import csv
import io
import os
import sys
from contextlib import chdir
from pathlib import Path

import pytest

from course_utils.cli import main
from course_utils.cli.lab import lesson_to_open
from course_utils.lessons import working_copy
from course_utils.passes import record_pass

pytestmark = pytest.mark.usefixtures("course")
EVERYTHING = [("lesson_00", "greet"), ("lesson_00", "wave"), ("lesson_01", "leave")]


def learner(folder, *passes):
    working_copy.update(Path(folder))
    with chdir(folder):
        for lesson, exercise in passes:
            record_pass(lesson, exercise)
    return folder


def test_one_learner_sees_counts_and_the_next_step(capsys):
    learner("my-course", ("lesson_00", "greet"), ("lesson_01", "leave"), ("lesson_00", "retired"))
    assert main(["progress"]) == 0
    assert capsys.readouterr().out.splitlines() == [
        "00_hello 1/2",
        "01_bye   1/1 done",
        "",
        "2 of 3 exercises passed.",
        "Next: open 00_hello.ipynb and do the exercise wave.",
    ]


def test_the_end_is_announced(capsys):
    main(["progress", learner("mei", *EVERYTHING)])
    assert "finished the course" in capsys.readouterr().out


def test_without_a_copy_it_says_how_to_get_one(capsys):
    assert main(["progress"]) == 1
    assert "course init" in capsys.readouterr().err


def test_a_class_is_one_aligned_table(capsys):
    learner("omar/my-course")
    assert main(["progress", learner("小梅/my-course", *EVERYTHING), "omar"]) == 0
    assert capsys.readouterr().out.splitlines() == [
        "learner  00 01 total note",
        "(out of) 2  1  3",
        "小梅     2  1  3",
        "omar     0  0  0",
    ]


def test_a_pattern_is_expanded_where_the_shell_does_not(capsys):
    learner("class/ana"), learner("class/mei")
    assert main(["progress", "--csv", "class/*"]) == 0
    assert capsys.readouterr().out.splitlines()[2:] == ["ana,0,0,0,", "mei,0,0,0,"]


def test_csv_keeps_names_as_text_and_notes_a_bad_folder(capsys):
    folders = [learner("=1+1", EVERYTHING[0]), learner("Li, 梅"), learner("ana"), "absent"]
    Path("ana/progress.json").write_bytes(b"{")
    assert main(["progress", "--csv", *folders]) == 1
    text = capsys.readouterr().out
    assert text.startswith("\ufeff")
    rows = list(csv.reader(io.StringIO(text)))
    assert rows[2:4] == [["'=1+1", "1", "0", "1", ""], ["Li, 梅", "0", "0", "0", ""]]
    assert "is damaged" in rows[4][-1]
    assert "not a working copy" in rows[5][-1]


@pytest.mark.skipif(sys.platform != "linux", reason="other systems refuse such a name")
def test_a_name_that_is_not_utf8_does_not_hide_the_class(capsys):
    folders = [learner(os.fsdecode("梅".encode("gbk") + b"\xff")), learner("omar")]
    assert main(["progress", "--csv", *folders]) == 0
    assert capsys.readouterr().out.endswith("\\xff,0,0,0,\nomar,0,0,0,\n")


def test_a_start_opens_where_the_learner_left_off():
    copy = Path(learner("mei")).resolve()
    assert lesson_to_open(copy) == "00_hello.ipynb"
    with (copy / "01_bye.ipynb").open("a", encoding="utf-8") as saved:
        saved.write("\n")
    assert lesson_to_open(copy) == "01_bye.ipynb"
    assert lesson_to_open(Path(learner("omar", *EVERYTHING[:2])).resolve()) == "01_bye.ipynb"
