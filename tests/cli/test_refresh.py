import nbformat
import pytest

from course_utils.cli import main
from course_utils.lessons.notebooks import read_notebook
from tests.kernels import notebook_of, text_of

PICTURE = """
import uuid
display({"image/svg+xml": f"<svg>{uuid.uuid4()}</svg>", "text/plain": "timings"}, raw=True)
"""


@pytest.fixture
def path(tmp_path):
    return tmp_path / "第一 课.ipynb"


def test_saves_offline_outputs_and_a_second_run_changes_nothing(path, monkeypatch, capsys):
    monkeypatch.setenv("COURSE_MODEL", "deepseek:any")
    notebook = notebook_of(
        "import os, time\nprint(os.environ['COURSE_MODEL'], flush=True)\nprint('你好')",
        "import ipywidgets\nipywidgets.Text()",
        PICTURE,
    )
    notebook.cells[0].metadata["scrolled"] = True
    notebook.cells[2].metadata["tags"] = ["measured"]
    notebook.metadata["kernelspec"] = {"name": "elsewhere", "display_name": "Elsewhere"}
    nbformat.write(notebook, path)

    assert main(["refresh", str(path)]) == 0
    first, saved = path.read_bytes(), read_notebook(path)
    assert [cell.id for cell in saved.cells] == [cell.id for cell in notebook.cells]
    assert [output.text for output in saved.cells[0].outputs] == ["offline\n你好\n"]
    assert text_of(saved.cells[1]) == "Text(value='')\n"
    assert saved.cells[0].metadata == {}

    assert main(["refresh", str(path)]) == 0
    assert path.read_bytes() == first
    assert capsys.readouterr().out == f"{path.name}: saved\n{path.name}: unchanged\n"


def test_a_failing_cell_is_shown_and_the_file_is_kept(path, capsys):
    nbformat.write(notebook_of("print(1)", "1 / 0"), path)
    before = path.read_bytes()
    assert main(["refresh", str(path)]) == 1
    assert path.read_bytes() == before
    assert "ZeroDivisionError" in capsys.readouterr().err


def test_an_edit_made_during_the_run_is_kept(path, capsys):
    nbformat.write(notebook_of(f"open({path.name!r}, 'wb', buffering=0).write(b'edited')"), path)
    assert main(["refresh", str(path)]) == 1
    assert path.read_bytes() == b"edited"
    assert "edited while it ran" in capsys.readouterr().err


@pytest.mark.parametrize("content", [None, b"", b"[]", b"{}", b"\xff", b'{"nbformat": 4}'])
def test_what_is_not_a_notebook_is_named(path, content, capsys):
    if content is not None:
        path.write_bytes(content)
    assert main(["refresh", str(path)]) == 1
    assert path.name in capsys.readouterr().err
