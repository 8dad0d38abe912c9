"""The form in which a person answers a pause, built from what the pause asks for."""

import json
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

import ipywidgets as widgets
from langgraph.types import Interrupt

from course_utils.display.state import requested_actions
from course_utils.display.table import Row, Text, as_html
from course_utils.display.values import describe_call
from course_utils.errors import CourseError

Schema = dict[str, Any]
_BLANK: Any = object()


@dataclass(frozen=True)
class Form:
    widget: widgets.Widget
    read: Callable[[], Any]  # the answer; raises CourseError while the form is incomplete


def form_for(pause: Interrupt) -> Form:
    schema = pause.response_schema if isinstance(pause.response_schema, dict) else {}
    actions = requested_actions(pause.value)
    if not actions:
        return _required(_field(schema, schema), "an answer")
    if "review_configs" not in pause.value:  # the middleware's per-call mode
        allowed = schema.get("discriminator", {}).get("mapping")
        return _review(
            actions[0], list(allowed or [_resolve(schema, schema)["properties"]["type"]["const"]])
        )
    reviews = [
        _review(action, policy["allowed_decisions"], titled=len(actions) > 1)
        for action, policy in zip(actions, pause.value["review_configs"], strict=True)
    ]
    box = widgets.VBox([review.widget for review in reviews])
    return Form(box, lambda: {"decisions": [review.read() for review in reviews]})


def _review(action: dict[str, Any], allowed: Sequence[str], *, titled: bool = False) -> Form:
    """One of HumanInTheLoopMiddleware's decisions."""
    choice = _required(_choice({name: name for name in allowed}), "a decision")
    as_json = json.dumps(action["args"], ensure_ascii=False, default=str)
    arguments = widgets.Textarea(as_json, layout={"width": "auto", "display": "none"})
    message = widgets.Text(
        placeholder="What to tell the model", layout={"width": "auto", "display": "none"}
    )

    def reveal(_change: object) -> None:
        arguments.layout.display = None if choice.read() == "edit" else "none"
        message.layout.display = None if choice.read() in ("reject", "respond") else "none"

    def read() -> dict[str, Any]:
        decision = choice.read()
        if decision == "edit":
            if not isinstance(edited := _from_json(arguments.value), dict):
                raise CourseError(f"Write the arguments as a JSON object, like {as_json}")
            return {"type": "edit", "edited_action": {"name": action["name"], "args": edited}}
        if decision == "respond" or (decision == "reject" and message.value):
            return {"type": decision, "message": message.value}
        return {"type": decision}

    choice.widget.observe(reveal, "index")
    call = Text(describe_call(action["name"], action["args"]), "code")
    title = [widgets.HTML(as_html([Row([[[call]]])]))] if titled else []
    return Form(widgets.VBox([*title, choice.widget, arguments, message]), read)


def _field(schema: Schema, root: Schema, *, nested: bool = False) -> Form:
    """Buttons for a choice, a line each for an object's fields, and a text box for the rest."""
    schema = _resolve(schema, root)
    kind = schema.get("type")
    if kind == "boolean":
        return _choice({"yes": True, "no": False})
    if "enum" in schema or "const" in schema:
        return _choice(
            {str(option): option for option in schema.get("enum", [schema.get("const")])}
        )
    if schema.get("properties") and not nested:
        return _record(schema, root)
    hint = f"{kind}, as JSON" if kind in ("object", "array") else kind or "Your answer"
    box = widgets.Text(
        placeholder=str(schema.get("description", hint)),
        layout={"width": "auto", "flex": "1 1 auto"},
    )

    def read() -> Any:
        text = box.value.strip()
        if not text:
            return _BLANK
        value = _from_json(text)
        # With no schema, "42" is the person's words; true, false, {...} and [...] are values.
        is_words = kind == "string" or (not schema and not isinstance(value, bool | dict | list))
        return text if is_words else value

    return Form(box, read)


def _record(schema: Schema, root: Schema) -> Form:
    fields, lines = {}, []
    for name, part in schema["properties"].items():
        form = _field(part, root, nested=True)
        fields[name] = (
            _required(form, f"a value for {name}") if name in schema.get("required", []) else form
        )
        lines.append(widgets.HBox([widgets.Label(name, layout={"min_width": "7em"}), form.widget]))

    def read() -> dict[str, Any]:
        return {
            name: value for name, form in fields.items() if (value := form.read()) is not _BLANK
        }

    return Form(widgets.VBox(lines), read)


def _choice(options: dict[str, Any]) -> Form:
    """Nothing is chosen at first, so that a hasty click approves nothing."""
    buttons = widgets.ToggleButtons(
        options=list(options), value=None, style={"button_width": "auto"}
    )
    return Form(buttons, lambda: options.get(buttons.value, _BLANK))


def _required(form: Form, what: str) -> Form:
    def read() -> Any:
        if (value := form.read()) is _BLANK:
            raise CourseError(f"Give {what} first.")
        return value

    return Form(form.widget, read)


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
