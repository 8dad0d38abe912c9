import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook, new_output

from course_utils.lessons import catalogue, working_copy

ENTRY = 'part = "Greetings"\ncovers = "words"\nminutes = 5\nbuilds_on = []\n'


@pytest.fixture
def course(tmp_path, monkeypatch):
    """A course of two lessons in place of the real one; the current folder is an empty home."""
    root = tmp_path / "course"
    for name, text in {
        "README.md": "[Start](notebooks/00_hello.ipynb)",
        "docs/models.md": "## Qwen\n[Bye](../notebooks/01_bye.ipynb), [code](../course_utils/x.py)",
        "notebooks/exercises/lesson_00.py": "CHECKS = 1",
        "notebooks/exercises/__pycache__/lesson_00.pyc": "",
        "notebooks/.env": "OPENAI_API_KEY=secret",
    }.items():
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_text(text, encoding="utf-8")
    for name, checks in {"00_hello": ["greet", "wave"], "01_bye": ["leave"]}.items():
        cells = [
            new_markdown_cell("你好: [models](../docs/models.md#qwen), [next](01_bye.ipynb)"),
            new_code_cell("print(1)", execution_count=1, outputs=[new_output("stream", text="1")]),
            *(new_code_cell(f"{check}.check(answer)\n# {check}.hint()") for check in checks),
        ]
        nbformat.write(new_notebook(cells=cells), root / "notebooks" / f"{name}.ipynb")
        with (root / "notebooks/catalogue.toml").open("a", encoding="utf-8") as entries:
            entries.write(f'[{name}]\ntitle = "{name[3:]}"\n{ENTRY}')
    monkeypatch.setattr(working_copy, "COURSE_ROOT", root)
    monkeypatch.setattr(working_copy, "NOTEBOOKS", root / "notebooks")
    monkeypatch.setattr(catalogue, "NOTEBOOKS", root / "notebooks")
    (tmp_path / "home").mkdir()
    monkeypatch.chdir(tmp_path / "home")
    return root
