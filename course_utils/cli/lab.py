"""`course lab`: update the working copy and open it in JupyterLab."""

import argparse
import os

from course_utils.cli.init import default_folder, update_and_report
from course_utils.lessons.catalogue import lesson_paths


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.epilog = "Other arguments go to JupyterLab, such as --no-browser or --port=9000."


def run(args: argparse.Namespace) -> int:
    from jupyterlab.labapp import LabApp

    folder = default_folder()
    update_and_report(folder)
    print("Starting JupyterLab. Leave this window open; Ctrl+C stops it.", flush=True)
    os.chdir(folder)
    os.environ["PYTHONUTF8"] = "1"  # for the kernels, whatever the system's code page
    os.environ["JUPYTER_PREFER_ENV_PATH"] = "1"  # our kernel, not another one called python3
    LabApp.launch_instance(argv=jupyter_arguments(str(folder), args.jupyter_arguments))
    return 0


def jupyter_arguments(folder: str, given: list[str]) -> list[str]:
    """Add our options to the learner's. On the command line they beat any Jupyter config file."""
    defaults = {
        ("--ServerApp.ip", "--ip"): "127.0.0.1",
        ("--ServerApp.root_dir", "--notebook-dir"): folder,
        ("--LabApp.default_url",): f"/lab/tree/{lesson_paths()[0].name}",
        ("--LabApp.news_url",): "None",
        ("--LabApp.check_for_updates_class",): "jupyterlab.NeverCheckForUpdate",
        # Jupyter refuses root, which is the only user in many containers.
        ("--ServerApp.allow_root", "--allow-root"): "True",
    }
    named = {argument.partition("=")[0] for argument in given}
    ours = [f"{names[0]}={value}" for names, value in defaults.items() if named.isdisjoint(names)]
    return [*ours, *given]
