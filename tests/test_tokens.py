import json
from datetime import date

import pytest
from langchain_core.messages import AIMessage, HumanMessage, ToolMessage, trim_messages

from course_utils import CourseError, count_tokens

TEXTS = {
    "english chat": "Hi! I'm after a quiet room near the old town, for three nights. Any ideas?",
    "english formal": (
        "Notwithstanding the foregoing, cancellations communicated after confirmation are subject "
        "to an administrative charge, unless the accommodation provider determines otherwise."
    ),
    "chinese chat": "我叫小梅，想在成都订一家安静的酒店，住三个晚上，最好离地铁站近一些。",
    "chinese formal": "旅客因自身原因申请退票的，应当按照航空公司公布的标准支付手续费。",
    "classical chinese": "落霞与孤鹜齐飞，秋水共长天一色。渔舟唱晚，响穷彭蠡之滨。",
    "mixed": "请用 LangGraph 的 checkpointer 保存对话，thread_id 设为 trip-42，然后 call invoke。",
    "numbers": "CA4102 leaves on 2027-04-12 at 14:30 and costs 1280 yuan.",
    "json": json.dumps({"hotels": [{"name": "Pine Inn", "price": 420, "pool": False}] * 3}),
    "code": "def total(prices):\n    return sum(p * 1.06 for p in prices if p > 0)\n",
    "japanese": "こんにちは、京都のホテルを予約したいです。",
    "russian": "Я хочу забронировать гостиницу в Пекине на три ночи.",
    "portuguese": "Gostaria de reservar um quarto com vista para o rio, três noites, em março.",
    "emoji": "🙂🎉👍🙂🎉👍",
}


@pytest.fixture(scope="module")
def qwen():
    import dashscope

    return dashscope.get_tokenizer("qwen-turbo")


@pytest.mark.parametrize("text", TEXTS.values(), ids=TEXTS)
def test_text_is_within_a_factor_of_one_and_a_half_of_qwen(qwen, text):
    estimate = count_tokens([HumanMessage(text)]) - count_tokens([HumanMessage("")])
    assert 1 / 1.5 <= estimate / len(qwen.encode(text)) <= 1.5


def test_a_conversation_of_short_turns_is_close_to_qwens_chat_format(qwen):
    turns = [("user", "你好"), ("assistant", "Hello!"), ("user", "ok"), ("assistant", "好的。")]
    sent = "".join(f"<|im_start|>{role}\n{text}<|im_end|>\n" for role, text in turns)
    assert 1 / 1.5 <= count_tokens(turns) / len(qwen.encode(sent, allowed_special="all")) <= 1.5


def test_tool_calls_are_counted(qwen):
    args = {"city": "杭州", "note": TEXTS["chinese chat"], "nights": 3}
    call = AIMessage("", tool_calls=[{"name": "book_room", "args": args, "id": "1"}])
    sent = json.dumps({"name": "book_room", "arguments": args}, ensure_ascii=False)
    estimate = count_tokens([call]) - count_tokens([AIMessage("")])
    assert 1 / 1.5 <= estimate / len(qwen.encode(sent)) <= 1.5


def test_arguments_that_are_not_json_are_counted():
    call = {"name": "book_room", "args": {"day": date(2027, 4, 1)}, "id": "1"}
    assert count_tokens([AIMessage("", tool_calls=[call])]) > count_tokens([AIMessage("")]) + 8


def test_every_spelling_of_a_message_counts_the_same():
    text = TEXTS["mixed"]
    spellings = [
        text,
        HumanMessage(text),
        [("user", text)],
        [{"role": "user", "content": text}],
        iter([HumanMessage([{"type": "text", "text": text}])]),
    ]
    assert {count_tokens(spelling) for spelling in spellings} == {count_tokens([text])}


def test_counts_add_up():
    messages = [HumanMessage("你好"), ToolMessage("18 degrees", tool_call_id="1")]
    assert count_tokens([]) == 0
    assert count_tokens(messages) == sum(count_tokens([message]) for message in messages)


def test_a_thousand_chinese_characters_trip_a_limit_of_500():
    history = [HumanMessage("我想去杭州看西湖美景" * 100), AIMessage("好的"), HumanMessage("谢谢")]
    assert trim_messages(history, max_tokens=500, token_counter=count_tokens) == history[1:]


@pytest.mark.parametrize("wrong", [None, 7, [7], {"messages": ["hi"]}, [("wizard", "hi")]])
def test_what_is_not_messages_is_refused_with_the_fix(wrong):
    with pytest.raises(CourseError, match="needs a list of messages"):
        count_tokens(wrong)
