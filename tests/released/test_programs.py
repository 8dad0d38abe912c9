"""The first promise: what was written against a release keeps working."""

import itertools
import re
import subprocess
import sys
from functools import partial
from importlib import import_module
from typing import Annotated

import nbformat
import pytest
from fastapi import Depends, Request

from benchmarks.service_client import SECRET, client_for, outcome
from concierge.context import Context
from concierge.loopback import serve
from concierge.service.sqlite import open_sqlite
from course_utils import chat_model
from course_utils.cli import main
from course_utils.lessons.catalogue import lessons
from course_utils.lessons.notebooks import read_notebook, text_of
from tests.kernels import notebook_of, run_notebook
from tests.released.make_fixtures import parameters


def assert_takes_what_it_took(now, then, name):
    now = now or []
    for old, new in zip(then or [], now, strict=False):
        assert old[:2] == new[:2] and (old[2] or not new[2]), name
    assert len(now) >= len(then or []), name
    assert not any(required for *_, required in now[len(then or []) :]), name


def test_every_name_that_a_working_copy_imports_is_there_with_its_parameters(release):
    for path, took in release["names"].items():
        module, name = path.split(":")
        assert_takes_what_it_took(parameters(getattr(import_module(module), name)), took, path)


def test_every_exercise_keeps_its_name_and_signature(release):
    for path, about in release["exercises"].items():
        lesson, name = path.split(".")
        exercise = getattr(import_module(f"exercises.{lesson}"), name)
        assert_takes_what_it_took(parameters(exercise.verify), about["takes"], path)


def test_lessons_are_appended_and_never_renumbered(release):
    assert [lesson.name for lesson in lessons()][: len(release["lessons"])] == release["lessons"]


def solve(path, release, everywhere):
    """Edit a lesson as a learner would: an answer in each starter, and perhaps all other code."""
    notebook = read_notebook(path)
    code = [cell for cell in notebook.cells if cell.cell_type == "code"]
    for before, cell in itertools.pairwise(code):
        if check := re.search(r"^(\w+)\.check\(", cell.source, re.M):
            answer = release["exercises"][f"lesson_{path.name[:2]}.{check[1]}"]["solution"]
            before.source += f"\n\n\n{answer}\n# mine"
    for cell in code if everywhere else ():
        cell.source += "\n# mine"
    notebook.cells.append(nbformat.v4.new_code_cell("# mine"))
    nbformat.write(notebook, path)
    return [cell.source for cell in notebook.cells if cell.source.endswith("# mine")]


@pytest.mark.full
@pytest.mark.parametrize("everywhere", [True, False], ids=["all-edited", "exercises-solved"])
def test_edited_lessons_still_run_and_pass_after_an_update(release, stored, everywhere):
    copy = stored / "my-course"
    edits = {path: solve(path, release, everywhere) for path in sorted(copy.glob("*.ipynb"))}
    assert main(["init", str(copy)]) == 0

    sources = []
    for path, edited in edits.items():
        now = [cell.source for cell in read_notebook(path).cells if cell.cell_type == "code"]
        assert [source for source in now if source.endswith("# mine")] == edited
        sources += ["%reset -f", *(f"{source}\n# in {path.stem}" for source in now)]
    cells = run_notebook(notebook_of(*sources), cwd=copy).cells
    checks = {
        f"lesson_{cell.source.rpartition('# in ')[2][:2]}.{check[1]}": text_of(cell)
        for cell in cells
        if (check := re.search(r"^(\w+)\.check\(", cell.source, re.M))
    }
    assert {
        name: checks[name] for name in release["exercises"] if "Passed." not in checks[name]
    } == {}


ONE_BOOKING = """
import asyncio
from pathlib import Path

import httpx
from concierge.context import Context
from concierge.loopback import serve
from concierge.service import server
from concierge.service.app import create_app
from concierge.service.identity import issue_token
from concierge.service.sqlite import open_sqlite
from course_utils import chat_model

async def book(secret="s" * 40):
    text = "Book Wild Goose Inn from 2027-06-01 to 2027-06-03 for 2 guests."
    headers = {"Authorization": "Bearer " + issue_token(Context("mei"), secret)}
    async with serve(create_app(chat_model(), open_sqlite(Path("data")), secret)) as url:
        async with httpx.AsyncClient(base_url=url, headers=headers, trust_env=False) as mei:
            print((await mei.post("/threads/t/messages", json={"text": text}, timeout=60)).text)

asyncio.run(book())
"""


@pytest.mark.full
@pytest.mark.parametrize("module", ["service/app.py", "assistant.py", "bookings.py"])
def test_a_concierge_that_the_learner_changed_still_runs_after_an_update(stored, module):
    copy = stored / "my-course"
    with (copy / "concierge" / module).open("a", encoding="utf-8") as file:
        file.write("\nprint('my own line')\n")
    assert main(["init", str(copy)]) == 0
    run = subprocess.run(
        [sys.executable, "-c", ONE_BOOKING], cwd=copy, capture_output=True, encoding="utf-8"
    )
    assert "my own line" in run.stdout and "Booked: Wild Goose Inn" in run.stdout, run.stderr


@pytest.mark.parametrize(
    ("module", "names"),
    {
        "cli.files": "files_under lesson_paths notebook_bytes read_notebook write_atomically",
        "cli.init": "content_for_learner course_contents digest",
        "cli.kernel": "execute retrying_start",
        "cli.links": "is_relative relink",
        "cli.refresh": "keep_measured_pictures merge_streams normalise",
        "documents.progress": "with_progress",
        "offline.structure": "Filler with_blanks",
        "progress": "DamagedProgress enclosing_working_copy read_passes record_pass",
        "providers.local_embeddings": "LocalEmbeddings",
        "providers.structure": "fault forced_tools instructed wants_structure",
    }.items(),
)
def test_a_module_that_moved_is_still_where_it_was_released(module, names):
    released = import_module(f"course_utils.{module}")
    assert [name for name in names.split() if not callable(getattr(released, name, None))] == []


def test_a_moved_function_is_called_as_it_was_released():
    from course_utils.cli.links import relink

    places = {"notebooks/a.ipynb": "a.ipynb", "docs/b.md": "docs/b.md"}
    assert relink("[b](../docs/b.md)", "notebooks/a.ipynb", places) == "[b](docs/b.md)"


async def test_routes_written_against_the_released_service_still_answer(tmp_path):
    from concierge.service.app import Message, caller, create_app, thread_of
    from concierge.service.events import stream_turn
    from concierge.service.turns import Thread, pause_of

    app = create_app(chat_model(), open_sqlite(tmp_path), SECRET)
    Mine = Annotated[Thread, Depends(thread_of)]

    @app.post("/mine/{name}")
    async def say(request: Request, message: Message, thread: Mine):
        turn = partial(thread.say, message.text, message.id)
        return await stream_turn(turn, thread.storage, request.state.running)

    @app.put("/mine/{name}")
    async def approve(request: Request, thread: Mine):
        turn = partial(thread.resume, "approve")
        return await stream_turn(turn, thread.storage, request.state.running)

    @app.get("/mine/{name}")
    async def look(thread: Mine, who: Annotated[Context, Depends(caller)]):
        return [thread.id, who == Context("ana", "admin"), pause_of(await thread.read())]

    async with (
        serve(app) as url,
        client_for(url, "mei") as mei,
        client_for(url, "ana", "admin") as ana,
    ):
        pause = outcome(await mei.post("/mine/t", json={"text": "Show my bookings."}))
        assert pause["pause"]["user_id"] == "mei"
        assert (await ana.get("/mine/t?user=mei")).json() == ["mei/t", True, pause["pause"]]
        assert (await mei.get("/mine/t?user=ana")).status_code == 403
        assert (await mei.post("/mine/t", json={"text": "Hello"})).status_code == 409
        assert outcome(await ana.put("/mine/t?user=mei"))["pause"] is None
