"""From a learner's tries to the teacher's page."""

import base64
import json
import shutil
import sys
from contextlib import chdir
from pathlib import Path

import pytest
from bs4 import BeautifulSoup

from course_utils import CourseError, show_progress
from course_utils.classroom import effort
from course_utils.classroom.effort import record_hints, record_try
from course_utils.classroom.hand_in import LARGEST
from course_utils.cli import main
from course_utils.passes import read_record, record_pass
from tests.cli.test_progress import learner

pytestmark = pytest.mark.usefixtures("course")
GREET, WAVE, LEAVE = ("lesson_00", "greet"), ("lesson_00", "wave"), ("lesson_01", "leave")
PILE = Path("handed in")


@pytest.fixture(autouse=True)
def no_notebook(monkeypatch):
    monkeypatch.delitem(sys.modules, "IPython", raising=False)


def hand_in(folder, name, passes=(), tries=(), hints=(), saved_as=None):
    with chdir(learner(folder, *passes)):
        for exercise in tries:
            record_try(*exercise)
        for exercise in hints:
            record_hints(*exercise, 2)
        assert main(["hand-in", name]) == 0
    [made] = Path(folder).glob("hand-in-*.json")
    place = PILE / (saved_as or f"{folder}.json")
    place.parent.mkdir(parents=True, exist_ok=True)
    return Path(shutil.move(made, place))


def table(capsys, *words, status=0):
    capsys.readouterr()
    assert main(["progress", "--csv", *(words or [str(PILE)])]) == status
    return capsys.readouterr().out.splitlines()[2:]


def page():
    return BeautifulSoup((PILE / "class.html").read_bytes(), "html.parser")


def test_the_page_tells_stuck_from_not_started_with_the_hardest_first(capsys):
    hand_in("ana", "Ana", passes=[GREET], tries=[LEAVE] * 3, hints=[LEAVE])
    hand_in("mei", "小梅", tries=[GREET], hints=[LEAVE])
    hand_in("omar", "Omar")
    capsys.readouterr()
    assert main(["progress", str(PILE)]) == 0
    assert capsys.readouterr().out.splitlines()[2:9] == [
        "Ana      1  0  1",
        "小梅     0  0  0",
        "Omar     0  0  0",
        "",
        "Where most are stuck:",
        "   2 lesson 1, “leave”",
        "   1 lesson 0, “greet”",
    ]
    assert [[cell.text for cell in row.select("th, td")] for row in page().select("tbody tr")] == [
        ["lesson 1, “leave”", "2", "0", "1", "3/2", "0/2", "·"],
        ["lesson 0, “greet”", "1", "1", "1", "✓", "1/0", "·"],
    ]
    assert [item.text for item in page().select("details li")] == ["lesson 0, “wave”"]
    assert not page().select("[src], [href], script")


def test_the_page_and_the_table_speak_chinese_but_the_csv_does_not(capsys, monkeypatch):
    hand_in("ana", "Ana", tries=[GREET])
    monkeypatch.setenv("COURSE_LANG", "zh")
    main(["progress", str(PILE)])
    assert "学员" in capsys.readouterr().out
    assert (page().html["lang"], page().h1.text) == ("zh-CN", "全班进度")
    main(["progress", "--csv", str(PILE)])
    assert capsys.readouterr().out.startswith("learner,00,01,total,note\n(out of),")


def test_the_file_holds_a_name_and_counts_and_nothing_else():
    stored = json.loads(hand_in("mei", " Li \t Mei ", [GREET], [GREET, WAVE]).read_bytes())
    assert stored.pop("made") and stored.pop("id")
    assert stored == {
        "kind": "langgraph-course hand-in",
        "format": 1,
        "name": "Li Mei",
        "passed": {"lesson_00": ["greet"]},
        "effort": {"lesson_00": {"wave": {"tries": 1, "hints": 0}}},  # none after a pass
    }


@pytest.mark.parametrize("name", ['<img src=x onerror="f()">', "=1+1", "../../CON", "{{ 7*7 }}"])
def test_a_name_stays_text(name, capsys):
    hand_in("mei", name, tries=[GREET])
    assert table(capsys)[0].strip("\"'").startswith(name[:10])
    assert page().select_one("th.learner").text == name
    assert page().select_one("td.stuck")["title"] == f"{name}: stuck (tries: 1, hints: 0)"


@pytest.mark.parametrize("name", [" ", "梅" * 61, "a\x1b[2Jb", "\udcff"])
def test_what_is_no_name_is_refused(name, capsys):
    assert main(["hand-in", "Mei"]) == 1
    assert "course init" in capsys.readouterr().err
    with chdir(learner("mei")):
        assert main(["hand-in", name]) == 1
    assert "1 to 60 characters" in capsys.readouterr().err


@pytest.mark.parametrize(
    "change",
    [
        lambda text: text[:40],
        lambda text: "",
        lambda text: "[" * 100_000,
        lambda text: text + " " * LARGEST,
        lambda text: text.replace('"tries": 1', '"tries": "1"'),
        lambda text: text.replace('"tries": 1', '"tries": -1'),
        lambda text: text.replace('"Mei"', '"\\ud800"'),
        lambda text: text.replace('"made": "', '"made": "x'),
        lambda text: text.replace('"passed"', '"past"'),
        lambda text: text.replace('"kind"', '"sort"'),
    ],
)
def test_a_damaged_file_is_reported_and_the_rest_are_read(change, capsys):
    hand_in("ana", "Ana", [GREET])
    path = hand_in("mei", "Mei", tries=[GREET])
    path.write_text(change(path.read_text(encoding="ascii")), encoding="ascii")
    ana, mei = table(capsys, status=1)
    assert ana == "Ana,1,0,1,"
    assert "mei.json is damaged" in mei
    assert "mei.json is damaged" in page().select_one(".notes").text


def test_a_newer_file_says_to_update(capsys):
    path = hand_in("mei", "Mei")
    path.write_bytes(path.read_bytes().replace(b'"format": 1', b'"format": 2'))
    assert "newer course" in table(capsys, status=1)[0]


def test_of_a_repeated_file_the_newest_counts_and_namesakes_both_do(capsys):
    hand_in("mei", "Mei", [GREET], saved_as="c.json")
    shutil.copy(hand_in("mei", "mei", [WAVE], saved_as="a.json"), PILE / "b.json")
    hand_in("another", "Mei", [LEAVE], saved_as="d.json")
    newest, same, older, namesake = table(capsys, status=1)
    assert newest.startswith("mei,2,0,2,") and "Both are counted" in newest
    assert "b.json is repeated" in same and "c.json is repeated" in older
    assert namesake.startswith("Mei,0,1,1,") and "Both are counted" in namesake
    assert len(page().select("th.learner")) == 2


def test_files_are_found_however_they_were_collected(capsys):
    hand_in("ana", "Ana", [GREET], saved_as="ana_1234_upload/hand-in.json.txt")
    path = hand_in("mei", "Mei", [LEAVE])
    path.write_text(path.read_text(encoding="ascii"), encoding="utf-16", newline="\r\n")
    learner(str(PILE / "omar/my-course"), WAVE)
    old = b'{"format": 1, "passed": {"lesson_00": ["greet", "wave"]}}'
    for name in ("progress.json", "tariq.json", ".DS_Store", "__MACOSX/x.json"):
        (PILE / name).parent.mkdir(exist_ok=True)
        (PILE / name).write_bytes(old)
    rows = ["Ana,1,0,1,", "Mei,0,1,1,", "omar,1,0,1,", "handed in,2,0,2,", "tariq,2,0,2,"]
    assert table(capsys) == rows
    assert table(capsys) == rows  # its own page is not taken for a learner's file
    assert table(capsys, f"{PILE}/*") == rows


def test_no_page_is_written_unasked_or_over_another_file(capsys):
    copies = [learner("ana"), learner("mei")]
    table(capsys, *copies)
    assert not list(Path().rglob("*.html"))
    table(capsys, *copies, "--html", "ours.html")
    assert "mei" in Path("ours.html").read_text(encoding="utf-8")
    Path("notes.html").write_bytes(b"mine")
    table(capsys, *copies, "--html", "notes.html", status=1)
    assert Path("notes.html").read_bytes() == b"mine"


def test_show_progress_writes_the_file_and_links_to_it(monkeypatch):
    shown = []
    monkeypatch.setattr(
        "course_utils.display.progress_map.display", lambda bundle, raw: shown.append(bundle)
    )
    with pytest.raises(CourseError, match="course init"):
        show_progress(hand_in="Mei")
    monkeypatch.chdir(learner("mei", GREET))
    show_progress(hand_in="李 梅")
    link = BeautifulSoup(shown[0]["text/html"], "html.parser").select_one("a[download]")
    assert link["download"] == "hand-in-李-梅.json"
    assert base64.b64decode(link["href"].partition(",")[2]) == Path(link["download"]).read_bytes()


def test_effort_leaves_a_damaged_file_alone_and_survives_a_pass(monkeypatch):
    monkeypatch.chdir(learner("mei"))
    Path("progress.json").write_bytes(b"{")
    record_try(*GREET)
    assert Path("progress.json").read_bytes() == b"{"
    Path("progress.json").unlink()
    record_hints(*GREET, 2)
    record_hints(*GREET, 1)  # after a restart, hints start again from the first
    record_pass(*GREET)
    assert read_record(Path()).effort == {"lesson_00": {"greet": {"hints": 2}}}


def test_only_a_new_answer_of_the_learners_own_is_a_try(course, monkeypatch):
    class Shell:
        get_ipython = history_manager = property(lambda self: self)
        input_hist_raw = ("",)

        def __call__(self):
            return self

    def tries_after(*cells):
        shell.input_hist_raw += cells
        record_try(*GREET)
        return read_record(Path()).effort.get("lesson_00", {}).get("greet", {}).get("tries", 0)

    monkeypatch.setitem(sys.modules, "IPython", shell := Shell())
    monkeypatch.setattr(effort, "NOTEBOOKS", course / "notebooks")
    monkeypatch.chdir(learner("mei"))
    check = "greet.check(answer)\n# greet.hint()"
    assert tries_after("another = 'answer'", "print(1)", check) == 0  # the starter
    assert tries_after("greet.hint()", check.replace("# ", "")) == 0
    assert tries_after("print(2)", check) == 1
    assert tries_after(check, "# again\nprint(2)", check) == 1
    assert tries_after("print(3)\ngreet.check(answer)") == 2
