import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st
from langchain.messages import AIMessage, HumanMessage, SystemMessage, ToolMessage
from langchain_tests.unit_tests import ChatModelUnitTests

from course_utils import CourseError
from course_utils.offline.model import OfflineChatModel
from tests.offline.test_calling import TOOLS
from tests.offline.test_filling import Member

model = OfflineChatModel()
HI = HumanMessage("Hi")
CALL = AIMessage("", tool_calls=[{"name": "ping", "args": {}, "id": "1"}])


class TestLangChainStandard(ChatModelUnitTests):
    @property
    def chat_model_class(self):
        return OfflineChatModel


@pytest.mark.parametrize("prompt", ["The tide in Cork and Brest?", "我叫小林。我叫什么？", "Sing."])
async def test_every_way_of_calling_gives_the_same_reply(prompt):
    bound = model.bind_tools(TOOLS)
    first, *rest = bound.stream(prompt)
    replies = [bound.invoke(prompt), await bound.ainvoke(prompt), sum(rest, first)]
    replies.append(OfflineChatModel().bind_tools(TOOLS).invoke(prompt))
    facets = [(reply.text, reply.tool_calls, reply.usage_metadata) for reply in replies]
    assert facets == [facets[0]] * 4
    assert replies[0].usage_metadata["output_tokens"] > 0


def test_call_ids_differ_within_a_reply_and_between_turns():
    question = HumanMessage("The tide in Cork and Brest?")
    bound = model.bind_tools(TOOLS)
    replies = bound.batch([[question], [HI, AIMessage("Hello"), question]])
    assert len({call["id"] for reply in replies for call in reply.tool_calls}) == 4


def test_with_no_skill_it_says_what_it_is():
    assert "`course model`" in model.invoke("Who wrote Middlemarch?").text
    assert "离线模型" in model.invoke("写一首诗").text


@pytest.mark.parametrize(
    ("messages", "fault"),
    [
        ([HI, ToolMessage("pong", tool_call_id="1")], "no tool call before it"),
        ([HI, CALL, HI], "ping has no result"),
        ([HI, SystemMessage("Be brief."), HI], "not first"),
        ([SystemMessage("Be brief.")], "no user message"),
        ([], "no user message"),
        ([HI, AIMessage(""), HI], "is empty"),
        ([HumanMessage(" ")], "is empty"),
        ([HumanMessage("Hi", name="Bea Kunz")], "is named"),
        ([("developer", "Be brief."), HI], "unknown role"),
    ],
)
def test_refuses_what_providers_refuse(messages, fault):
    with pytest.raises(CourseError, match=f"would refuse this request: .*{fault}"):
        model.invoke(messages)


@pytest.mark.parametrize("name", ["search", "查天气", "x" * 65])
def test_refuses_tool_names_that_providers_refuse(name):
    with pytest.raises(CourseError, match="tool"):
        model.bind_tools([{"name": name, "description": "", "parameters": {}}]).invoke("Hi")


@pytest.mark.parametrize(
    ("messages", "limit"),
    [
        ([HI, AIMessage("Hello")], "last message"),
        ([HumanMessage([{"type": "image", "url": "a.png"}])], "other than text"),
        ([HumanMessage("a" * 500_001)], "500,000 characters"),
        ([HumanMessage("The tide in Cork? " * 21)], "20 tasks"),
    ],
)
def test_does_not_blame_providers_for_its_own_limits(messages, limit):
    with pytest.raises(CourseError, match=f"^This is a limit of the offline model: .*{limit}"):
        model.bind_tools(TOOLS).invoke(messages)


PIECES = """I|my|name is|like|the first one|?|.|\n|1. |- |:|{|"|(|)|[1]|<b>|multiply(
|get_tide|tide|Cork|and|in|3|May|2031-13-45|summarize|Question:|我|叫|的|和|，|潮汐|第一家
|'s|rent|order soup|,|İ|\\|not|don't|不|cancel|please|allergic to|ſix|\x00|\x1c|[|=|...|)"""
TEXTS = st.lists(st.sampled_from(PIECES.split("|")) | st.text(max_size=3), max_size=12)


@settings(derandomize=True, max_examples=200, deadline=None)
@given(st.builds(str.join, st.sampled_from(["", " "]), TEXTS))
@example("\x1c")
@example("Multiply 2 by " + "9" * 400)
@example("1" * 5000 + ". item")
@example("a" + "\n" * 9990 + "b")
@example("get_tide(city={1, ...}) get_tide(**x) get_tide(" + "-" * 1500 + "1)")
def test_any_text_gets_a_reply_unless_it_is_empty(text):
    conversation = [SystemMessage(text), HumanMessage(text), AIMessage(text), HumanMessage(text)]
    if not text.strip(" \t\r\n"):
        with pytest.raises(CourseError, match="is empty"):
            model.invoke(conversation)
        return
    chunks = list(model.bind_tools(TOOLS).stream(conversation))
    assert chunks[0].text or chunks[-1].tool_calls
    assert isinstance(model.with_structured_output(Member).invoke(conversation), Member)
