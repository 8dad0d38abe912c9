"""What lesson 1 says about its weather tool, its forms and a model built by hand."""

import re

import pytest
from langchain_core.exceptions import OutputParserException

from course_utils import chat_model
from course_utils.display.real_runs import NOTE
from course_utils.lessons.notebooks import read_notebook
from course_utils.paths import NOTEBOOKS
from tests.mocks.minds import saying
from tests.mocks.provider import KEY, MockProvider
from tools.lesson_code import run_lesson


@pytest.fixture(scope="module")
def lesson():
    return run_lesson(1, through="8be5fd86")[0]


@pytest.mark.parametrize(("number", "cell"), [(1, "c9204375"), (2, "24a4fa14"), (3, "a7e5e6da")])
def test_the_weather_tool_takes_the_travellers_spelling(number, cell):
    get_weather = run_lesson(number, through=cell)[0].get_weather
    assert get_weather.invoke("北京") == "Today in Beijing: clear, 24 °C."
    assert get_weather.invoke("lisbon") == "Today in Lisbon: windy, 21 °C."
    assert get_weather.invoke("Atlantis") == "There is no forecast for Atlantis."


def test_a_required_field_is_made_up_and_an_optional_one_left_empty(lesson):
    assert lesson.fill_in(lesson.Enquiry, lesson.vague_email).guests == 0
    assert lesson.fill_in(lesson.OpenEnquiry, lesson.vague_email).guests is None
    assert lesson.fill_in(lesson.OpenEnquiry, "4 nights in Kyoto.").nights == 4


def test_a_model_that_only_writes_prose_reaches_the_end(monkeypatch):
    with MockProvider("qwen", saying("Let me think.")) as mock:
        for name, value in mock.settings().items():
            monkeypatch.setenv(name, value)
        lesson, printed = run_lesson(1, through="8be5fd86")
        with pytest.raises(OutputParserException):
            chat_model().with_structured_output(lesson.Enquiry).invoke("Hello")
    assert printed == f"{NOTE} it gave no WeatherReport.\n"


def test_the_model_built_without_the_helpers_runs_the_lessons_code(lesson, monkeypatch):
    cells = {cell.id: cell for cell in read_notebook(NOTEBOOKS / "01_first_agent.ipynb").cells}
    source = re.search(r"```python\n(.*?)```", cells["48564844"].source, re.S)[1]
    monkeypatch.setenv("DASHSCOPE_API_KEY", KEY)
    names = {}
    with MockProvider("qwen") as mock:
        assert "https://dashscope.aliyuncs.com" in source
        exec(source.replace("https://dashscope.aliyuncs.com", mock.origin), names)
        agent = lesson.create_agent(names["model"], [lesson.get_weather])
        result = agent.invoke({"messages": "What is the weather in Lisbon?"})
        assert "windy" in result["messages"][-1].text

        reader = names["model"].with_structured_output(lesson.Enquiry, method="function_calling")
        assert reader.invoke("4 nights in Lisbon, two adults.").guests == 2
        mock.mind = saying("Let me think.")
        assert reader.invoke("4 nights in Lisbon, two adults.") is None
