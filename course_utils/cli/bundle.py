"""`course bundle`: the course and its wheels in one folder, for a room with no network."""

import argparse
import json
import platform
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Sequence
from importlib.util import find_spec
from pathlib import Path
from typing import NamedTuple

from course_utils.errors import CourseError
from course_utils.files import files_under
from course_utils.language import _
from course_utils.local import install, models
from course_utils.local.download import download as download_models
from course_utils.paths import COURSE_ROOT
from course_utils.pins import core_pins, extra_pins


class System(NamedTuple):
    platform: str  # as in sys.platform
    name: str  # as platform.system() gives it
    machine: str
    wheel_tags: list[str]


def linux(machine: str) -> System:
    """Linux with glibc 2.28 or later. pip does not work out the older tags by itself."""
    versions = [f"_2_{minor}" for minor in range(28, 4, -1)] + ["2014"]
    return System("linux", "Linux", machine, [f"manylinux{v}_{machine}" for v in versions])


SYSTEMS = {
    "windows": System("win32", "Windows", "AMD64", ["win_amd64"]),
    "macos": System("darwin", "Darwin", "arm64", ["macosx_14_0_arm64"]),
    "linux": linux("x86_64"),
    "linux-arm": linux("aarch64"),
}
PYTHONS = ["3.11", "3.12", "3.13", "3.14"]
# A list of what goes in, so that an instructor's .env and answers cannot.
FOLDERS = ["benchmarks", "course_utils", "data", "docs", "notebooks", "tests", "tools"]
FOLDERS += ["translations"]
FILES = ["start.py", "conftest.py", "pyproject.toml", "requirements*.txt", "environment.yml"]
FILES += ["README*.md", "CONTRIBUTING.md", "LICENSE*", ".env.example"]


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "folder", nargs="?", type=Path, metavar="DIR", help=_("default: course-bundle-SYSTEM")
    )
    parser.add_argument(
        "--system", choices=SYSTEMS, help=_("the learners' system; default: this one")
    )
    parser.add_argument(
        "--python",
        choices=PYTHONS,
        action="append",
        help=_("the learners' Python; repeat it for several; default: this one"),
    )
    for option, effect in (
        ("--model", _("carry a local chat model too; alone, the default one")),
        ("--embeddings", _("carry a local embedding model too; alone, the default one")),
    ):
        parser.add_argument(option, nargs="?", const="local", metavar="SETTING", help=effect)
    parser.add_argument(
        "--site", action="store_true", help=_("carry the site and the slides too, ready to open")
    )


def run(args: argparse.Namespace) -> int:
    system = args.system or this_system()
    pythons = sorted(set(args.python or ["{}.{}".format(*sys.version_info)]))
    folder = (args.folder or Path(f"course-bundle-{system}")).resolve()
    if not (COURSE_ROOT / "start.py").is_file():
        raise CourseError(
            _("A bundle is built from the course's source. Run this in a clone of it.")
        )
    if folder.is_file() or (folder.is_dir() and any(folder.iterdir())):
        raise CourseError(
            _("{folder} is already in use. Name a new or empty folder.").format(folder=folder)
        )
    if any(folder.is_relative_to(COURSE_ROOT / name) for name in FOLDERS):
        raise CourseError(
            _("{folder} is among the files to be bundled. Name another folder.").format(
                folder=folder
            )
        )
    carried, command = model_files(args.model, args.embeddings)
    extras = ["local"] if carried else []
    folder.mkdir(parents=True, exist_ok=True)
    # In temporary folders, so that a failure leaves nothing.
    with tempfile.TemporaryDirectory() as wheels, tempfile.TemporaryDirectory() as draft:
        if args.site:
            print(_("Building the site and the slides..."), flush=True)
            build_site(Path(draft, "site"))
        for python in pythons:
            fetching = _("Fetching the wheels for Python {python} on {system}...")
            print(fetching.format(python=python, system=system), flush=True)
            download(SYSTEMS[system], python, Path(wheels), extras)
        shutil.copytree(wheels, folder / "wheels", copy_function=shutil.copyfile)
        if args.site:
            shutil.copytree(Path(draft, "site"), folder / "site", copy_function=shutil.copyfile)
    (folder / "wheels").chmod(folder.stat().st_mode)  # a temporary folder is private
    copy_course(folder)
    for name, source in carried.items():
        (folder / "models" / name).parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(source, folder / "models" / name)
    label = {"format": 1, "system": system, "platform": SYSTEMS[system].platform}
    label_path = folder / "wheels" / "bundle.json"
    label_path.write_text(
        json.dumps({**label, "pythons": pythons, "extras": extras}), encoding="utf-8"
    )
    size = sum(path.stat().st_size for path in files_under(folder))
    print(_("Made {folder} ({size} MB).").format(folder=folder, size=round(size / 1e6)))
    print(_("Learners copy it to their own disk and run `python start.py` in it."))
    if carried:
        advice = _("To use the models in it, they run `python start.py model {arguments}`.")
        print(advice.format(arguments=command))
    if args.site:
        print(_("To read the course with nothing installed, they open site/index.html."))
    return 0


def build_site(folder: Path) -> None:
    # start.py installs the site's libraries first.
    command = ["-m", "tools.site"] if find_spec("sphinx_revealjs") else ["start.py", "site"]
    if subprocess.call(
        [sys.executable, *command, folder], cwd=COURSE_ROOT, stdout=subprocess.DEVNULL
    ):
        raise CourseError(_("The site could not be built; its error is above."))


def model_files(chat: str | None, embedder: str | None) -> tuple[dict[str, Path], str]:
    """Fetch the models. Return their files by place in the bundle, and how to connect them."""
    files, words = {}, []
    for setting in filter(None, (chat, embedder)):
        if setting.partition(":")[0] != "local":
            raise CourseError(
                _("A bundle can carry only local models. Write local, not {setting}.").format(
                    setting=setting
                )
            )
    if chat:
        path, on_hub = models.locate(chat[6:])
        download_models([on_hub] if on_hub else [])
        files[on_hub or path.name] = models.chat_file(chat[6:])
        words.append(chat if on_hub else f"local:{path.name}")
    if embedder:
        download_models(names := install.embedder_files(embedder[6:]))
        files |= {name: models.stored(name) for name in names}
        words.append(f"--embeddings {embedder}")
    return files, " ".join(words)


def this_system() -> str:
    for name, system in SYSTEMS.items():
        if (system.platform, system.machine) == (sys.platform, platform.machine()):
            return name
    raise CourseError(
        _("Say which system the bundle is for: --system {systems}.").format(
            systems=_(" or ").join(SYSTEMS)
        )
    )


def pins_for(system: System, python: str, extras: Sequence[str] = ()) -> list[str]:
    """Choose the pins for the learners' computer. pip would choose them for this one."""
    pins = core_pins() + extra_pins("installers", "test", *extras)
    targets = [
        {
            "sys_platform": system.platform,
            "platform_system": system.name,
            "platform_machine": system.machine,
            "os_name": "nt" if system.platform == "win32" else "posix",
            "python_version": python,
            "python_full_version": f"{python}.{patch}",
        }
        for patch in (0, 99)  # a few pins differ between early and late releases of one Python
    ]
    wanted = [p for p in pins if not p.marker or any(map(p.marker.evaluate, targets))]
    return sorted({f"{pin.name}{pin.specifier}" for pin in wanted})


def download(system: System, python: str, wheels: Path, extras: Sequence[str] = ()) -> None:
    pip = [sys.executable, "-m", "pip", "download", "--quiet", "--disable-pip-version-check"]
    pip += ["--no-deps", "--only-binary=:all:", "--ignore-requires-python", f"--dest={wheels}"]
    pip += [f"--python-version={python}", *(f"--platform={tag}" for tag in system.wheel_tags)]
    pins = pins_for(system, python, extras)
    while pins:  # pip takes one version of a package at a time
        batch = list({pin.partition("==")[0]: pin for pin in pins}.values())
        if subprocess.call([*pip, *batch]):
            raise CourseError(
                _(
                    "pip could not fetch the wheels; its error is above. Building a bundle needs "
                    "the network or a mirror (docs/install.md)."
                )
            )
        pins = [pin for pin in pins if pin not in batch]


def copy_course(folder: Path) -> None:
    sources = [path for name in FOLDERS for path in files_under(COURSE_ROOT / name)]
    sources += [path for pattern in FILES for path in COURSE_ROOT.glob(pattern)]
    for source in sources:
        copy = folder / source.relative_to(COURSE_ROOT)
        copy.parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(source, copy)
