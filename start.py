"""Set the course up in .venv if need be, then run it. `python start.py --help` says how."""

import ast
import gettext
import hashlib
import json
import os
import re
import signal
import struct
import subprocess
import sys
from contextlib import suppress
from pathlib import Path

ROOT = Path(__file__).resolve().parent


def _(message: str) -> str:
    """As course_utils.language, which needs packages that may not be installed yet."""
    flag = re.search(r"--lang[ =](\S+)", " ".join(sys.argv[1:]))
    name = flag[1] if flag else os.environ.get("COURSE_LANG")
    with suppress(OSError, ValueError, LookupError, TypeError, struct.error):
        if name is None:
            name = json.loads((ROOT / "my-course/.course.json").read_bytes())["language"]
        code = re.split(r"[-_.]", name.lower())[0]
        with (ROOT / "translations" / code / "messages.mo").open("rb") as file:
            return gettext.GNUTranslations(file).gettext(message)
    return message


# Keep the whole file to syntax that Python 3.6 can parse, so that it gets as far as this check.
PYTHON_VERSION: str = "{}.{}".format(*sys.version_info)  # The course needs Python 3.11 to 3.14.
if PYTHON_VERSION not in ("3.11", "3.12", "3.13", "3.14"):
    sys.exit(
        _("The course needs Python 3.11 to 3.14, and this is Python {version}.").format(
            version=PYTHON_VERSION
        )
    )

USAGE = _("""Set the course up in .venv if need be, then run it.

python start.py                 open the lessons in JupyterLab; --lang zh for Chinese
python start.py model           connect a real model: on your computer, or hosted
python start.py test            run the tests: --quick or --full; other arguments go to pytest
python start.py site DIR        build the course as a web site, with slides
python start.py add local|dev   install the packages for local models, or the authors' tools
python start.py WORDS           run `course WORDS`, such as doctor, progress or bundle
""")
VENV = ROOT / ".venv"
PYTHON = VENV / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
UNFINISHED = VENV / "course-unfinished"
WHEELS = ROOT / "wheels"  # present in a folder made by `course bundle`
PINS, EXTRA_PINS = "requirements.txt", "requirements-extras.txt"
UV_NAME_OF_PIP_SETTING = {
    "index-url": "UV_DEFAULT_INDEX",
    "extra-index-url": "UV_INDEX",
    "trusted-host": "UV_INSECURE_HOST",
    "cert": "SSL_CERT_FILE",
    "proxy": "ALL_PROXY",
}
INSTALL_ADVICE = _(
    "Fix the error above and run this again: what is downloaded is kept. "
    "docs/install.md covers mirrors, proxies and the supported systems."
)


def step(title: str, *arguments: str, env: dict[str, str] | None = None) -> None:
    print(f"==> {title}", flush=True)
    if subprocess.call([PYTHON, "-m", *arguments], cwd=ROOT, env=env):
        sys.exit(_("Set-up stopped. {advice}").format(advice=INSTALL_ADVICE))


def create_venv() -> None:
    """Make .venv, unless there is one whose pip works."""
    probe = [str(PYTHON), "-m", "pip", "install", "--help"]
    if PYTHON.exists() and subprocess.run(probe, capture_output=True).returncode == 0:
        return
    print("==>", _("Making .venv"), flush=True)
    if subprocess.call([sys.executable, "-m", "venv", "--clear", VENV]):
        sys.exit(
            _(
                "Could not make {folder}. The folder must be on a disk that you can write to, "
                "and Debian and Ubuntu need `sudo apt install python3-venv` first."
            ).format(folder=VENV)
        )


def uv_settings(pip_config: str) -> dict[str, str]:
    """Turn the output of `pip config list` into uv's variables: uv does not read pip's settings."""
    pip = dict(line.split("=", 1) for line in pip_config.splitlines() if "=" in line)
    settings = {"UV_INDEX_STRATEGY": "unsafe-best-match"}  # like pip, look in every index
    for section in ("global", "install", ":env:"):  # in pip's order: the last wins
        for name, variable in UV_NAME_OF_PIP_SETTING.items():
            if f"{section}.{name}" in pip:
                settings[variable] = " ".join(ast.literal_eval(pip[f"{section}.{name}"]).split())
    return settings


def bundled_wheels(extras: list[str]) -> list[str]:
    """Return the options that install from a bundle's own wheels, if it has all that is wanted."""
    if not (WHEELS / "bundle.json").is_file():
        return []
    bundle = json.loads((WHEELS / "bundle.json").read_bytes())
    if sys.platform != bundle["platform"] or PYTHON_VERSION not in bundle["pythons"]:
        sys.exit(
            _(
                "This bundle is for Python {versions} on {system}, "
                "and this is Python {version} on {platform}. "
                "Use that Python, or delete the wheels folder to install from the network."
            ).format(
                versions=_(" or ").join(bundle["pythons"]),
                system=bundle["system"],
                version=PYTHON_VERSION,
                platform=sys.platform,
            )
        )
    if not set(extras) <= {"test", *bundle.get("extras", [])}:
        return []
    return ["--no-index", "--find-links", WHEELS.name]


def install(extras: list[str]) -> None:
    source = bundled_wheels(extras)
    # Left by an install that was cut short, which may have written half of a package.
    redo = ["--force-reinstall"] if UNFINISHED.exists() else []
    create_venv()
    UNFINISHED.touch()
    step(_("Installing uv"), "pip", "install", "-q", *source, *redo, "-c", EXTRA_PINS, "uv")
    pip_config = subprocess.check_output([PYTHON, "-m", "pip", "config", "list"], encoding="utf-8")
    env = {**uv_settings(pip_config), **os.environ}
    uv = ["uv", "pip", "install", "--system-certs", "--python", str(PYTHON), *source]
    wanted = ["-r", PINS, "-r", "pyproject.toml", "-c", EXTRA_PINS, "--only-binary=:all:"]
    wanted += [f"--extra={extra}" for extra in extras]
    step(_("Installing the pinned packages"), *uv, *redo, *wanted, env=env)
    try:
        # Adding a part leaves `course` alone: it may be running, and Windows then locks it.
        if redo or not is_installed("core"):
            step(_("Installing the course"), *uv, "--no-deps", "-b", EXTRA_PINS, "-e", ".", env=env)
    finally:
        # Python before 3.12.4 reads this file in the system's code page, which garbles a path
        # with Chinese in it. A relative path is plain ASCII, and survives moving the folder.
        for link in VENV.glob("[Ll]ib/**/site-packages/*langgraph_course.pth"):
            link.write_text(os.path.relpath(ROOT, link.parent), encoding="utf-8")
    UNFINISHED.unlink()


def pins_digest() -> bytes:
    declared = b"".join((ROOT / name).read_bytes() for name in (PINS, EXTRA_PINS, "pyproject.toml"))
    return hashlib.sha256(declared).hexdigest().encode()


def is_installed(part: str) -> bool:
    """A stamp for each part records the pins that it came from."""
    stamp = VENV / f"course-installed-{part}"
    return PYTHON.exists() and stamp.is_file() and stamp.read_bytes() == pins_digest()


def set_up(extras: list[str]) -> None:
    """Install whatever is missing."""
    if not all(map(is_installed, ("core", *extras))):
        install(extras)
        for part in ("core", *extras):
            (VENV / f"course-installed-{part}").write_bytes(pins_digest())


def hand_over(*arguments: str) -> int:
    os.environ["PATH"] = os.pathsep.join([str(PYTHON.parent), os.environ.get("PATH", "")])
    command = [str(PYTHON), "-m", *arguments]
    if os.name != "nt":
        os.execv(PYTHON, command)
    signal.signal(signal.SIGINT, lambda *_: None)  # Windows has no exec; Ctrl+C is the child's
    return subprocess.call(command)


def main(words: list[str]) -> int:
    os.environ["PYTHONUTF8"] = "1"  # whatever the system's code page
    os.environ["PIP_DISABLE_PIP_VERSION_CHECK"] = "1"
    # uv leaves compiling to the first import. If that is not saved, every kernel repeats it.
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
    command, *rest = words if words and not words[0].startswith("--lang") else ["lab", *words]
    if command in ("-h", "--help"):
        print(USAGE)
        return 0
    if command == "add":
        if rest not in (["local"], ["dev"], ["site"]):
            sys.exit(_("Say `add local` for local models, or `add dev` for the authors' tools."))
        set_up(["dev", "test"] if rest == ["dev"] else rest)
        print(_("The {part} packages are installed.").format(part=rest[0]))
        return 0
    for_tests = ["test", "dev", "local", "site"] if "--full" in rest else ["test"]
    set_up({"test": for_tests, "site": ["site"]}.get(command, []))
    if command == "site":
        os.environ["PYTHONPATH"] = str(ROOT)  # for tools/, while DIR stays relative to here
        return hand_over("tools.site", *rest)
    in_a_copy = any((folder / ".course.json").exists() for folder in (Path.cwd() / "_").parents)
    no_folder = not re.sub(r"--lang[ =]\S+", "", " ".join(rest))
    if command in ("lab", "test") or (no_folder and not in_a_copy and ROOT in Path.cwd().parents):
        os.chdir(ROOT)  # so that my-course/ is in one place, wherever this is started from
    if command == "test":
        return hand_over("pytest", *rest)
    return hand_over("course_utils.cli", command, *rest)


if __name__ == "__main__":
    try:
        sys.exit(main(sys.argv[1:]))
    except KeyboardInterrupt:
        sys.exit(_("\nInterrupted. Run the same command again to carry on."))
    except OSError as error:
        sys.exit(
            _("Set-up stopped: {error}. Unpack the whole course where you can write.").format(
                error=error
            )
        )
