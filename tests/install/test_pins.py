import re
import sys
import tomllib

import pytest
from packaging.requirements import Requirement

from course_utils.cli.bundle import PYTHONS
from course_utils.paths import COURSE_ROOT
from course_utils.pins import core_pins, extra_pins
from tests.install.conftest import INSTALL_ENV, run

PIN_FILES = ["requirements.txt", "requirements-extras.txt"]
PINS = core_pins() + extra_pins("test", "local", "dev", "site", "installers")
PLATFORMS = [
    "x86_64-manylinux_2_28",
    "aarch64-manylinux_2_28",
    "x86_64-pc-windows-msvc",
    "aarch64-apple-darwin",
]


@pytest.mark.parametrize("name", PIN_FILES)
def test_every_line_is_an_exact_pin_with_no_address(name):
    assert "://" not in (COURSE_ROOT / name).read_text(encoding="ascii")
    assert all(re.fullmatch(r"==[\w.]+", str(pin.specifier)) for pin in PINS)


def test_the_pins_satisfy_pyproject():
    project = tomllib.loads((COURSE_ROOT / "pyproject.toml").read_text("utf-8"))["project"]
    extras = project["optional-dependencies"]
    for part, declared in [("", project["dependencies"]), *extras.items()]:
        pins = core_pins() + extra_pins(part)
        for need in map(Requirement, declared):
            versions = [str(pin.specifier)[2:] for pin in pins if pin.name == need.name]
            assert versions and all(map(need.specifier.contains, versions)), f"{need}: run .ci/pin"


@pytest.mark.full
@pytest.mark.parametrize("platform", PLATFORMS)
def test_the_pins_are_complete_and_all_wheels(platform):
    env = INSTALL_ENV | {"MACOSX_DEPLOYMENT_TARGET": "14.0"}
    pinned = {f"{pin.name}{pin.specifier}" for pin in PINS}
    resolve = [sys.executable, "-m", "uv", "pip", "compile", PIN_FILES[0], "pyproject.toml"]
    resolve += ["--extra=local", "--extra=site", "-c", PIN_FILES[1]]
    resolve += ["--only-binary=:all:", "--system-certs"]
    for python in PYTHONS:
        target = [f"--python-platform={platform}", f"--python-version={python}"]
        resolved = run(*resolve, *target, cwd=COURSE_ROOT, env=env)
        assert set() < set(re.findall(r"^\S+==\S+", resolved, re.M)) <= pinned
