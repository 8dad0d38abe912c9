import os
import subprocess
import sys
import time
from pathlib import Path

import psutil
import psycopg
import pytest
from langgraph.checkpoint.postgres import PostgresSaver
from psycopg.conninfo import conninfo_to_dict

from course_utils import CourseError
from course_utils.postgres import ScratchDatabase, scratch, why_no_postgres
from course_utils.postgres.binaries import find_binaries

PASSWORD = "p@ss:wo\\rd/密"
QUOTED_PASSWORD = "p%40ss%3Awo%5Crd%2F%E5%AF%86"


def query(url, sql):
    with psycopg.connect(url, autocommit=True) as connection:
        cursor = connection.execute(sql)
        return [row[0] for row in cursor] if cursor.description else None


def wait_until(condition):
    deadline = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.05)


@pytest.fixture(autouse=True)
def no_settings(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.delenv("COURSE_POSTGRES_URL", raising=False)


@pytest.fixture(scope="module")
def server():
    with ScratchDatabase(throw_away=True) as database:
        query(database.url, f"CREATE ROLE learner LOGIN SUPERUSER PASSWORD '{PASSWORD}'")
        yield database


@pytest.fixture
def own_url(server, monkeypatch):
    """A fresh database, standing for one on the learner's own server."""
    query(server.url, "DROP DATABASE IF EXISTS theirs WITH (FORCE)")
    query(server.url, "CREATE DATABASE theirs")
    port = conninfo_to_dict(server.url)["port"]
    url = f"postgresql://learner:{QUOTED_PASSWORD}@127.0.0.1:{port}/theirs"
    monkeypatch.setenv("COURSE_POSTGRES_URL", url)
    return url


def course_schemas(url):
    return query(url, "SELECT nspname FROM pg_namespace WHERE nspname LIKE 'course%'")


def test_without_postgres_it_says_how_to_get_it(monkeypatch):
    monkeypatch.setattr(scratch, "find_binaries", lambda: None)
    assert "environment.yml" in why_no_postgres()
    with pytest.raises(CourseError, match="COURSE_POSTGRES_URL"):
        ScratchDatabase()
    monkeypatch.setenv("COURSE_POSTGRES_URL", "postgresql://example.invalid/db")
    assert why_no_postgres() is None


def test_an_installation_without_pgvector_is_passed_over(tmp_path, monkeypatch):
    for name in ("plain", "with vector"):
        (tmp_path / name / "bin").mkdir(parents=True)
        (tmp_path / name / "bin" / ("initdb.exe" if os.name == "nt" else "initdb")).touch(0o755)
        (tmp_path / name / "share" / "extension").mkdir(parents=True)
    (tmp_path / "with vector" / "share" / "extension" / "vector.control").touch()
    folders = [tmp_path / "plain" / "bin", tmp_path / "with vector" / "bin"]
    monkeypatch.setenv("PATH", os.pathsep.join(map(str, folders)))
    assert find_binaries() == folders[1].resolve()


@pytest.mark.parametrize(
    "url",
    [
        "hunter2",
        "mysql://me:hunter2@example.invalid/db",
        "postgresql://me:hunter2%zz@example.invalid/db",
        "postgresql://me:a@hunter2@example.invalid/db",
        "postgresql://me:hunter2/a@example.invalid/db",
    ],
)
def test_a_malformed_url_is_refused_without_repeating_it(url, monkeypatch):
    monkeypatch.setenv("COURSE_POSTGRES_URL", url)
    with pytest.raises(CourseError, match="should look like") as caught:
        ScratchDatabase()
    assert "hunter2" not in str(caught.value)
    assert caught.value.__context__ is None


@pytest.mark.full
def test_the_throw_away_server_is_private(server, monkeypatch):
    assert query(server.url, "SHOW listen_addresses") == ["127.0.0.1"]
    assert query(server.url, "SHOW unix_socket_directories") == [""]
    password = Path(conninfo_to_dict(server.url)["passfile"]).read_text("utf-8").split(":")[-1]
    assert password.strip() not in server.url + repr(vars(server))
    with pytest.raises(psycopg.OperationalError, match="password authentication failed"):
        psycopg.connect(server.url, password="a guess")
    monkeypatch.setenv("PGPASSWORD", "for some other server")
    assert query(server.url, "SELECT '[1,0]'::vector <=> '[0,1]'") == [1]


@pytest.mark.full
def test_a_restart_keeps_the_data(server):
    query(server.url, "CREATE TABLE kept AS SELECT 7")
    started = query(server.url, "SELECT pg_postmaster_start_time()")
    server.restart()
    assert query(server.url, "SELECT pg_postmaster_start_time()") > started
    assert query(server.url, "SELECT * FROM kept") == [7]


@pytest.mark.full
def test_the_server_stops_when_its_owner_and_the_owners_children_are_killed():
    script = (
        "from course_utils.postgres import ScratchDatabase\n"
        "database = ScratchDatabase(throw_away=True); print(database.url, flush=True); input()"
    )
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "encoding": "utf-8"}
    with subprocess.Popen([sys.executable, "-c", script], **pipes) as owner:
        [data] = map(Path, query(owner.stdout.readline().strip(), "SHOW data_directory"))
        postmaster = psutil.Process(int((data / "postmaster.pid").read_bytes().split()[0]))
        for child in psutil.Process(owner.pid).children(recursive=True):
            child.kill()
        owner.kill()
    wait_until(lambda: not data.parent.exists())

    def has_stopped():
        try:
            return postmaster.status() == psutil.STATUS_ZOMBIE
        except psutil.NoSuchProcess:
            return True

    wait_until(has_stopped)


@pytest.mark.full
@pytest.mark.parametrize("has_pgvector", [True, False])
def test_on_the_learners_server_nothing_else_is_touched(own_url, has_pgvector):
    query(own_url, "CREATE TABLE checkpoints AS SELECT 'precious'")
    if has_pgvector:
        query(own_url, "CREATE EXTENSION vector")
    extensions = query(own_url, "SELECT extname FROM pg_extension")

    with ScratchDatabase() as database, psycopg.connect(own_url, autocommit=True) as bystander:
        assert QUOTED_PASSWORD not in database.url
        with PostgresSaver.from_conn_string(database.url) as saver:
            saver.setup()
            query(database.url, "CREATE TABLE vectors (embedding vector(2))")
            assert query(database.url, "SELECT count(*) FROM checkpoints") == [0]
            database.restart()
            with pytest.raises(psycopg.OperationalError):
                saver.delete_thread("1")
        assert bystander.execute("SELECT 1").fetchone() == (1,)

    assert course_schemas(own_url) == []
    assert query(own_url, "SELECT * FROM checkpoints") == ["precious"]
    assert query(own_url, "SELECT extname FROM pg_extension") == extensions


@pytest.mark.full
def test_a_classmate_keeps_the_pgvector_that_we_installed(own_url):
    with ScratchDatabase() as first, ScratchDatabase() as second:
        query(second.url, "CREATE TABLE vectors AS SELECT '[1,2]'::vector AS embedding")
        first.close()
        assert query(second.url, "SELECT embedding::text FROM vectors") == ["[1,2]"]


@pytest.mark.full
def test_a_wrong_password_is_named_and_not_shown(own_url, monkeypatch):
    monkeypatch.setenv("COURSE_POSTGRES_URL", own_url.replace(QUOTED_PASSWORD, "hunter2"))
    with pytest.raises(CourseError, match="password authentication failed") as caught:
        ScratchDatabase()
    assert "hunter2" not in str(caught.value)


def test_windows_gets_a_plain_path_under_a_chinese_user_name(monkeypatch, tmp_path):
    from course_utils.postgres import scratch

    monkeypatch.setattr(scratch.tempfile, "gettempdir", lambda: "C:/Users/小梅/Temp")
    assert "小梅" in str(scratch.temporary_root()) or scratch.sys.platform == "win32"
    monkeypatch.setenv("SYSTEMROOT", str(tmp_path))
    monkeypatch.setattr(scratch.sys, "platform", "win32")
    assert scratch.temporary_root() == tmp_path / "Temp"
