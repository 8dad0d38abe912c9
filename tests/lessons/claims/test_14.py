"""Lesson 14's assistant changes only the task that is named, and erases only on a yes."""

import pytest
from langchain_core.messages import AIMessage, HumanMessage, SystemMessage
from langgraph.types import Command

from tools.lesson_code import run_lesson

PASSPORT, PHOTO = "I need to renew my passport.", "I need to take a passport photo."


@pytest.fixture(scope="module")
def lesson():
    return run_lesson(14, through="941d8bcd")[0]


@pytest.fixture
def ana(lesson, request):
    ana = lesson.Traveller(request.node.name.replace(".", ""))
    lesson.say(lesson.complete, ana, ana.user_id, f"{PASSPORT} {PHOTO}")
    return ana


def todos(lesson, traveller):
    return {item.key: item.value["done"] for item in lesson.store.search(traveller.shelf("todos"))}


def model_calls(lesson, traveller, name, **args):
    def stand_in(messages, tools):
        reply = AIMessage("", tool_calls=[{"name": name, "args": args, "id": None}])
        return reply if messages[-1].type == "human" else None

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(lesson.model, "stand_in", stand_in)
        lesson.say(lesson.complete, traveller, traveller.user_id, "Go on.")


def test_finishing_twice_leaves_a_similar_task_open(lesson, ana):
    for _ in range(2):
        model_calls(lesson, ana, "finish_todo", task=PASSPORT)
    assert todos(lesson, ana) == {PASSPORT: True, PHOTO: False}


@pytest.mark.parametrize(
    ("name", "args"),
    [
        ("finish_todo", {"task": "passport"}),
        ("remove_todo", {"task": "passport"}),
        ("change_todo", {"task": "passport", "new_text": "Sing."}),
        ("change_todo", {"task": PASSPORT, "new_text": PHOTO}),
        ("change_todo", {"task": PASSPORT, "new_text": PASSPORT}),
    ],
)
def test_an_inexact_or_taken_text_changes_nothing(lesson, ana, name, args):
    model_calls(lesson, ana, name, **args)
    assert todos(lesson, ana) == {PASSPORT: False, PHOTO: False}


@pytest.mark.parametrize(
    ("said", "left"),
    [
        ("The photo is done.", {PASSPORT: False, PHOTO: True}),
        ("Remove the photo task.", {PASSPORT: False}),
        ("Change the photo task to: Sing.", {PASSPORT: False, "Sing.": False}),
        ("The passport is done.", {PASSPORT: False, PHOTO: False}),  # It could be either.
    ],
)
def test_the_same_thread_then_lists_only_open_tasks(lesson, ana, said, left, capsys):
    lesson.say(lesson.complete, ana, ana.user_id, said)
    assert todos(lesson, ana) == left
    capsys.readouterr()
    lesson.say(lesson.complete, ana, ana.user_id, "List my to-dos.")
    listed = [line[2:] for line in capsys.readouterr().out.splitlines() if line.startswith("- ")]
    assert listed == [task for task, done in left.items() if not done]


@pytest.mark.parametrize(
    "said", ["签证还没办好。", "签证没办好了。", "签证办好了吗？", "不要移除签证任务。"]
)
def test_a_chinese_denial_or_question_changes_no_task(lesson, said):
    prompt = SystemMessage("Open tasks:\n- 我需要办签证。\n\nFinished tasks:")
    assert not isinstance(lesson.read_the_list([prompt, HumanMessage(said)], []), AIMessage)


@pytest.mark.parametrize(("answer", "left"), [(True, 0), (False, 2), ("no", 2)])
def test_erasing_waits_for_a_yes(lesson, ana, answer, left):
    model_calls(lesson, ana, "delete_memories")
    assert len(todos(lesson, ana)) == 2
    config = {"configurable": {"thread_id": ana.user_id}}
    lesson.complete.invoke(Command(resume=answer), config, context=ana)
    assert len(todos(lesson, ana)) == left
