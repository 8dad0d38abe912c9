"""The question that a thread is waiting on, and what counts as an answer to it."""

import json
from typing import Any

from fastapi import HTTPException
from fastapi.encoders import jsonable_encoder
from jsonschema import Draft202012Validator
from jsonschema.exceptions import best_match
from langgraph.types import Interrupt, StateSnapshot


def waiting(state: StateSnapshot) -> list[Interrupt]:
    # Until its step ends, `state.interrupts` also lists a pause that has been answered.
    return [pause for task in state.tasks if task.result is None for pause in task.interrupts]


def describe(state: StateSnapshot) -> dict[str, Any]:
    """The first open pause as a client sees it."""
    for pause in waiting(state):
        question = jsonable_encoder(pause.value)
        return {"pause": question, "pause_id": pause.id, "pause_schema": schema_of(pause)}
    return {"pause": None}


def schema_of(pause: Interrupt) -> dict[str, Any]:
    if isinstance(pause.response_schema, dict):
        return pause.response_schema
    match pause.value:  # HumanInTheLoopMiddleware gives no schema, but says what it allows
        case {"action_requests": _, "review_configs": list(reviews)}:
            each = [{"anyOf": _decisions(review)} for review in reviews]
            decisions = {
                "type": "array",
                "prefixItems": each,
                "minItems": len(each),
                "items": False,
            }
            return _object({"decisions": decisions})
    return {}


def _decisions(review: dict[str, Any]) -> list[dict[str, Any]]:
    # An edit may change the arguments, but not call another tool.
    arguments = review.get("args_schema") or {"type": "object"}
    needs: dict[str, dict[str, Any]] = {
        "edit": {
            "edited_action": _object({"name": {"const": review["action_name"]}, "args": arguments})
        },
        "respond": {"message": {"type": "string"}},
    }
    return [
        _object({"type": {"const": kind}, **needs.get(kind, {})}, message={"type": "string"})
        for kind in review["allowed_decisions"]
    ]


def _object(required: dict[str, Any], **optional: Any) -> dict[str, Any]:
    return {"type": "object", "properties": optional | required, "required": list(required)}


def check_answer(answer: Any, pause: Interrupt) -> None:
    """Refuse a bad answer before the graph sees it, since the graph would save it and then fail."""
    try:
        json.dumps(answer, ensure_ascii=False, allow_nan=False).encode()
    except ValueError:
        raise HTTPException(422, "'answer': It is not valid JSON in Unicode.") from None
    if fault := best_match(Draft202012Validator(schema_of(pause)).iter_errors(answer)):
        raise HTTPException(422, f"'answer{fault.json_path[1:]}': {fault.message[:300]}")
