"""`python start.py`, for real: from a bundle with no network, and from a pip mirror."""

import os
import shutil
import signal
import subprocess
import sys
import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import pytest
from packaging.utils import parse_wheel_filename

from tests.install.conftest import INSTALL_ENV, run

pytestmark = [
    pytest.mark.full,
    pytest.mark.xdist_group("bundle"),
    pytest.mark.skipif(sys.platform != "linux", reason="needs Linux's network namespaces"),
]
LESSON = "notebooks/03_first_graph.ipynb"


def without_network(*command):
    """Wrap a command in a new network namespace, which has loopback and nothing else."""
    as_root = [] if os.geteuid() == 0 else ["--map-root-user"]
    script = 'ip link set lo up && exec "$@"'
    return ["unshare", "--net", *as_root, "sh", "-c", script, "sh", *command]


def without_caches(folder):
    return INSTALL_ENV | {"UV_CACHE_DIR": str(folder / "cache"), "PIP_NO_CACHE_DIR": "1"}


@pytest.fixture(scope="module")
def bundle(tmp_path_factory):
    folder = tmp_path_factory.mktemp("stick")
    run(sys.executable, "-m", "course_utils.cli", "bundle", folder)
    yield folder
    shutil.rmtree(folder)


@pytest.fixture
def mirror(bundle, scratch):
    """A package index on loopback, made of the bundle's wheels. Yields its URL and its log."""
    for wheel in (bundle / "wheels").glob("*.whl"):
        project = scratch / "index" / parse_wheel_filename(wheel.name)[0]
        project.mkdir(parents=True, exist_ok=True)
        (project / wheel.name).symlink_to(wheel)
    requests = []

    class Handler(SimpleHTTPRequestHandler):
        def log_message(self, *_):
            requests.append(self.path)

    class Server(ThreadingHTTPServer):
        request_queue_size = 128  # uv opens dozens of connections at once

    with Server(("127.0.0.1", 0), partial(Handler, directory=scratch / "index")) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}/", requests
        server.shutdown()


def test_a_bundle_needs_no_network_recovers_from_a_kill_and_can_use_a_mirror(
    bundle, scratch, mirror
):
    folder, env = shutil.copytree(bundle, scratch / "我的 课程"), without_caches(scratch)
    start = [sys.executable, "start.py", "init"]
    with subprocess.Popen(
        without_network(*start), cwd=folder, env=env, stdout=subprocess.PIPE, start_new_session=True
    ) as first:
        assert any(b"Installing the course" in line for line in first.stdout)
        os.killpg(first.pid, signal.SIGKILL)
    # As if the power had failed sooner, with a package listed but only half written.
    next(folder.glob(".venv/lib/*/site-packages/nbformat/__init__.py")).unlink()
    assert "Made your working copy" in run(*without_network(*start), cwd=folder, env=env)
    assert not (folder / ".venv/bin/pytest").exists()  # the tests' packages come on demand
    test = without_network(sys.executable, "start.py", "test", LESSON)
    assert " passed" in run(*test, cwd=folder, env=env)

    # Without its wheels it is a plain copy of the course, here with a package to bring up to date.
    url, requests = mirror
    shutil.rmtree(folder / "wheels")
    pip = [folder / ".venv/bin/python", "-m", "pip"]
    run(*pip, "uninstall", "--yes", "langgraph")
    (folder / ".venv/course-installed-core").unlink()
    (scratch / "pip.conf").write_text(f"[global]\nindex-url = {url}\n", encoding="utf-8")
    env = {name: value for name, value in env.items() if "INDEX" not in name}
    run(*start, cwd=folder, env=env | {"PIP_CONFIG_FILE": str(scratch / "pip.conf")})
    assert any(path.startswith("/langgraph/") and path.endswith(".whl") for path in requests)
    assert "No broken requirements" in run(*pip, "check")

    moved = folder.rename(scratch / "moved")
    again = run(*without_network(*start), cwd=moved, env=env)
    assert again == f"Your working copy: {moved / 'my-course'}\n"
