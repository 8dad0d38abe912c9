"""What lesson 21 says of its research assistant is true of the lesson's own code."""

from langchain.messages import AIMessage
from langchain_core.runnables import RunnableLambda

from course_utils import wikipedia_search
from course_utils.offline.model import OfflineChatModel
from tests.lessons.claims.async_lesson import await_lesson
from tools.lesson_code import run_lesson

INTERVIEW_TRIED, REPORT_CHECKED = "0c681afa", "1b496931"


async def test_a_model_that_always_wants_more_stays_within_the_stated_budget():
    prompts, searches = [], []

    def insatiable(messages, tools):
        prompts.append(messages)
        if not tools:
            return "It depends."
        args = {
            "Team": {"analysts": [{"role": "Analyst", "focus": "trains"}] * 20},
            "NextQuestion": {"question": "What else?", "query": "high-speed trains"},
        }[tools[0]["name"]]
        return AIMessage("", tool_calls=[{"name": tools[0]["name"], "args": args, "id": None}])

    model = OfflineChatModel(stand_in=insatiable)
    counted = RunnableLambda(lambda query: searches.append(query) or query) | wikipedia_search()
    lesson = await await_lesson(
        21, through=REPORT_CHECKED, model=model, analyst_model=model, wikipedia=counted
    )
    assert len(prompts) == 23
    assert len(searches) == 4  # Wikipedia allows ten a minute

    page = lesson.result["pages"][0]["content"]
    assert {m.type for prompt in prompts for m in prompt if page in m.text} == {"human"}


def test_the_second_question_comes_from_the_first_answer():
    lesson, printed = run_lesson(21, through=INTERVIEW_TRIED)
    assert "Beijing" not in f"{lesson.task}{lesson.questions[0]}"
    assert "Beijing to Shanghai" in lesson.questions[1]
    assert "660 yuan" in printed


def test_the_report_has_the_faults_that_the_lesson_names():
    lesson, printed = run_lesson(21, through=REPORT_CHECKED)
    assert printed.count("repeats:") == 1
    assert "yuan" not in lesson.result["sections"][0]

    pages = [{"url": "https://a.example", "content": "It costs 660 yuan."}]
    for claim, faults in (
        ("It is 660 yuan. [https://a.example]", []),
        ("It is 66 yuan. [https://a.example]", ["no cited page has the figure 66"]),
        ("It is cheap. [https://b.example]", ["cites no page that was retrieved"]),
    ):
        assert lesson.faults_in(f"FARES\n{claim}", "", pages) == faults


def test_citations_stay_whole_in_chinese_text():
    lesson, _ = run_lesson(21, through=REPORT_CHECKED)
    pages = [{"url": f"https://a.example/{n}", "title": "高铁"} for n in range(1, 41)]
    text = "".join(f"高铁很快。[{page['url']}]" for page in pages)
    text += f"[{pages[0]['url']}，{pages[1]['url']}]"
    report = lesson.write_report({"sections": [text], "pages": pages})["report"]
    assert report.splitlines()[0] == "".join(f"高铁很快。[{n}]" for n in range(1, 41)) + "[1][2]"
