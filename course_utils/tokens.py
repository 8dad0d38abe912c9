"""Estimate how many tokens a conversation costs, with no download, in English and Chinese."""

import json
import math
import re
from collections.abc import Iterable, Mapping
from functools import lru_cache
from typing import Any

from langchain_core.messages import (
    AIMessage,
    BaseMessage,
    MessageLikeRepresentation,
    convert_to_messages,
)

from course_utils.errors import CourseError
from course_utils.language import _

_TOKENS_PER_MESSAGE = 4  # the role, and the markers that a provider puts around each message

# What one piece of text costs, roughly, in Qwen's tokenizer.
_COSTS = [
    (re.compile(r"[A-Za-z]{1,10}"), 1.0),  # a word; a very long one counts again
    (re.compile(r"[0-9]"), 1.0),
    (re.compile(r"[!-/:-@\[-`{-~]{1,3}|\s{2,}|\n"), 1.0),  # punctuation and layout
    (re.compile(r"[\u0080-\u1fff]"), 0.45),  # a letter of another alphabet
    (re.compile(r"[\u2000-\uffff]"), 0.7),  # a Chinese, Japanese or Korean character
    (re.compile(r"[\U00010000-\U0010ffff]"), 1.0),  # an emoji
]


def count_tokens(messages: Iterable[MessageLikeRepresentation] | BaseMessage | str) -> int:
    """Estimate the tokens in a list of messages, tool calls included; usable as `token_counter=`.

    A lone message or string counts as a list of one. Only text is counted, not images or audio.
    """
    conversation = as_conversation(messages, "count_tokens")
    return sum(_TOKENS_PER_MESSAGE + _text_tokens(_text_of(message)) for message in conversation)


def as_conversation(value: Any, reader: str) -> list[BaseMessage]:
    """Turn a list of messages, or a lone one, into messages. An error names `reader`."""
    try:
        if isinstance(value, Mapping):  # iterating over a state would give its keys
            raise TypeError(_("it was given a dictionary"))
        return convert_to_messages([value] if isinstance(value, str | BaseMessage) else value)
    except (TypeError, ValueError, NotImplementedError) as error:
        reason = str(error).partition("\n")[0]
        raise CourseError(
            _(
                '{reader} needs a list of messages, such as state["messages"] or '
                'result["messages"]: {reason}'
            ).format(reader=reader, reason=reason)
        ) from None


def _text_of(message: BaseMessage) -> str:
    calls = message.tool_calls if isinstance(message, AIMessage) else []
    return message.text + "".join(
        json.dumps({"name": call["name"], "args": call["args"]}, ensure_ascii=False, default=str)
        for call in calls
    )


@lru_cache(maxsize=512)  # a conversation is counted again at every turn
def _text_tokens(text: str) -> int:
    return math.ceil(sum(cost * len(piece.findall(text)) for piece, cost in _COSTS))
