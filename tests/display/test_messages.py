import pytest
from langchain.messages import AIMessage, HumanMessage, RemoveMessage, ToolMessage

from course_utils import CourseError, show_messages
from tests.display.graphs import AWKWARD, Markup, lines


def test_a_transcript_has_calls_and_results_but_no_ids(shown):
    calls = [{"name": "fare", "args": {"to": city}, "id": f"id-{city}"} for city in ("Oslo", "Ys")]
    bundle = shown(
        show_messages,
        [
            ("system", "Be brief."),
            {"role": "user", "content": "Fares?", "id": "id-1"},
            AIMessage("Looking.", tool_calls=calls, name="clerk"),
            ToolMessage("40", name="fare", tool_call_id="id-Oslo"),
            ToolMessage("Sunk", name="fare", tool_call_id="id-Ys", status="error"),
            AIMessage(""),
            RemoveMessage("id-1"),
        ],
    )
    assert lines(bundle) == [
        "system Be brief.",
        "human Fares?",
        "ai clerk: Looking.",
        "calls fare(to='Oslo')",
        "calls fare(to='Ys')",
        "tool fare → 40",
        "tool fare failed: Sunk",
        "ai (empty)",
        "remove one message",
    ]
    assert "id-" not in bundle["text/html"]


def test_content_blocks_show_their_text_and_name_the_rest(shown):
    blocks = [{"type": "text", "text": "Here", "id": "x"}, {"type": "image", "base64": "AAAA"}]
    assert lines(shown(show_messages, [HumanMessage(blocks)])) == ["human Here [image]"]


def test_text_stays_text_wherever_it_is(shown):
    text = "<script>1</script>" + AWKWARD
    call = {"name": text, "args": {text: 1}, "id": "1"}
    messages = [AIMessage(text, name=text, tool_calls=[call]), HumanMessage("x " * 400 + text)]
    page = Markup(shown(show_messages, messages)["text/html"])
    assert page.text.count(text) == 5
    assert "script" not in page.tags


def test_long_text_folds_and_huge_text_is_cut_and_says_so(shown):
    html = shown(show_messages, ["word " * 200 + "end"])["text/html"]
    assert "end" in html.partition("<details>")[2]
    bundle = shown(show_messages, ["x" * 1_000_000])
    assert "995,000 characters not shown" in bundle["text/plain"]
    assert len(bundle["text/html"]) < 10_000


def test_a_long_conversation_shows_both_ends_and_says_so(shown):
    assert len(lines(shown(show_messages, ["Hi"] * 100))) == 100
    rows = lines(shown(show_messages, [str(n) for n in range(2000)]))
    assert rows[19:22] == ["human 19", "1,920 messages not shown", "human 1940"]
    assert len(rows) == 81
    calls = [{"name": "fare", "args": {}, "id": str(n)} for n in range(150)]
    assert lines(shown(show_messages, AIMessage("", tool_calls=calls)))[100:] == [
        "50 lines not shown"
    ]


def test_a_long_word_may_break_and_stays_whole(shown):
    text = "https://example.com/" + "<&>" * 30 + " " * 60 + "end"
    html = shown(show_messages, [text])["text/html"]
    assert text in Markup(html).text
    assert max(len(Markup(piece).text) for piece in html.split("<wbr>")) <= 32


def test_a_rejection_is_not_called_a_failure(shown):
    text = "User rejected the tool call for `book` with reason: No"
    rejection = ToolMessage(text, name="book", tool_call_id="1", status="error")
    assert lines(shown(show_messages, rejection)) == [f"tool book not run: {text}"]


def test_one_message_or_none(shown):
    assert lines(shown(show_messages, AIMessage("Hi"))) == ["ai Hi"]
    assert lines(shown(show_messages, [])) == ["no messages"]


@pytest.mark.parametrize("given", [{"messages": []}, None, [3], [{"content": "no role"}]])
def test_something_else_is_refused(given):
    with pytest.raises(CourseError, match="list of messages"):
        show_messages(given)
