"""The lessons' own test can fail: plant faults in a notebook and run pytest on it."""

import re
import subprocess
import sys

import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_notebook, new_output

from course_utils.paths import COURSE_ROOT
from tests.guards import outside_host
from tests.kernels import notebook_of, run_notebook

# Announcing a connection is enough to meet the guard; nothing here opens one.
REACH_OUT = "import sys; sys.audit('socket.connect', None, ('192.0.2.1', 443))"
SWALLOWED = f"try:\n    {REACH_OUT}\nexcept OSError:\n    pass"


def printed(text):
    return [new_output("stream", text=text)]


def shown(kind, now, saved, text_now="same"):
    source = f"display({ {kind: now, 'text/plain': text_now}!r}, raw=True)"
    return source, [new_output("display_data", {kind: saved, "text/plain": "same"})]


CELLS = {  # (verdict, source, saved outputs)
    "right output": ("PASSED", "print(2 + 2)", printed("4\n")),
    "wrong output": ("FAILED", "print(2 + 2)", printed("5\n")),
    "missing output": ("FAILED", "print(2 + 2)", []),
    "wrong HTML": ("FAILED", *shown("text/html", "<b>4</b>", "<b>5</b>")),
    "other geometry": ("PASSED", *shown("image/svg+xml", "<svg x='1'/>", "<svg x='2'/>")),
    "wrong picture": ("FAILED", *shown("image/svg+xml", "<svg/>", "<svg/>", "other edges")),
    "offline despite the user's settings": (
        "PASSED",
        "from course_utils import chat_model\nimport contextlib, io\n"
        "with contextlib.redirect_stdout(io.StringIO()):\n    model = chat_model()\n"
        "print(type(model).__name__)",
        printed("OfflineChatModel\n"),
    ),
    "deprecated API": (
        "FAILED",
        "from langgraph.constants import Send",
        [],
    ),
    "deprecation that Python hides by default": (
        "FAILED",
        "import warnings\nwarnings.warn_explicit('old', DeprecationWarning, 'a.py', 1, 'library')",
        [],
    ),
    "connection": ("FAILED", REACH_OUT, []),
    "connection with its error swallowed": ("FAILED", SWALLOWED, []),
    "connection from a child process": (
        "PASSED",
        f"import subprocess, sys\nchild = [sys.executable, '-c', {REACH_OUT!r}]\n"
        "print(subprocess.run(child, capture_output=True).returncode)",
        printed("1\n"),
    ),
}


@pytest.mark.slow
def test_planted_faults_fail_and_nothing_else_does(tmp_path, monkeypatch):
    cells = [
        new_code_cell(source, execution_count=1, outputs=outputs)
        for _verdict, source, outputs in CELLS.values()
    ]
    nbformat.write(new_notebook(cells=cells), tmp_path / "99_planted.ipynb")
    (tmp_path / ".env").write_text("COURSE_MODEL=deepseek:any\n", encoding="utf-8")
    for name in ("COURSE_MODEL", "PYTHONPATH"):  # the inner run has to set these for itself
        monkeypatch.delenv(name)
    command = [sys.executable, "-m", "pytest", "-c", "pyproject.toml", "-p", "conftest", "-v"]
    command += ["--color=no", "-pno:cacheprovider", f"--confcutdir={tmp_path}", str(tmp_path)]
    result = subprocess.run(
        command, cwd=COURSE_ROOT, capture_output=True, encoding="utf-8", errors="replace"
    )
    verdicts = re.findall(r"::Cell \d+ (PASSED|FAILED)", result.stdout)
    expected = {name: verdict for name, (verdict, *_) in CELLS.items()}
    assert dict(zip(CELLS, verdicts, strict=False)) == expected, result.stdout + result.stderr


def test_the_downloads_fixture_lifts_the_guard_here_and_in_a_child(downloads):
    """A cached model would hide a guard that stays on, as one inherited by a worker does."""
    exec(REACH_OUT)
    assert subprocess.run([sys.executable, "-c", REACH_OUT]).returncode == 0


def test_run_notebook_notices_a_swallowed_refusal():
    with pytest.raises(AssertionError, match="loopback only"):
        run_notebook(notebook_of(SWALLOWED))


@pytest.mark.parametrize(
    ("event", "args", "host"),
    [
        ("socket.connect", (None, ("127.0.0.1", 80)), None),
        ("socket.connect", (None, ("::ffff:127.0.0.1", 80, 0, 0)), None),
        ("socket.connect", (None, "/run/postgresql/socket"), None),
        ("socket.getaddrinfo", ("localhost", 80), None),
        ("socket.getaddrinfo", (b"example.com", 80), b"example.com"),
        ("socket.gethostbyname", ("localhost.example.com",), "localhost.example.com"),
        ("socket.connect", (None, ("2001:db8::1", 80, 0, 0)), "2001:db8::1"),
        ("socket.sendto", (None, ("192.0.2.1", 53)), "192.0.2.1"),
    ],
)
def test_only_loopback_is_inside(event, args, host):
    assert outside_host(event, args) == host
