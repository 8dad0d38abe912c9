"""Whatever a learner is told goes through gettext, in a way that can be translated."""

import ast
import re
from functools import cache
from string import Formatter

import pytest

from course_utils.paths import COURSE_ROOT

SOURCES = [
    path
    for folder in ("course_utils", "notebooks/exercises")
    for path in sorted((COURSE_ROOT / folder).rglob("*.py"))
]
# The functions that speak to a learner, and the first of their arguments that is a message.
SPEAKERS = {"print": 0, "ask": 0, "warning": 0, "beyond_the_model": 0, "require": 1, "expect": 2}
ERRORS = {"CourseError", "NotYet", "NotStarted"}
SENTENCE = re.compile(r"[A-Za-z]{2}[,:]? [a-z]{2}")


@cache
def tree_of(path):
    return ast.parse(path.read_text(encoding="utf-8"))


@cache
def speakers():
    errors = set(ERRORS)
    classes = [n for path in SOURCES for n in tree_of(path).body if isinstance(n, ast.ClassDef)]
    for _depth in range(3):
        errors |= {c.name for c in classes if errors & set(map(ast.unparse, c.bases))}
    return SPEAKERS | dict.fromkeys(errors, 0)


def called(node):
    if not isinstance(node, ast.Call):
        return None
    return getattr(node.func, "id", getattr(node.func, "attr", None))


def messages_in(call):
    first = speakers().get(called(call), len(call.args))
    named = ("help", "description") if called(call).startswith(("add_", "option")) else ()
    named += ("hints", "advice", "when", "otherwise")
    return call.args[first:] + [each.value for each in call.keywords if each.arg in named]


def literals(node, values):
    """The unmarked text that an expression may show, also by way of a variable."""
    match node:
        case ast.Constant(value=str(text)):
            yield text
        case ast.Name(id=name):
            for value in values.get(name, []):
                yield from literals(value, {**values, name: []})
        case ast.JoinedStr(values=parts) | ast.BoolOp(values=parts) | ast.List(elts=parts):
            for part in parts:
                yield from literals(part, values)
        case ast.IfExp(body=one, orelse=other) | ast.BinOp(left=one, right=other):
            yield from literals(one, values)
            yield from literals(other, values)
        case ast.FormattedValue(value=part) | ast.Call(func=ast.Attribute(value=part)):
            yield from literals(part, values)
        case ast.Call(func=ast.Name(id="redact"), args=[part]):
            yield from literals(part, values)


def assigned(nodes):
    values = {}
    for node in nodes:
        match node:
            case ast.Assign(targets=[ast.Name(id=name)]) | ast.AugAssign(target=ast.Name(id=name)):
                values.setdefault(name, []).append(node.value)
    return values


def run_at_import(node):
    """The nodes below this one, but for the bodies of functions."""
    skipped = []
    if isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef | ast.Lambda):
        skipped = node.body if isinstance(node.body, list) else [node.body]
    for child in ast.iter_child_nodes(node):
        if child not in skipped:
            yield child
            yield from run_at_import(child)


def placeholders(text):
    return {field for _text, field, _spec, _conversion in Formatter().parse(text)} - {None}


def faults(tree):
    for statement in tree.body:
        nodes = list(ast.walk(statement))
        values = assigned(tree.body) | assigned(nodes)
        for call in filter(called, nodes):
            for message in messages_in(call):
                for text in filter(SENTENCE.search, literals(message, values)):
                    yield f"line {call.lineno}: not marked: {text!r}"
            if called(call) in ("_", "N_") and isinstance(call.args[0], ast.JoinedStr):
                yield f"line {call.lineno}: an f-string is no key"
            if called(call) == "format" and called(marked := getattr(call.func, "value", 0)) == "_":
                text = getattr(marked.args[0], "value", None)
                if isinstance(text, str) and placeholders(text) != {k.arg for k in call.keywords}:
                    yield f"line {call.lineno}: format's names are not the message's"
    for node in run_at_import(tree):
        if called(node) in ("_", "ngettext"):
            yield f"line {node.lineno}: translated at import; use N_"


def test_every_message_is_marked():
    found = [f"{path.name}, {fault}" for path in SOURCES for fault in faults(tree_of(path))]
    assert not found, "\n".join(found)


@pytest.mark.parametrize(
    ("source", "fault"),
    [
        ('raise CourseError(f"{path} is not there.")', "not marked"),
        ('raise ProviderError("It broke off.")', "not marked"),
        ('def f():\n when = "I asked twice."\n expect("a cat", "the dog", when)', "asked twice"),
        ('def f():\n require(ok, _("Fine.") if x else "Try it again.")', "Try it again"),
        ('FIX = "Run it again."\ndef f():\n print(f"{name}: {FIX}")', "Run it again"),
        ('@exercise(hints=["Use the reducer."])\ndef f(): ...', "not marked"),
        ('parser.add_argument("--yes", help="do not ask")', "not marked"),
        ('def f():\n print(_(f"Made {it}."))', "f-string"),
        ('def f():\n print(_("Made {it}.").format(folder=1))', "format's names"),
        ('FIX = _("Run it again.")', "at import"),
    ],
)
def test_a_careless_message_is_found(source, fault):
    [found] = faults(ast.parse(source))
    assert fault in found
