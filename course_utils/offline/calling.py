"""Call tools, chosen by the words of their names and descriptions, and report their results."""

import ast
import json
import re
from contextlib import suppress
from functools import lru_cache
from typing import Any

from langchain_core.messages import AIMessage, ToolCall, ToolMessage

from course_utils.language import _
from course_utils.offline import guard, lexicon, spotting
from course_utils.offline.facts import statements
from course_utils.offline.filling import Filler, with_blanks
from course_utils.offline.prompt import Prompt, Tool
from course_utils.offline.protocol import beyond_the_model
from course_utils.offline.reading import best_quote
from course_utils.offline.recalling import asks_about_user, recall
from course_utils.offline.words import QUOTED, is_question, keywords, plain_text, sentences

MOST_TASKS = 20
_GENERIC = keywords("tool agent transfer ask call use return user current")
_NEED_TO_KNOW = ("To do that I need to know: ", "我还需要知道：")
_CALL = re.compile(r"""(?a)(?<![\w-])([\w-]+)(\((?:"[^"]*"|'[^']*'|[^()"']){0,2000}+\))""")


def call_tools(prompt: Prompt) -> list[ToolCall] | str | None:
    if prompt.tool_choice == "none" or not prompt.tools:
        return None
    forced = prompt.tool_choice != "auto"
    allowed = [tool for tool in prompt.tools if prompt.tool_choice in ("auto", "any", tool.name)]
    unused = [tool for tool in allowed if tool.name not in prompt.called.values()]
    if calls := spelt_out(prompt.request, unused):
        empty = [
            name for call in calls for name in guard.WHOLE_TEXT if call["args"].get(name) == ""
        ]
        return prompt.say(*_NEED_TO_KNOW) + empty[0] if empty and not forced else calls
    if spelt_out(prompt.request, allowed) and not forced:
        return None

    # A class given as a tool is the form of the final answer, so real tools go first.
    forms = [tool for tool in allowed if forced and tool.name[0].isupper()]
    calls, missing = _requested(prompt, [tool for tool in allowed if tool not in forms])
    if calls or not forced:
        ask = prompt.say(*_NEED_TO_KNOW) + ", ".join(missing)
        return calls or (ask if missing and not prompt.results else None)
    if forms and not any(form in unused for form in forms) and _failed(prompt.results[-1]):
        # Given the same text it would give the same answer, and be turned down for ever.
        problem = prompt.results[-1].text
        raise beyond_the_model(
            _("it cannot fill {name}.\n{problem}\nLoosen the schema.").format(
                name=forms[0].name, problem=problem
            )
        )
    asked = spotting.translated(prompt.request)
    tool = max(forms or unused or allowed, key=lambda tool: _fit(tool, asked))
    if not forms and guard.effects(tool) - {"read"} and guard.calls_off(prompt.request):
        raise beyond_the_model(
            _("it must call {name}, but is not sure that this is wanted.").format(name=tool.name)
        )
    args = _filler(prompt, tool, prompt.request).fill(tool.parameters)
    return [tool.call(with_blanks(args, tool.parameters))]


def spelt_out(text: str, tools: list[Tool]) -> list[ToolCall]:
    """Calls written as `name(arg=value)`. The text is parsed, never run."""
    calls = []
    by_name = {tool.name: tool for tool in tools}
    for match in _CALL.finditer(text):
        just_before = text[max(match.start() - 20, 0) : match.start()].rpartition(")")[2]
        if (tool := by_name.get(match[1])) and not lexicon.NEGATION.find(just_before):
            with suppress(SyntaxError, ValueError, MemoryError, RecursionError):
                node: Any = ast.parse(f"call{match[2]}", mode="eval").body
                given = dict(zip(tool.fields, node.args, strict=False))
                given |= {keyword.arg: keyword.value for keyword in node.keywords if keyword.arg}
                calls.append(tool.call({key: _literal(value) for key, value in given.items()}))
    return calls


def _literal(node: ast.expr) -> Any:
    try:
        return json.loads(json.dumps(ast.literal_eval(node)))
    except (ValueError, TypeError):
        return ast.unparse(node)  # An unquoted word.


def _task_words(tool: Tool) -> set[str]:
    """The words that say what a tool does; a name that is given as an example is not one."""
    return set(_described_as(tool.name, tool.description))


@lru_cache(maxsize=200)
def _described_as(name: str, description: str) -> frozenset[str]:
    description = re.sub(r"(?<=[a-z,] )[A-Z]\w+", "", description)
    return frozenset(spotting.translated(f"{name} {description}"))


def _filler(prompt: Prompt, tool: Tool, clause: str) -> Filler:
    texts = [clause, *map(plain_text, reversed(prompt.results)), prompt.request]
    return Filler(prompt, texts + prompt.said_before, _task_words(tool))


def _fit(tool: Tool, asked: set[str]) -> int:
    in_name = asked & keywords(tool.name) - _GENERIC
    described = _task_words(tool) - _GENERIC - keywords(" ".join(tool.fields))
    return 3 * len(in_name) + len(asked & described)


def _choose(clause: str, tools: list[Tool]) -> Tool | None:
    asked, personal = spotting.translated(QUOTED.sub("", clause)), asks_about_user(clause)
    asked |= keywords("recall memory profile") if personal else set()
    topics = {word for fact in statements(clause) for word in fact.topic_words}
    news = keywords("save remember") if topics or lexicon.REMEMBER.find(clause) else set()

    def fit(tool: Tool) -> int:
        if "keep" not in guard.effects(tool):
            return _fit(tool, asked)
        # With no argument to take the news, a tool saves only the topics that it names.
        return _fit(tool, asked | news if tool.fields else (asked - news) | topics)

    fitting = sorted(filter(fit, tools if asked else []), key=fit, reverse=True)
    if is_question(clause) and not personal:
        fitting += [tool for tool in tools if list(tool.fields) == ["query"]]
    return next((tool for tool in fitting if guard.allows(tool, clause)), None)


def _tasks(request: str, tools: list[Tool]) -> list[tuple[Tool, str]]:
    """Each thing that a request asks for, as a tool and the words that ask for it."""
    verbs = [words.pattern for words in (*lexicon.ACTS.values(), lexicon.QUESTION_OPENER)]
    openers = "|".join([*verbs, *(tool.name.partition("_")[0] + r"\b" for tool in tools)])
    joint = rf",? and(?: also)? (?={openers})|,? (?:and )?then |[；;] ?|，(?:然后|再|并且?)"
    tasks: list[tuple[Tool, list[str]]] = []
    called_off = False
    for clause in (part for sentence in sentences(request) for part in re.split(joint, sentence)):
        if tool := _choose(clause, tools):
            tasks.append((tool, [clause]))
        elif guard.calls_off(clause):
            called_off = True
        elif tasks:  # A sentence that asks for nothing new adds detail to the task before it.
            tasks[-1][1].append(clause)
        if len(tasks) > MOST_TASKS:
            raise beyond_the_model(
                _("it takes {most_tasks} tasks in one message. Send fewer.").format(
                    most_tasks=MOST_TASKS
                )
            )
    safe = [task for task in tasks if not called_off or guard.effects(task[0]) == {"read"}]
    return [(tool, " ".join(clauses)) for tool, clauses in safe]


def _requested(prompt: Prompt, tools: list[Tool]) -> tuple[list[ToolCall], list[str]]:
    """The calls that the request asks for and that can be made now, and the arguments it lacks."""
    earlier = [plain_text(message) for message in reversed(prompt.history)]
    request = spotting.resolve_ordinal(prompt.request, earlier)
    tasks = _tasks(request, tools) if tools else []
    if not tasks and earlier and earlier[0].startswith(_NEED_TO_KNOW) and not guard.orders(request):
        tasks = _tasks("\nwith ".join([*prompt.said_before[:1], request]), tools)
    if not tasks and (lexicon.FOLLOW_UP.opens(request) or "呢" in request):
        request = request.removeprefix("那")
        made = [c["name"] for m in prompt.history if isinstance(m, AIMessage) for c in m.tool_calls]
        tasks = [(t, request) for t in tools if [t.name] == made[-1:] and guard.allows(t, request)]

    calls: dict[str, ToolCall] = {}
    missing: list[str] = []
    for tool, clause in tasks:
        if tool.name in prompt.called.values():
            continue
        if len(around := re.split(r"\bthe (?:result|output)\b", clause, maxsplit=1)) > 1:
            if calls or not prompt.results:
                break  # This task waits for the one before it.
            clause = plain_text(prompt.results[-1]).join(around)
        filler = _filler(prompt, tool, clause)
        args = filler.fill(tool.parameters)
        lacking = [name for name in tool.parameters.get("required", []) if name not in args]
        if lacking and keywords(tool.name) & spotting.translated(clause):
            missing += [name.replace("_", " ") for name in lacking]
        for each in [] if lacking else _one_per_name(args, clause, filler.task_words):
            calls[f"{tool.name}{each}"] = tool.call(each)
    return list(calls.values()), missing


def _one_per_name(args: dict[str, Any], clause: str, task_words: set[str]) -> list[dict[str, Any]]:
    """Turn "in Oslo, Lima and Pune" into three sets of arguments."""
    spare = [name for name, _ in spotting.names(clause, task_words) if name not in args.values()]
    if len(spare := list(dict.fromkeys(spare))) > 5 * MOST_TASKS:
        raise beyond_the_model(
            _("it takes {most} names in one task. Send fewer.").format(most=5 * MOST_TASKS)
        )
    joined = rf"(?:(?:,? (?:and|or) |, |[、和与])(?:in )?(?:{'|'.join(map(re.escape, spare))}))+"
    for key, value in args.items() if spare else []:
        if isinstance(value, str) and (rest := re.match(joined, clause.partition(value or " ")[2])):
            return [args, *({**args, key: name} for name in spare if name in rest[0])]
    return [args]


def _failed(result: ToolMessage) -> bool:
    return result.status == "error" or result.text.startswith("Error")


def report(prompt: Prompt) -> str | None:
    """Answer from this turn's tool results, or pass on what a colleague answered."""
    lines = []
    recalled, quote = (recall(prompt), best_quote(prompt)) if prompt.results else (None, None)
    for message in prompt.turn:
        if isinstance(message, AIMessage) and message.text and not message.tool_calls:
            lines = [str(message.text)]
        elif isinstance(message, ToolMessage):
            name, text = prompt.called[message.tool_call_id], plain_text(message).strip()
            text = text.rpartition("Tool response:\n")[2]  # Drops a reviewer's notice of an edit.
            if text.startswith("User rejected the tool call"):  # A person's choice, not a fault.
                lines.append(prompt.say(f"{name} was rejected.", f"{name} 被拒绝了。"))
            elif _failed(message):
                lines.append(prompt.say(f"{name} failed: {text}", f"{name} 出错了：{text}"))
            elif name.startswith("transfer_"):
                continue  # A handoff says nothing to the user.
            elif not text:
                lines.append(prompt.say(f"{name} found nothing.", f"{name} 没有找到结果。"))
            elif text in ("True", "False") or not text.strip("-.0123456789"):
                lines.append(prompt.say(f"The result is {text}.", f"结果是 {text}。"))
            elif any(fact.topic for fact in statements(text)):  # Notes in the user's own words.
                lines.append(recalled or text)
            else:
                is_prose = len(text) > 400 and len(sentences(text)) > 2 * len(text.splitlines())
                lines.append((is_prose and quote) or text)
    return "\n".join(dict.fromkeys(lines)) or None
