import re
import sys
import tomllib

import pytest
from packaging.requirements import Requirement

from course_utils.cli.bundle import PYTHONS, read_pins
from course_utils.paths import COURSE_ROOT
from tests.install.conftest import INSTALL_ENV, run

PIN_FILES = ["requirements.txt", "requirements-extras.txt"]
PLATFORMS = [
    "x86_64-manylinux_2_28",
    "aarch64-manylinux_2_28",
    "x86_64-pc-windows-msvc",
    "aarch64-apple-darwin",
]


@pytest.mark.parametrize("name", PIN_FILES)
def test_every_line_is_an_exact_pin_with_no_address(name):
    assert "://" not in (COURSE_ROOT / name).read_text(encoding="ascii")
    assert all(re.fullmatch(r"==[\w.]+", str(pin.specifier)) for pin in read_pins(name))


def test_the_pins_satisfy_pyproject():
    project = tomllib.loads((COURSE_ROOT / "pyproject.toml").read_text("utf-8"))["project"]
    extras = project["optional-dependencies"]
    core, everything = read_pins(PIN_FILES[0]), [p for name in PIN_FILES for p in read_pins(name)]
    for declared, pins in [
        (project["dependencies"] + extras["test"], core),
        (extras["local"] + extras["dev"], everything),
    ]:
        for need in map(Requirement, declared):
            versions = [str(pin.specifier)[2:] for pin in pins if pin.name == need.name]
            assert versions and all(map(need.specifier.contains, versions)), f"{need}: run .ci/pin"


@pytest.mark.full
@pytest.mark.parametrize("platform", PLATFORMS)
def test_the_pins_are_complete_and_all_wheels(platform):
    env = INSTALL_ENV | {"MACOSX_DEPLOYMENT_TARGET": "14.0"}
    pinned = {f"{pin.name}{pin.specifier}" for name in PIN_FILES for pin in read_pins(name)}
    resolve = [sys.executable, "-m", "uv", "pip", "compile", PIN_FILES[0], "pyproject.toml"]
    resolve += ["--extra=local", "-c", PIN_FILES[1], "--only-binary=:all:", "--system-certs"]
    for python in PYTHONS:
        target = [f"--python-platform={platform}", f"--python-version={python}"]
        resolved = run(*resolve, *target, cwd=COURSE_ROOT, env=env)
        assert set() < set(re.findall(r"^\S+==\S+", resolved, re.M)) <= pinned
