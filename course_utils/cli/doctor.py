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
from unicodedata import east_asian_width

import course_utils
from course_utils import settings
from course_utils.errors import CourseError, why_not_imported
from course_utils.language import N_, _
from course_utils.passes import default_folder

REINSTALL = N_("Set up again as docs/install.md describes.")
Check = Callable[[], str]  # returns what it found, or raises


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.epilog = _("With a real provider this makes four small calls, which it may charge for.")


def run(args: argparse.Namespace) -> int:
    if default_folder().is_dir():
        os.chdir(default_folder())  # so that it reads the .env that the lessons read
    passed = [
        report("Python", python),
        report(_("Packages"), packages),
        report(_("Libraries"), compiled_libraries),
        report(_("Kernel"), kernel),
        report(_("Drawing"), drawing),
        report(_("Settings"), listed_settings),
    ]
    if passed[-1]:
        passed += [*check_models(), report(_("Search"), search)]
    faults = passed.count(False)
    print()
    print(
        _("Faults: {faults}. See docs/troubleshooting.md.").format(faults=faults)
        if faults
        else _("All is well.")
    )
    return 1 if faults else 0


def check_models(chat_model: bool = True, embedder: bool = True) -> list[bool]:
    passed = [report(_("Chat"), chat)] if chat_model else []
    if any(passed):  # or these would only repeat its fault
        passed += [report(_("Tools"), tools), report(_("Structure"), structure)]
        if settings.setting("COURSE_MODEL").lower().startswith("local"):
            passed.append(report(_("Speed"), speed))
    return passed + ([report(_("Embeddings"), embeddings)] if embedder else [])


def report(title: str, check: Check) -> bool:
    # A check imports what it needs itself, so a broken package is a finding and not a crash.
    try:
        passed, found = True, check()
    except CourseError as error:
        passed, found = False, str(error)
    except Exception as error:
        last_line = str(error).strip().rpartition("\n")[2]
        passed, found = False, f"{type(error).__name__}: {last_line}. {_(REINSTALL)}"
    found = re.sub(rf"{re.escape(str(Path.home()))}(?=[\\/])", "~", settings.redact(found))
    head = padded(_("ok") if passed else _("FAULT"), 6) + padded(title, 12)
    print(head + found.replace("\n", "\n" + " " * 18), flush=True)
    return passed


def padded(text: str, columns: int) -> str:
    """梅 is two columns wide. The doctor needs no package to know that, as one may be broken."""
    return text.ljust(columns - sum(east_asian_width(letter) in "WF" for letter in text))


def python() -> str:
    supported = metadata.metadata("langgraph-course")["Requires-Python"]
    from packaging.specifiers import SpecifierSet

    if not SpecifierSet(supported).contains(platform.python_version(), prereleases=True):
        raise CourseError(
            _("This is Python {python_version}; the course needs {supported}.").format(
                python_version=platform.python_version(), supported=supported
            )
        )
    version, system = platform.python_version(), platform.platform(terse=True)
    return _("{version} on {system}, {executable}").format(
        version=version, system=system, executable=sys.executable
    )


def packages() -> str:
    from course_utils.pins import core_pins

    pins = [pin for pin in core_pins() if not pin.marker or pin.marker.evaluate()]
    wrong = []
    for pin in pins:
        try:
            version = metadata.version(pin.name)
        except metadata.PackageNotFoundError:
            wrong.append(_("{name} is missing").format(name=pin.name))
            continue
        if not pin.specifier.contains(version, prereleases=True):
            pinned = str(pin.specifier).lstrip("=")
            wrong.append(
                _("{name} is {version}, not {pinned}").format(
                    name=pin.name, version=version, pinned=pinned
                )
            )
    if wrong:
        if len(wrong) > 8:
            wrong[8:] = [_("and {count} more").format(count=len(wrong) - 8)]
        raise CourseError(f"{'; '.join(wrong)}. {_(REINSTALL)}")
    return _("all {count} are as pinned (langgraph {version})").format(
        count=len(pins), version=metadata.version("langgraph")
    )


def compiled_libraries() -> str:
    """Being installed is not enough: these load system libraries that Windows may lack."""
    for name in ("pymupdf", "onnxruntime", "faiss"):
        try:
            import_module(name)
        except ImportError as error:
            raise CourseError(why_not_imported(name, error)) from None
    return _("PyMuPDF, ONNX Runtime and FAISS load")


def kernel() -> str:
    from jupyter_client.kernelspec import KernelSpecManager
    from nbformat.v4 import new_code_cell, new_notebook

    from course_utils.lessons.running import execute

    execute(new_notebook(cells=[new_code_cell("import course_utils")]), Path.cwd(), {}, timeout=60)
    found = _("starts, and imports course_utils")
    program = Path(KernelSpecManager().get_kernel_spec("python3").argv[0])
    if program.is_absolute() and program.parent != Path(sys.executable).parent:
        found += "\n" + _(
            "Jupyter's own python3 kernel is {program}: start with `course lab` to avoid it"
        ).format(program=program)
    return found


def drawing() -> str:
    from langgraph.graph import START, MessagesState, StateGraph

    from course_utils.display.graph import graph_bundle

    graph = StateGraph(MessagesState).add_node("greet", lambda state: {}).add_edge(START, "greet")
    if "greet" not in graph_bundle(graph.compile())["image/svg+xml"]:
        raise CourseError(
            _("A graph was drawn without its node. {reinstall}").format(reinstall=_(REINSTALL))
        )
    return _("draws a graph with no network")


def listed_settings() -> str:
    in_file = settings.file_entries()
    path = settings.env_file()
    lines = [_("read {path}").format(path=path) if path else _("no .env in this folder or above")]
    for name in settings.NAMES:
        value, source = settings.lookup(name)
        if not (value or name in settings.CHOICES or name in in_file):
            continue
        if name in settings.CHOICES:
            value = value or "offline"
        elif name in (*settings.KEYS, "COURSE_POSTGRES_URL", "COURSE_CONTACT"):
            value = value and "[hidden]"
        if name in in_file and name in os.environ:
            source = N_("the environment, which beats .env")
        value = value.partition("?")[0]
        lines.append(
            _("{name}={value} (from {source})").format(name=name, value=value, source=_(source))
        )
    return "\n".join(lines)


def chat() -> str:
    model = course_utils.chat_model()
    if not model.invoke("Say hello in one word.").text.strip():
        raise CourseError(_("The model's reply was empty. Choose another COURSE_MODEL."))
    name = getattr(model, "endpoint", _("the offline model"))
    return _("{name} answers").format(name=name)


def tools() -> str:
    def get_weather(city: str) -> None:
        """Get the current weather in a city."""

    model = course_utils.chat_model().bind_tools([get_weather])
    reply = model.invoke("What is the weather in Chengdu? Use the tool.")
    if not reply.tool_calls:
        raise CourseError(
            _(
                "The model called no tool; it said {reply!r}. Most lessons need one that can call "
                "tools: choose another COURSE_MODEL."
            ).format(reply=reply.text[:80])
        )
    return _("calls {name}").format(name=reply.tool_calls[0]["name"])


def structure() -> str:
    from pydantic import BaseModel

    class Traveller(BaseModel):
        """A traveller."""

        name: str

    model = course_utils.chat_model().with_structured_output(Traveller)
    filled = model.invoke("My name is Mei.")
    return _("fills a schema: {filled!r}").format(filled=filled)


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
    found = _(
        "reads {reads:.0f} and writes {writes:.0f} tokens a second: about {seconds:.0f} s for "
        "each answer"
    ).format(reads=reads, writes=writes, seconds=seconds)
    slow = _("That is slow. `course model local:small` or a hosted model is faster.")
    return f"{found}\n{slow}" if seconds > 30 else found


def embeddings() -> str:
    from course_utils.embedder_names import embedder_name

    embedder = course_utils.embeddings()
    return _("{embedder_name} gives {count} dimensions").format(
        embedder_name=embedder_name(embedder), count=len(embedder.embed_query("tea"))
    )


def search() -> str:
    course_utils.web_search()
    live = settings.setting("COURSE_SEARCH").lower() == "live"
    return _("live; a Tavily key is set, but was not tried") if live else "offline"
