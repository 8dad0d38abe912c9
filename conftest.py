"""What every test and every lesson runs under. At the root, so that it covers notebooks/ too."""

import os
import tempfile
from functools import partial

import nbval.kernel
import pytest

from course_utils.lessons.running import retrying_start
from course_utils.postgres import why_no_postgres
from course_utils.settings import OFFLINE_SETTINGS
from tests import guards

PROXIES = [
    name for name in os.environ if name.lower() in ("http_proxy", "https_proxy", "all_proxy")
]
USER_ENVIRONMENT = dict(os.environ)
# What starts kernels, servers or other processes, or runs whole lessons.
NOT_QUICK = [
    "notebooks",
    *(f"tests/{name}" for name in ("browser", "concierge", "exercises", "memory", "postgres")),
    "tests/cli/test_lab.py",
    "tests/cli/test_refresh.py",
    "tests/lessons/claims",
    "tests/providers/test_doctor.py",
]

refusals = []
network_guard = guards.NetworkGuard(refusals.append)


def pytest_addoption(parser):
    parser.addoption(
        "--full", action="store_true", help="add the tests that need a browser, server or download"
    )
    parser.addoption("--quick", action="store_true", help="only tests that start no kernel")


def pytest_ignore_collect(collection_path, config):
    slow = (collection_path.is_relative_to(config.rootpath / name) for name in NOT_QUICK)
    return True if config.option.quick and any(slow) else None


def pytest_configure(config):
    for category in guards.DEPRECATIONS:
        config.addinivalue_line("filterwarnings", f"error::{category.__name__}")
    for message, module, _reason in guards.THIRD_PARTY_WARNINGS:
        config.addinivalue_line("filterwarnings", f"ignore:{message}::{module}.*")
    network_guard.install()


@pytest.hookimpl(wrapper=True)
def pytest_sessionstart(session):
    yield  # xdist starts its workers first: one that inherited the guard could never lift it
    patch = pytest.MonkeyPatch()
    session.config.add_cleanup(patch.undo)
    for name in list(os.environ):
        # A proxy on loopback would carry a request past the guard.
        if (
            name.startswith(("COURSE_", "CONCIERGE_"))
            or name.endswith("_API_KEY")
            or name in PROXIES
        ):
            patch.delenv(name)
    for name, value in OFFLINE_SETTINGS.items():
        patch.setenv(name, value)
    patch.setenv("PYTHONPATH", guards.FOLDER, prepend=os.pathsep)
    patch.delenv("PYTHONDONTWRITEBYTECODE", raising=False)  # or each kernel compiles the libraries
    start_kernel = partial(retrying_start, nbval.kernel.start_new_kernel)
    patch.setattr(nbval.kernel, "start_new_kernel", start_kernel)
    profile = tempfile.TemporaryDirectory(ignore_cleanup_errors=True)
    session.config.add_cleanup(profile.cleanup)
    patch.setenv("IPYTHONDIR", profile.name)  # not the user's start-up files or history


def pytest_collectstart(collector):
    if hasattr(collector, "skip_compare"):
        # Geometry depends on fonts, so nbval compares a picture's text form instead.
        collector.skip_compare += ("image/svg+xml",)


@pytest.hookimpl(tryfirst=True)  # before xdist reads the groups
def pytest_collection_modifyitems(config, items):
    for item in items:
        if item.path.suffix == ".ipynb":
            item.add_marker(pytest.mark.xdist_group(item.path.stem))  # cells share one kernel
        if "23_postgres" in item.nodeid and (problem := why_no_postgres()):
            item.add_marker(pytest.mark.skip(reason=" ".join(problem.split())))
    left_out = {
        item
        for item in items
        if (item.get_closest_marker("full") and not config.option.full)
        or (config.option.quick and starts_a_kernel(item))
    }
    config.hook.pytest_deselected(items=list(left_out))
    items[:] = [item for item in items if item not in left_out]


def starts_a_kernel(item):
    names = item.function.__code__.co_names if hasattr(item, "function") else ()
    return item.get_closest_marker("slow") or {"run_notebook", "run_cells"} & set(names)


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport(item):
    report = yield
    if report.skipped and item.config.option.full and not hasattr(report, "wasxfail"):
        report.outcome = "failed"
        report.longrepr = f"Under --full nothing may skip. {report.longrepr[2]}"
    return report


@pytest.fixture(autouse=True)
def no_refused_connection():
    """Fail a test that tried the network, even if it swallowed the error."""
    yield
    tried, refusals[:] = refusals[:], []
    assert not tried


@pytest.fixture
def downloads(monkeypatch):
    """Lift the network guard, here and in child processes, for a `full` test that downloads."""
    monkeypatch.setattr(network_guard, "enabled", False)
    monkeypatch.setenv("PYTHONPATH", USER_ENVIRONMENT.get("PYTHONPATH", ""))
    for name in PROXIES:
        monkeypatch.setenv(name, USER_ENVIRONMENT[name])
