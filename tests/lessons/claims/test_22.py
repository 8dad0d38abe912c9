"""What lesson 22 says of retries and handlers is true of the lesson's own code."""

import httpx
import openai
import pytest
from langchain_core.exceptions import ModelConnectionError, ModelTimeoutError
from langgraph.errors import NodeError

from tests.lessons.claims.async_lesson import await_lesson
from tools.lesson_code import run_lesson

POLICY_CORRECTED, HANDLER_GOES_ON = "54ba88de", "744d0145"


def test_the_corrected_policy_retries_exactly_the_errors_that_can_pass():
    lesson, _ = run_lesson(22, through=POLICY_CORRECTED)
    attempts = [lesson.attempts_after(error, lesson.careful) for error in lesson.ERRORS]
    assert attempts == [3, 3, 3, 3, 1, 1, 1]


def test_a_list_of_built_in_classes_turns_off_the_retries_of_libraries():
    lesson, _ = run_lesson(22, through=POLICY_CORRECTED)
    request = httpx.Request("GET", "https://hotel.example")
    for error in (
        httpx.ConnectError("down"),
        httpx.ReadTimeout("slow"),
        openai.APIConnectionError(request=request),
        openai.APITimeoutError(request),
        ModelConnectionError("down"),
        ModelTimeoutError("slow"),
    ):
        policies = lesson.three_tries, lesson.network_only, lesson.careful
        assert [lesson.attempts_after(error, policy) for policy in policies] == [3, 1, 3], error


async def test_a_node_timeout_is_retried_and_a_handler_needs_the_name_and_the_annotation():
    lesson = await await_lesson(22, through=HANDLER_GOES_ON)
    failures = []

    def right(quote, error: NodeError):
        failures.append(error.error)

    def misnamed(quote, failure: NodeError):
        pass

    def not_annotated(quote, error):
        pass

    await lesson.quoting_with(right).ainvoke({})
    assert lesson.worth_retrying(failures[0])
    for handler in (misnamed, not_annotated):
        with pytest.raises(TypeError, match="missing 1 required"):
            await lesson.quoting_with(handler).ainvoke({})
