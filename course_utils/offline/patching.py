"""Answer trustcall: patch the documents that the conversation outdates, and insert what is new."""

import ast
import re
from typing import Any

from langchain_core.messages import HumanMessage, ToolCall

from course_utils.offline.facts import Fact, known_facts, statements
from course_utils.offline.filling import Filler, with_blanks
from course_utils.offline.prompt import Prompt, Schema, Tool
from course_utils.offline.words import keywords

Document = dict[str, Any]

# trustcall writes the documents, and for a profile its schema, as Python literals.
_EXISTING = re.compile(
    r"<(?:schema|instance) id=([^<\n]+?)(?: schema_type=[^<\n]*)?>\n(?:<instance>\n)?(\{.*\})\n"
    r"</instance>(?:\s*<json_schema>\s*(\{.*\}))?"
)


def json_patch(prompt: Prompt) -> list[ToolCall] | None:
    """Lessons 13 and 14: trustcall's request to update a profile or a collection."""
    patcher = next((tool for tool in prompt.tools if tool.name == "PatchDoc"), None)
    if not patcher or not (existing := _EXISTING.findall(prompt.system)):
        return None
    old = {key: ast.literal_eval(document) for key, document, _ in existing}
    facts = known_facts(prompt.messages[1:])
    if kinds := [tool for tool in prompt.tools if tool.name not in ("PatchDoc", "RemoveDoc")]:
        new, inserts = _update_collection(old, facts, kinds[0])
    else:
        new, inserts = {k: _update_profile(old[k], facts, schema) for k, _, schema in existing}, []
    calls = [patcher.call(_patch(key, old[key], new[key])) for key in new] + inserts
    return calls or [patcher.call(_patch(next(iter(old)), {}, {}))]  # trustcall insists on a call.


def _patch(key: str, old: Document, new: Document) -> Document:
    edits = []
    for name, value in new.items():
        before = old.get(name)
        if isinstance(before, list) and value[: len(before)] == before:
            edits += [("add", f"/{name}/-", item) for item in value[len(before) :]]
        elif value != before:
            edits.append(("replace" if name in old else "add", f"/{name}", value))
    plan = f"Edit {', '.join(path for _, path, _ in edits) or 'nothing'}."
    patches = [{"op": op, "path": path, "value": value} for op, path, value in edits]
    return {"json_doc_id": key, "planned_edits": plan, "patches": patches}


def _fill(schema: Schema, facts: list[Fact]) -> Document:
    text = " ".join(f"{fact.text}." for fact in facts)
    return Filler(Prompt([HumanMessage(text)]), [text], set()).fill(schema) if facts else {}


def _update_profile(profile: Document, facts: list[Fact], schema: str) -> Document:
    """The fields that the facts give. What the profile holds stays, unless a fact outdates it."""
    kinds = {list: "array", int: "integer", float: "number", bool: "boolean"}
    guessed = {name: {"type": kinds.get(type(value), "string")} for name, value in profile.items()}
    fields = ast.literal_eval(schema or "{}").get("properties", guessed)
    updated = _fill({"properties": fields}, [fact for fact in facts if fact.topic])
    news = [item for fact in facts for item in fact.items()]
    outdated = {key for item in news if item.topic for key in item.keys(outdated=True)}
    for name, held in profile.items():
        if isinstance(held, list):
            topic, new = "allergies" if "allerg" in name else "likes", updated.get(name, [])
            kept = [i for i in held if i in new or not Fact("", topic, str(i)).keys() & outdated]
            updated[name] = kept + [item for item in new if item not in kept]
        elif any(f.denied and f.value == held and keywords(name) & f.topic_words for f in news):
            updated.setdefault(name, None)
    return updated


def _update_collection(
    records: dict[str, Document], facts: list[Fact], kind: Tool
) -> tuple[dict[str, Document], list[ToolCall]]:
    """Rewrite each statement that a new one outdates; any other new one is a new record."""
    newer = {key: fact for fact in facts for key in fact.keys(outdated=True)}
    edits: dict[str, Document] = {}
    placed = set()
    for key, record in records.items():
        for name, text in record.items():
            for old in statements(text) if isinstance(text, str) else []:
                for fact in {newer[about] for about in old.keys() if about in newer}:  # noqa: SIM118
                    text = edits.setdefault(key, {})[name] = text.replace(old.text, fact.text)
                    placed.add(fact)
    unplaced = [_fill(kind.parameters, [fact]) for fact in facts if fact not in placed]
    return edits, [kind.call(with_blanks(record, kind.parameters)) for record in unplaced]
