"""`course lab`: update the working copy and open it in JupyterLab."""

import argparse
import json
import os
import tempfile
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from course_utils.cli.init import update_and_report
from course_utils.errors import CourseError
from course_utils.language import ENGLISH, _, language_facts
from course_utils.lessons.catalogue import lesson_paths
from course_utils.lessons.choosing import add_language_option, language_setting
from course_utils.lessons.standing import course_tasks, next_task, tasks_left
from course_utils.lessons.terminal import shell_command
from course_utils.lessons.working_copy import last_saved
from course_utils.passes import default_folder
from course_utils.paths import DATA

LAB_SETTINGS = DATA / "working_copy/jupyterlab"


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_language_option(parser)
    parser.epilog = _("Other arguments go to JupyterLab, such as --no-browser or --port=9000.")


def run(args: argparse.Namespace) -> int:
    from jupyterlab.labapp import LabApp

    folder = default_folder()
    language = update_and_report(folder, getattr(args, "lang", None))
    print(_("Starting JupyterLab. Leave this window open; Ctrl+C stops it."), flush=True)
    os.chdir(folder)
    if language_setting().value:
        os.environ["COURSE_LANG"] = language  # --lang beats the setting, in the kernels too
    os.environ["PYTHONUTF8"] = "1"  # for the kernels, whatever the system's code page
    os.environ["JUPYTER_PREFER_ENV_PATH"] = "1"  # our kernel, not another one called python3
    with tempfile.TemporaryDirectory() as scratch:
        write_lab_settings(Path(scratch), language)
        shell = shell_command(Path(scratch))
        arguments = jupyter_arguments(str(folder), args.jupyter_arguments, shell, Path(scratch))
        LabApp.launch_instance(argv=arguments)
    return 0


def write_lab_settings(folder: Path, language: str) -> None:
    """JupyterLab's defaults. What the learner sets in its own menus beats them."""
    settings = json.loads((LAB_SETTINGS / "overrides.json").read_bytes())
    if language != ENGLISH:
        locale = language_facts(language)["locale"]
        settings["@jupyterlab/translation-extension:plugin"] = {"locale": locale}
    (folder / "overrides.json").write_text(json.dumps(settings), encoding="utf-8")


def lesson_to_open(folder: Path) -> str:
    """The lesson that was saved last or, if its exercises are passed, the next with any left."""
    name = last_saved(folder) or ""
    with suppress(CourseError):  # damaged progress must not keep a learner from the lessons
        left = tasks_left(course_tasks(), folder)
        if task := next_task(left, int(name[:2]) if name[:2].isdigit() else 0):
            name = task.lesson.name
    return f"{name}.ipynb" if name else lesson_paths()[0].name


def jupyter_arguments(
    folder: str, given: list[str], shell: Sequence[str] = (), settings: Path = LAB_SETTINGS
) -> list[str]:
    """Add our options to the learner's. On the command line they beat any Jupyter config file."""
    defaults = {
        ("--ServerApp.ip", "--ip"): "127.0.0.1",
        ("--ServerApp.root_dir", "--notebook-dir"): folder,
        ("--LabApp.default_url",): f"/lab/tree/{lesson_to_open(Path(folder))}",
        ("--LabApp.app_settings_dir",): str(settings),
        ("--ServerApp.terminado_settings",): repr({"shell_command": list(shell)} if shell else {}),
        ("--ContentsManager.allow_hidden",): "True",  # for .env
        ("--LabApp.news_url",): "None",
        ("--LabApp.check_for_updates_class",): "jupyterlab.NeverCheckForUpdate",
        # Jupyter refuses root, which is the only user in many containers.
        ("--ServerApp.allow_root", "--allow-root"): "True",
    }
    named = {argument.partition("=")[0] for argument in given}
    ours = [f"{names[0]}={value}" for names, value in defaults.items() if named.isdisjoint(names)]
    hidden = ("__pycache__", ".ipynb_checkpoints", ".course.json", ".progress.lock", ".DS_Store")
    return [*ours, *(f"--ContentsManager.hide_globs={name}" for name in hidden), *given]
