"""The form in which a person answers a pause, built from what the pause asks for."""

import json
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from langgraph.types import Interrupt

from course_utils.display.state import pause_line, requested_actions
from course_utils.display.table import Line, Row, Text
from course_utils.display.values import describe_call, fields_of, in_words
from course_utils.errors import CourseError
from course_utils.language import N_, _

Schema = dict[str, Any]
Entries = Mapping[str, str]  # what was typed or chosen, by the field's key
_BLANK: Any = object()
_HINTS = {
    "integer": N_("A whole number"),
    "number": N_("A number"),
    "array": N_('A list in JSON, like ["a", "b"]'),
    "object": N_('An object in JSON, like {"a": 1}'),
}


@dataclass(frozen=True)
class Field:
    key: str
    label: str = ""
    options: Sequence[str] = ()  # buttons; with none, it is a text box
    hint: str = ""
    value: str = ""  # no choice is made at first, so that a hasty click approves nothing
    when: tuple[str, str] | None = None  # shown only while that field has that option chosen


@dataclass(frozen=True)
class Form:
    fields: list[Field]
    read: Callable[[Entries], Any]  # the answer; raises CourseError while the form is incomplete

    def in_words(self, entries: Entries) -> list[str]:
        """The answer as the person gave it, a line for each field that was filled in."""
        return [
            f"{field.label}: {text}" if field.label else text
            for field in self.fields
            if (text := entries[field.key].strip())
            and (not field.when or entries[field.when[0]] == field.when[1])
        ]


def question_row(question: Any) -> Row:
    label, *asked = pause_line(question)
    lines: list[Line] = [asked]
    if not requested_actions(question):
        record = fields_of(question) or {}
        lines = [[Text(f"{key}:", "name"), Text(in_words(value))] for key, value in record.items()]
        lines = lines or [[Text(in_words(question))]]
    return Row([[[label]], lines])


def form_for(pause: Interrupt) -> Form:
    schema = pause.response_schema if isinstance(pause.response_schema, dict) else {}
    actions = requested_actions(pause.value)
    if not actions:
        return _required(_field(schema, schema), _("Give an answer first."))
    if "review_configs" not in pause.value:  # the middleware's per-call mode
        allowed = schema.get("discriminator", {}).get("mapping")
        return _review(
            actions[0], list(allowed or [_resolve(schema, schema)["properties"]["type"]["const"]])
        )
    policies = zip(actions, pause.value["review_configs"], strict=True)
    reviews = [
        _review(action, policy["allowed_decisions"], number if len(actions) > 1 else 0)
        for number, (action, policy) in enumerate(policies, 1)
    ]
    return Form(
        [field for review in reviews for field in review.fields],
        lambda entries: {"decisions": [review.read(entries) for review in reviews]},
    )


def _review(action: dict[str, Any], allowed: Sequence[str], number: int = 0) -> Form:
    """One of HumanInTheLoopMiddleware's decisions. It has a number if it is one of several."""
    key, name = f"decision {number}", action["name"]
    title = describe_call(name, action["args"]) if number else ""
    choice = _required(
        _choice(key, title, {each: each for each in allowed}), _("Give a decision first.")
    )
    arguments = {
        argument: Field(f"{key}.{argument}", argument, value=_as_typed(value), when=(key, "edit"))
        for argument, value in action["args"].items()
    }
    reason = Field(f"{key} reject", _("reason"), hint=_("Optional"), when=(key, "reject"))
    reply = Field(f"{key} respond", _("reply"), hint=_("What the tool says"), when=(key, "respond"))

    def read(entries: Entries) -> dict[str, Any]:
        decision = choice.read(entries)
        if decision == "edit":
            edited = {
                argument: _edited(field, entries[field.key], action["args"][argument])
                for argument, field in arguments.items()
            }
            return {"type": "edit", "edited_action": {"name": name, "args": edited}}
        message = entries.get(f"{key} {decision}", "").strip()
        if decision == "respond" and not message:
            raise CourseError(_("Give a reply first."))
        return {"type": decision, "message": message} if message else {"type": decision}

    return Form([*choice.fields, *arguments.values(), reason, reply], read)


def _as_typed(value: Any) -> str:
    return value if isinstance(value, str) else json.dumps(value, ensure_ascii=False, default=str)


def _edited(field: Field, text: str, original: Any) -> Any:
    """An argument keeps its kind: a room "101" stays text, and a number must stay a number."""
    if text == field.value:
        return original
    value = text if isinstance(original, str) else _from_json(text)
    kinds = {type(value), type(original)}
    if original is not None and len(kinds) > 1 and kinds != {int, float}:
        raise CourseError(
            _("Write {label} in the same form as {field}.").format(
                label=field.label, field=field.value
            )
        )
    return value


def _field(schema: Schema, root: Schema, name: str = "") -> Form:
    """Buttons for a choice, a line each for an object's fields, and a text box for the rest."""
    schema = _resolve(schema, root)
    kind = schema.get("type")
    if kind == "boolean":
        return _choice(name, name, {"yes": True, "no": False})
    if "enum" in schema or "const" in schema:
        options = schema.get("enum", [schema.get("const")])
        return _choice(name, name, {str(option): option for option in options})
    if schema.get("properties") and not name:
        return _record(schema, root)

    def read(entries: Entries) -> Any:
        text = entries[name].strip()
        if not text:
            return _BLANK
        value = _from_json(text)
        # With no schema, "42" is the person's words; true, false, {...} and [...] are values.
        is_words = kind == "string" or (not schema and not isinstance(value, bool | dict | list))
        return text if is_words else value

    usual = _HINTS.get(str(kind), N_("Your answer"))
    hint = schema.get("description") or _(usual)
    return Form([Field(name, name, hint=str(hint))], read)


def _record(schema: Schema, root: Schema) -> Form:
    parts = {name: _field(part, root, name) for name, part in schema["properties"].items()}
    for name in parts.keys() & schema.get("required", []):
        parts[name] = _required(parts[name], _("Give a value for {name} first.").format(name=name))

    def read(entries: Entries) -> dict[str, Any]:
        values = {name: part.read(entries) for name, part in parts.items()}
        return {name: value for name, value in values.items() if value is not _BLANK}

    return Form([field for part in parts.values() for field in part.fields], read)


def _choice(key: str, label: str, options: dict[str, Any]) -> Form:
    field = Field(key, label, list(options))
    return Form([field], lambda entries: options.get(entries[key], _BLANK))


def _required(form: Form, otherwise: str) -> Form:
    def read(entries: Entries) -> Any:
        if (value := form.read(entries)) is _BLANK:
            raise CourseError(otherwise)
        return value

    return Form(form.fields, read)


def _resolve(schema: Schema, root: Schema) -> Schema:
    """Look through `X | None`, and follow a reference."""
    options = [option for option in schema.get("anyOf", []) if option.get("type") != "null"]
    if len(options) == 1:
        schema = {**schema, **options[0]}
    return {**root.get("$defs", {}).get(schema.get("$ref", "").rpartition("/")[2], {}), **schema}


def _from_json(text: str) -> Any:
    try:
        return json.loads(text)
    except ValueError:
        return text
