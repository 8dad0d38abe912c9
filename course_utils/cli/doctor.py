"""`course doctor`: check the install and the settings, in a report that is safe to share."""

import argparse
import os
import platform
import re
import sys
import time
from collections.abc import Callable
from importlib import import_module, metadata
from pathlib import Path

import course_utils
from course_utils import settings
from course_utils.errors import CourseError, why_not_imported
from course_utils.passes import default_folder

REINSTALL = "Set up again as docs/install.md describes."
Check = Callable[[], str]  # returns what it found, or raises


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.epilog = "With a real provider this makes four small calls, which it may charge for."


def run(args: argparse.Namespace) -> int:
    if default_folder().is_dir():
        os.chdir(default_folder())  # so that it reads the .env that the lessons read
    passed = [
        report("Python", python),
        report("Packages", packages),
        report("Libraries", compiled_libraries),
        report("Kernel", kernel),
        report("Drawing", drawing),
        report("Settings", listed_settings),
    ]
    if passed[-1]:
        passed += [*check_models(), report("Search", search)]
    faults = passed.count(False)
    print(f"\nFaults: {faults}. See docs/troubleshooting.md." if faults else "\nAll is well.")
    return 1 if faults else 0


def check_models(chat_model: bool = True, embedder: bool = True) -> list[bool]:
    passed = [report("Chat", chat)] if chat_model else []
    if any(passed):  # or these would only repeat its fault
        passed += [report("Tools", tools), report("Structure", structure)]
        if settings.setting("COURSE_MODEL").lower().startswith("local"):
            passed.append(report("Speed", speed))
    return passed + ([report("Embeddings", embeddings)] if embedder else [])


def report(title: str, check: Check) -> bool:
    # A check imports what it needs itself, so a broken package is a finding and not a crash.
    try:
        passed, found = True, check()
    except CourseError as error:
        passed, found = False, str(error)
    except Exception as error:
        last_line = str(error).strip().rpartition("\n")[2]
        passed, found = False, f"{type(error).__name__}: {last_line}. {REINSTALL}"
    found = re.sub(rf"{re.escape(str(Path.home()))}(?=[\\/])", "~", settings.redact(found))
    head = f"{'ok' if passed else 'FAULT':6}{title:12}"
    print(head + found.replace("\n", "\n" + " " * len(head)), flush=True)
    return passed


def python() -> str:
    supported = metadata.metadata("langgraph-course")["Requires-Python"]
    from packaging.specifiers import SpecifierSet

    if not SpecifierSet(supported).contains(platform.python_version(), prereleases=True):
        raise CourseError(
            f"This is Python {platform.python_version()}; the course needs {supported}."
        )
    return f"{platform.python_version()} on {platform.platform(terse=True)}, {sys.executable}"


def packages() -> str:
    from course_utils.pins import core_pins

    pins = [pin for pin in core_pins() if not pin.marker or pin.marker.evaluate()]
    wrong = []
    for pin in pins:
        try:
            version = metadata.version(pin.name)
        except metadata.PackageNotFoundError:
            wrong.append(f"{pin.name} is missing")
            continue
        if not pin.specifier.contains(version, prereleases=True):
            wrong.append(f"{pin.name} is {version}, not {str(pin.specifier).lstrip('=')}")
    if wrong:
        more = f"; and {len(wrong) - 8} more" if len(wrong) > 8 else ""
        raise CourseError(f"{'; '.join(wrong[:8])}{more}. {REINSTALL}")
    return f"all {len(pins)} are as pinned (langgraph {metadata.version('langgraph')})"


def compiled_libraries() -> str:
    """Being installed is not enough: these load system libraries that Windows may lack."""
    for name in ("pymupdf", "onnxruntime", "faiss"):
        try:
            import_module(name)
        except ImportError as error:
            raise CourseError(why_not_imported(name, error)) from None
    return "PyMuPDF, ONNX Runtime and FAISS load"


def kernel() -> str:
    from jupyter_client.kernelspec import KernelSpecManager
    from nbformat.v4 import new_code_cell, new_notebook

    from course_utils.lessons.running import execute

    execute(new_notebook(cells=[new_code_cell("import course_utils")]), Path.cwd(), {}, timeout=60)
    found = "starts, and imports course_utils"
    program = Path(KernelSpecManager().get_kernel_spec("python3").argv[0])
    if program.is_absolute() and program.parent != Path(sys.executable).parent:
        found += f"\nJupyter's own python3 kernel is {program}: start with `course lab` to avoid it"
    return found


def drawing() -> str:
    from langgraph.graph import START, MessagesState, StateGraph

    from course_utils.display.graph import graph_bundle

    graph = StateGraph(MessagesState).add_node("greet", lambda state: {}).add_edge(START, "greet")
    if "greet" not in graph_bundle(graph.compile())["image/svg+xml"]:
        raise CourseError(f"A graph was drawn without its node. {REINSTALL}")
    return "draws a graph with no network"


def listed_settings() -> str:
    in_file = settings.file_entries()
    lines = [f"read {path}" if (path := settings.env_file()) else "no .env in this folder or above"]
    for name in settings.NAMES:
        value, source = settings.lookup(name)
        if not (value or name in settings.CHOICES or name in in_file):
            continue
        if name in settings.CHOICES:
            value = value or "offline"
        elif name in (*settings.KEYS, "COURSE_POSTGRES_URL", "COURSE_CONTACT"):
            value = value and "[hidden]"
        if name in in_file and name in os.environ:
            source += ", which beats .env"
        lines.append(f"{name}={value.partition('?')[0]} (from {source})")
    return "\n".join(lines)


def chat() -> str:
    model = course_utils.chat_model()
    if not model.invoke("Say hello in one word.").text.strip():
        raise CourseError("The model's reply was empty. Choose another COURSE_MODEL.")
    return f"{getattr(model, 'endpoint', 'the offline model')} answers"


def tools() -> str:
    def get_weather(city: str) -> None:
        """Get the current weather in a city."""

    model = course_utils.chat_model().bind_tools([get_weather])
    reply = model.invoke("What is the weather in Chengdu? Use the tool.")
    if not reply.tool_calls:
        raise CourseError(
            f"The model called no tool; it said {reply.text[:80]!r}. "
            "Most lessons need one that can call tools: choose another COURSE_MODEL."
        )
    return f"calls {reply.tool_calls[0]['name']}"


def structure() -> str:
    from pydantic import BaseModel

    class Traveller(BaseModel):
        """A traveller."""

        name: str

    model = course_utils.chat_model().with_structured_output(Traveller)
    return f"fills a schema: {model.invoke('My name is Mei.')!r}"


def speed() -> str:
    prompt = "Our desk opens at eight every day. " * 12 + "Count from 1 to 40."
    model = course_utils.chat_model()
    began = time.perf_counter()
    chunks = [(c, time.perf_counter()) for c in model.stream(prompt, max_tokens=32)]
    [usage] = [chunk.usage_metadata for chunk, _ in chunks if chunk.usage_metadata]
    first, last = chunks[0][1], chunks[-1][1]
    reads = usage["input_tokens"] / (first - began)
    writes = usage["output_tokens"] / max(last - first, 0.001)
    seconds = 400 / reads + 50 / writes  # a usual call in the lessons
    found = f"reads {reads:.0f} and writes {writes:.0f} tokens a second"
    slow = "\nThat is slow. `course model local:small` or a hosted model is faster."
    return f"{found}: about {seconds:.0f} s for each answer{slow * (seconds > 30)}"


def embeddings() -> str:
    from course_utils.embedder_names import embedder_name

    embedder = course_utils.embeddings()
    return f"{embedder_name(embedder)} gives {len(embedder.embed_query('tea'))} dimensions"


def search() -> str:
    course_utils.web_search()
    live = settings.setting("COURSE_SEARCH").lower() == "live"
    return "live; a Tavily key is set, but was not tried" if live else "offline"
