"""Store what a release writes, for the tests beside this file. Run it with that release's code:

    cd RELEASE && PYTHONPATH=.:notebooks python PATH/TO/make_fixtures.py NAME

It writes NAME.tar.xz and NAME.json here. Those of earlier releases are never made again.
"""

import ast
import asyncio
import inspect
import json
import os
import sys
import tarfile
import tempfile
from importlib import import_module
from pathlib import Path

from langchain_core.documents import Document

import course_utils
from benchmarks.service_client import SECRET, client_for, outcome
from concierge.loopback import serve
from concierge.service.app import create_app
from concierge.service.sqlite import open_sqlite
from course_utils.cli import bundle, main
from course_utils.documents.index import build_index, save_index
from course_utils.exercise import Exercise

HERE = Path(__file__).resolve().parent


def imported_names(copy):
    """Every (module, name) of ours that a file of the working copy imports."""
    sources = [path.read_text("utf-8") for path in copy.rglob("*.py")]
    for path in copy.glob("*.ipynb"):
        cells = json.loads(path.read_bytes())["cells"]
        sources += ["".join(cell["source"]) for cell in cells if cell["cell_type"] == "code"]
    names = {("course_utils", name) for name in course_utils.__all__}
    for node in (node for source in sources for node in ast.walk(ast.parse(source))):
        if isinstance(node, ast.ImportFrom) and node.module.startswith("course_utils"):
            names |= {(node.module, alias.name) for alias in node.names}
    return sorted(names)


def parameters(value):
    if isinstance(value, type) and (issubclass(value, Exception) or hasattr(value, "model_fields")):
        return None
    found = inspect.signature(value).parameters.values() if callable(value) else []
    return [[each.name, each.kind.name, each.default is each.empty] for each in found]


def exercises(copy):
    for path in sorted(copy.glob("exercises/lesson_*.py")):
        for name, value in vars(import_module(f"exercises.{path.stem}")).items():
            if isinstance(value, Exercise):
                about = {"takes": parameters(value.verify), "solution": value.solution_source}
                yield f"{path.stem}.{name}", about


async def leave_an_approval_waiting(folder):
    app = create_app(course_utils.chat_model(), open_sqlite(folder), SECRET)
    async with serve(app) as url, client_for(url, "mei") as mei:
        booking = "Book Wild Goose Inn from 2027-03-01 to 2027-03-04 for 2 guests."
        for text in ("My name is Mei.", booking, "Show my bookings."):
            outcome(await mei.post("/threads/trip/messages", json={"text": text}))
        return (await mei.get("/threads/trip")).json()


def make(work):
    copy = work / "my-course"
    main(["init", str(copy)])
    os.chdir(copy)
    solved = import_module("exercises.lesson_00").stay_price
    exec(solved.solution_source, answer := {})
    solved.check(*(value for value in answer.values() if inspect.isfunction(value)))
    passages = ["Pets are welcome.", "退房时间是中午。"]
    chunks = [Document(text, metadata={"page": page}) for page, text in enumerate(passages)]
    save_index(build_index(chunks, course_utils.embeddings()), work / "handbook.index")
    bundle.download = lambda *_: None  # only its label is kept
    bundle.copy_course = lambda *_: None
    main(["bundle", str(work / "bundle"), "--system=linux", "--python=3.12"])
    return {
        "names": {
            f"{module}:{name}": parameters(getattr(import_module(module), name))
            for module, name in imported_names(copy)
        },
        "lessons": sorted(path.stem for path in copy.glob("*.ipynb")),
        "exercises": dict(exercises(copy)),
        "thread": asyncio.run(leave_an_approval_waiting(work / "concierge-data")),
    }


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        facts = json.dumps(make(Path(folder)), indent=1, ensure_ascii=False)
        os.chdir(HERE)
        Path(f"{sys.argv[1]}.json").write_text(f"{facts}\n", encoding="utf-8")
        with tarfile.open(f"{sys.argv[1]}.tar.xz", "w:xz") as archive:
            archive.add(folder, ".", filter=lambda info: None if ".png" in info.name else info)
