"""The second promise: what was stored with a release opens, whole."""

import start
from benchmarks.service_client import SECRET, client_for, outcome
from concierge.loopback import serve
from concierge.service.app import create_app
from concierge.service.sqlite import open_sqlite
from course_utils import chat_model, embeddings
from course_utils.classroom.hand_in import read_hand_in
from course_utils.cli import main
from course_utils.documents.index import load_index
from course_utils.passes import read_passes, record_pass


def test_progress_survives_an_update_and_a_new_pass(stored, monkeypatch, capsys):
    monkeypatch.chdir(stored / "my-course")
    assert main(["init"]) == 0
    assert "Kept" not in capsys.readouterr().out  # untouched files are known for what they are
    record_pass("lesson_01", "final_answer")
    passes = {"lesson_00": ["stay_price"], "lesson_01": ["final_answer"]}
    assert read_passes(stored / "my-course") == passes


def test_progress_is_handed_in_whole(stored, monkeypatch):
    monkeypatch.chdir(stored / "my-course")
    assert main(["hand-in", "Mei"]) == 0
    record = read_hand_in(stored / "my-course/hand-in-Mei.json").record
    assert (record.passed, record.effort) == ({"lesson_00": ["stay_price"]}, {})


def test_a_saved_index_is_searched(stored):
    index = load_index(stored / "handbook.index", embeddings())
    found = [index.similarity_search(query, k=1)[0] for query in ("pets", "退房")]
    assert [(each.page_content, each.metadata) for each in found] == [
        ("Pets are welcome.", {"page": 0}),
        ("退房时间是中午。", {"page": 1}),
    ]


def test_a_bundle_installs_from_its_own_wheels(stored, monkeypatch):
    monkeypatch.setattr(start, "WHEELS", stored / "bundle/wheels")
    monkeypatch.setattr(start, "PYTHON_VERSION", "3.12")
    monkeypatch.setattr(start.sys, "platform", "linux")
    assert "--no-index" in start.bundled_wheels([])
    assert "--no-index" in start.bundled_wheels(["test"])
    assert start.bundled_wheels(["local"]) == []


async def test_the_service_has_its_thread_its_booking_and_its_waiting_approval(release, stored):
    app = create_app(chat_model(), open_sqlite(stored / "concierge-data"), SECRET)
    async with (
        serve(app) as url,
        client_for(url, "mei") as mei,
        client_for(url, "ana", "admin") as ana,
    ):
        thread = (await mei.get("/threads/trip")).json()
        assert thread["messages"] == release["thread"]["messages"]
        assert release["thread"]["pause"].items() <= thread["pause"].items()
        assert (await mei.get("/threads")).json()["threads"] == [{"name": "trip"}]
        [waiting] = (await ana.get("/approvals")).json()["approvals"]
        assert (waiting["user"], waiting["pause_id"]) == ("mei", thread["pause_id"])
        approved = await ana.post("/threads/trip/resume?user=mei", json={"answer": "approve"})
        assert "Wild Goose Inn" in outcome(approved)["reply"]
        asked = await mei.post("/threads/trip/messages", json={"text": "What is my name?"})
        assert "Mei" in outcome(asked)["reply"]
