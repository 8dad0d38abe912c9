"""Answer trustcall: patch the documents that the conversation outdates, and insert what is new."""

import ast
import re
from typing import Any

from langchain_core.messages import HumanMessage, ToolCall

from course_utils.offline.facts import Fact, known_facts, replaces, statements
from course_utils.offline.prompt import Prompt, Schema, Tool
from course_utils.offline.structure import Filler, with_blanks

Document = dict[str, Any]

# trustcall writes the documents, and for a profile its schema, as Python literals.
_EXISTING = re.compile(
    r"<(?:schema|instance) id=(.+?)(?: schema_type=.*)?>\n(?:<instance>\n)?(\{.*\})\n"
    r"</instance>(?:\s*<json_schema>\s*(\{.*\}))?"
)


def apply(prompt: Prompt) -> list[ToolCall] | None:
    existing = _EXISTING.findall(prompt.system)
    if not existing or "PatchDoc" not in [tool.name for tool in prompt.tools]:
        return None
    documents = {key: ast.literal_eval(document) for key, document, _ in existing}
    facts = known_facts(Prompt(prompt.messages[1:]))
    if kinds := [tool for tool in prompt.tools if tool.name not in ("PatchDoc", "RemoveDoc")]:
        return _update_collection(documents, facts, kinds[0])
    return [
        _patch(key, old, _updated_profile(old, facts, ast.literal_eval(schema or "{}")))
        for (key, old), (*_, schema) in zip(documents.items(), existing, strict=True)
    ]


def _patch(key: str, old: Document, new: Document) -> ToolCall:
    patches = []
    for name, value in new.items():
        before = old.get(name)
        if isinstance(before, list) and value[: len(before)] == before:
            patches += [
                {"op": "add", "path": f"/{name}/-", "value": v} for v in value[len(before) :]
            ]
        elif value != before:
            op = "replace" if name in old else "add"
            patches.append({"op": op, "path": f"/{name}", "value": value})
    plan = f"Edit {', '.join(patch['path'] for patch in patches) or 'nothing'}."
    args = {"json_doc_id": key, "planned_edits": plan, "patches": patches}
    return ToolCall(name="PatchDoc", args=args, id=None)


def _fill(schema: Schema, facts: list[Fact]) -> Document:
    text = " ".join(f"{fact.text}." for fact in facts)
    return Filler(Prompt([HumanMessage(text)]), [text], set()).fill(schema) if facts else {}


def _updated_profile(profile: Document, facts: list[Fact], schema: Schema) -> Document:
    """The fields that the facts give. A list keeps every item that no new fact outdates."""
    kinds = {list: "array", int: "integer", float: "number", bool: "boolean"}
    guessed = {name: {"type": kinds.get(type(value), "string")} for name, value in profile.items()}
    updated = _fill({"properties": schema.get("properties", guessed)}, facts)
    for name, items in profile.items():
        if isinstance(items, list):
            kept = [i for i in items if not any(_outdates(fact, name, str(i)) for fact in facts)]
            given_up = [f.value for f in facts if f.topic == "dislikes" and name != "dislikes"]
            updated[name] = kept + [i for i in updated.get(name, []) if i not in kept + given_up]
    return updated


def _outdates(fact: Fact, field: str, item: str) -> bool:
    return bool(item.strip()) and field != "allergies" and replaces(fact, Fact(item, "likes", item))


def _update_collection(
    records: dict[str, Document], facts: list[Fact], kind: Tool
) -> list[ToolCall]:
    """Rewrite each statement that a new one outdates; any other new one is a new record."""
    edits: dict[str, Document] = {key: {} for key in records}
    inserts = []
    for fact in facts:
        outdated = [
            (key, name, old.text)
            for key, record in records.items()
            for name, value in record.items()
            for old in statements(str(value))
            if isinstance(value, str) and replaces(fact, old)
        ]
        for key, name, old_text in outdated:
            current = (records[key] | edits[key])[name]
            edits[key][name] = current.replace(old_text, fact.text)
        if not outdated:
            record = with_blanks(_fill(kind.parameters, [fact]), kind.parameters)
            inserts.append(ToolCall(name=kind.name, args=record, id=None))
    calls = [_patch(key, records[key], new) for key, new in edits.items() if new] + inserts
    return calls or [_patch(next(iter(records)), {}, {})]  # trustcall insists on a call.
