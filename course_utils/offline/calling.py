"""Call tools, chosen by the words of their names and descriptions, and report their results."""

import ast
import re
from contextlib import suppress
from typing import Any

from langchain_core.messages import AIMessage, ToolCall, ToolMessage

from course_utils.errors import CourseError
from course_utils.offline import spotting
from course_utils.offline.facts import statements
from course_utils.offline.prompt import Prompt, Tool, plain_text
from course_utils.offline.reading import best_quote
from course_utils.offline.recalling import asks_about_user, recall
from course_utils.offline.structure import Filler, places_to_look, with_blanks
from course_utils.offline.words import is_question, keywords, sentences

_WRITES = re.compile(r"(save|store|remember|update|upsert|add|set|book|cancel|delete|send)(_|$)")
_GENERIC = keywords("tool agent transfer ask call use return user current")
_NEED_TO_KNOW = ("To do that I need to know: ", "我还需要知道：")
_LAST_RESULT = re.compile(r"\bthe (?:result|output)\b")
_TASK_OPENERS = "what|how|which|where|is|tell|find|book|check|look|show|add|list|get|give|search"


def _call(name: str, args: dict[str, Any]) -> ToolCall:
    return ToolCall(name=name, args=args, id=None)


def call_tools(prompt: Prompt) -> list[ToolCall] | str | None:
    if prompt.tool_choice == "none" or not prompt.tools:
        return None
    forced = prompt.tool_choice != "auto"
    allowed = [tool for tool in prompt.tools if prompt.tool_choice in ("auto", "any", tool.name)]
    unused = [tool for tool in allowed if tool.name not in prompt.called.values()]
    if calls := _spelt_out(prompt.request, unused):
        return calls
    if any(_spelt_out(prompt.request, [tool]) for tool in allowed) and not forced:
        return None

    # A class given as a tool is the form of the final answer, so real tools go first.
    forms = [tool for tool in allowed if forced and tool.name[0].isupper()]
    calls, missing = _requested(prompt, [tool for tool in allowed if tool not in forms])
    if calls:
        return calls
    if not forced:
        ask = prompt.say(*_NEED_TO_KNOW) + ", ".join(missing)
        return ask if missing and not prompt.results else None
    if forms and not any(form in unused for form in forms) and _failed(prompt.results[-1]):
        # Given the same text it would give the same answer, and be turned down for ever.
        raise CourseError(
            f"The offline model cannot fill {forms[0].name} from this text. Loosen the schema, or "
            f"set COURSE_MODEL in .env to connect a real model.\n{prompt.results[-1].text}"
        )
    asked = spotting.translated(prompt.request)
    tool = max(forms or unused or allowed, key=lambda tool: _fit(tool, asked))
    filler = Filler(prompt, places_to_look(prompt, prompt.request), _task_words(tool))
    return [_call(tool.name, with_blanks(filler.fill(tool.parameters), tool.parameters))]


def _spelt_out(text: str, tools: list[Tool]) -> list[ToolCall]:
    """Calls written as `name(arg=value)`. The text is parsed, never run."""
    calls = []
    by_name = {tool.name: tool for tool in tools}
    for match in re.finditer(r"""([\w-]+)(\((?:"[^"]*"|'[^']*'|[^()"'])*\))""", text, re.A):
        if tool := by_name.get(match[1]):
            with suppress(SyntaxError):
                node = ast.parse(f"call{match[2]}", mode="eval").body
                assert isinstance(node, ast.Call)
                given = dict(zip(tool.parameters.get("properties", {}), node.args, strict=False))
                given |= {keyword.arg: keyword.value for keyword in node.keywords}
                calls.append(_call(tool.name, {key: _literal(v) for key, v in given.items()}))
    return calls


def _literal(node: ast.expr) -> Any:
    try:
        return ast.literal_eval(node)
    except (ValueError, TypeError):
        return ast.unparse(node)  # An unquoted word.


def _task_words(tool: Tool) -> set[str]:
    """The words that say what a tool does; a name that is given as an example is not one."""
    description = re.sub(r"(?<=[a-z,] )[A-Z]\w+", "", tool.description)
    return spotting.translated(f"{tool.name} {description}")


def _fit(tool: Tool, asked: set[str]) -> int:
    arguments = keywords(" ".join(tool.parameters.get("properties", {})))
    in_name = asked & keywords(tool.name) - _GENERIC
    return 3 * len(in_name) + len(asked & _task_words(tool) - _GENERIC - arguments)


def _choose(clause: str, tools: list[Tool]) -> Tool | None:
    asked = spotting.translated(re.sub(r'["“][^"”]*["”]', "", clause))
    polite_order = re.match(r"(?i)(can|could|would|will) you\b", clause)
    if is_question(clause) and not polite_order and not spotting.numbers(clause):
        tools = [tool for tool in tools if not _WRITES.match(tool.name)]
    if asks_about_user(clause):
        asked |= keywords("recall memory profile")
    elif any(fact.topic for fact in statements(clause)):
        asked |= keywords("save remember")
    best = max(tools, key=lambda tool: _fit(tool, asked), default=None)
    if best and _fit(best, asked):
        return best
    general = [tool for tool in tools if list(tool.parameters.get("properties", {})) == ["query"]]
    return general[0] if general and is_question(clause) and not asks_about_user(clause) else None


def _tasks(request: str, tools: list[Tool]) -> list[tuple[Tool, str]]:
    """Each thing that a request asks for, as a tool and the words that ask for it."""
    openers = "|".join([_TASK_OPENERS, *(tool.name.partition("_")[0] for tool in tools)])
    joint = rf",? and(?: also)? (?=(?:{openers})\b)|,? (?:and )?then |[；;] ?|，(?:然后|再|并且?)"
    tasks: list[tuple[Tool, str]] = []
    for clause in (part for sentence in sentences(request) for part in re.split(joint, sentence)):
        if tool := _choose(clause, tools):
            tasks.append((tool, clause))
        elif tasks:  # A sentence that asks for nothing new adds detail to the task before it.
            tasks[-1] = (tasks[-1][0], f"{tasks[-1][1]} {clause}")
    return tasks


def _requested(prompt: Prompt, tools: list[Tool]) -> tuple[list[ToolCall], list[str]]:
    """The calls that the request asks for and that can be made now, and the arguments it lacks."""
    earlier = [plain_text(message) for message in reversed(prompt.history)]
    request = spotting.resolve_ordinal(prompt.request, earlier)
    tasks = _tasks(request, tools)
    if not tasks and earlier and earlier[0].startswith(_NEED_TO_KNOW):
        asked_before = [message.text for message in prompt.history if message.type == "human"]
        tasks = _tasks("\n".join([*asked_before[-1:], request]), tools)
    if not tasks and re.match(r"(?i)(and|what about|how about)\b|那|.*呢", request):
        replies = [m for m in prompt.history if isinstance(m, AIMessage) and m.tool_calls]
        last = replies[-1].tool_calls[-1]["name"] if replies else None
        tasks = [(tool, request) for tool in tools if tool.name == last]

    calls: list[ToolCall] = []
    missing: list[str] = []
    for tool, clause in tasks:
        if tool.name in prompt.called.values():
            continue
        if _LAST_RESULT.search(clause):
            if calls or not prompt.results:
                break  # This task waits for the one before it.
            clause = plain_text(prompt.results[-1]).join(_LAST_RESULT.split(clause))
        filler = Filler(prompt, places_to_look(prompt, clause), _task_words(tool))
        args = filler.fill(tool.parameters)
        lacking = [name for name in tool.parameters.get("required", []) if name not in args]
        if lacking and keywords(tool.name) & spotting.translated(clause):
            missing += [name.replace("_", " ") for name in lacking]
        for each in [] if lacking else _one_per_name(args, clause, filler.task_words):
            calls += [_call(tool.name, each)] if _call(tool.name, each) not in calls else []
    return calls, missing


def _one_per_name(args: dict[str, Any], clause: str, task_words: set[str]) -> list[dict[str, Any]]:
    """Turn "in Oslo, Lima and Pune" into three sets of arguments."""
    spare = [name for name, _ in spotting.names(clause, task_words) if name not in args.values()]
    joined = rf"(?:(?:,? (?:and|or) |, |[、和与])(?:in )?(?:{'|'.join(map(re.escape, spare))}))+"
    for key, value in args.items() if spare else []:
        if isinstance(value, str) and (rest := re.search(re.escape(value) + f"({joined})", clause)):
            return [args, *({**args, key: name} for name in spare if name in rest[1])]
    return [args]


def _failed(result: ToolMessage) -> bool:
    return result.status == "error" or result.text.startswith("Error")


def report(prompt: Prompt) -> str | None:
    """Answer from this turn's tool results, or pass on what a colleague answered."""
    lines = []
    for message in prompt.turn:
        if isinstance(message, AIMessage) and message.text and not message.tool_calls:
            lines = [str(message.text)]
        elif isinstance(message, ToolMessage):
            name, text = prompt.called[message.tool_call_id], plain_text(message).strip()
            text = text.rpartition("Tool response:\n")[2]  # Drops a reviewer's notice of an edit.
            if name.startswith("transfer_") and not _failed(message):
                continue  # A handoff says nothing to the user.
            if _failed(message):
                lines.append(prompt.say(f"{name} failed: {text}", f"{name} 出错了：{text}"))
            elif not text:
                lines.append(prompt.say(f"{name} found nothing.", f"{name} 没有找到结果。"))
            elif re.fullmatch(r"[-\d.]+|True|False", text):
                lines.append(prompt.say(f"The result is {text}.", f"结果是 {text}。"))
            elif any(fact.topic for fact in statements(text)):  # Notes in the user's own words.
                lines.append(recall(prompt) or text)
            else:
                is_prose = len(text) > 400 and len(sentences(text)) > 2 * len(text.splitlines())
                lines.append((is_prose and best_quote(prompt)) or text)
    return "\n".join(dict.fromkeys(lines)) or None
