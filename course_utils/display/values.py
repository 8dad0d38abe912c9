"""Python values as text that is the same on every run: no ids, addresses or set order."""

import re
from collections.abc import Mapping
from dataclasses import fields, is_dataclass
from typing import Any

from langchain_core.documents import Document
from langchain_core.messages import BaseMessage
from langgraph.types import Overwrite
from pydantic import BaseModel

_UUID = re.compile(r"[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}")
_ADDRESS = re.compile(r" at 0x[0-9a-fA-F]+")


def describe(value: Any, depth: int = 0) -> str:
    """Like `repr`, without the parts that change from run to run."""

    def inner(item: Any) -> str:
        return describe(item, depth + 1)

    if depth > 8:  # also ends a value that contains itself
        return "…"
    if isinstance(value, BaseMessage):
        return f"{type(value).__name__}({str(value.text)!r})"
    if isinstance(value, Document):
        return f"Document({clip(value.page_content, 60)!r})"
    if isinstance(value, Overwrite):
        return f"Overwrite({inner(value.value)})"
    if (record := fields_of(value)) is not None:
        if isinstance(value, Mapping):
            return "{" + ", ".join(f"{inner(k)}: {inner(v)}" for k, v in record.items()) + "}"
        return describe_call(type(value).__name__, record, depth + 1)
    if isinstance(value, list):
        return "[" + ", ".join(map(inner, value)) + "]"
    if isinstance(value, tuple):
        return "(" + ", ".join(map(inner, value)) + (",)" if len(value) == 1 else ")")
    if isinstance(value, set | frozenset) and value:
        return "{" + ", ".join(sorted(map(inner, value))) + "}"
    text = repr(value) if isinstance(value, str) else _ADDRESS.sub("", repr(value))
    return _UUID.sub("<id>", text)


def in_words(value: Any, depth: int = 0) -> str:
    """A value for a person to read: no quotes, and brackets only around what is nested."""
    record = fields_of(value)
    if depth > 8 or (record is None and not isinstance(value, list | tuple)):
        return value if isinstance(value, str) else describe(value, depth)
    items = (
        [(f"{k}: ", v) for k, v in record.items()]
        if record is not None
        else [("", v) for v in value]
    )
    text = ", ".join(name + in_words(item, depth + 1) for name, item in items)
    return f"({text})" if depth else text


def describe_call(name: str, arguments: Mapping[str, Any], depth: int = 0) -> str:
    return f"{name}({', '.join(f'{k}={describe(v, depth)}' for k, v in arguments.items())})"


def describe_error(error: BaseException) -> str:
    return f"{type(error).__name__}: {error}".removesuffix(": ")


def fields_of(value: Any) -> Mapping[str, Any] | None:
    """The fields of a dictionary, Pydantic model or dataclass; None for anything else."""
    if isinstance(value, Mapping):
        return value
    if isinstance(value, BaseModel):
        return dict(value)
    if is_dataclass(value) and not isinstance(value, type):
        return {field.name: getattr(value, field.name) for field in fields(value) if field.repr}
    return None


def clip(text: str, limit: int) -> str:
    return text if len(text) <= limit else text[: limit - 1] + "…"


def count(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"
