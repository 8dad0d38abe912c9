"""Read: quote the sentence of the given context that best matches the question."""

import re
from collections import Counter

from langchain_core.messages import ToolMessage

from course_utils.offline.prompt import Prompt, plain_text
from course_utils.offline.words import is_question, keywords, sentences

_INSTRUCTION = re.compile(
    r"(you are|answer|reply|respond|use only|use the|using|cite|quote|write|decide|say|treat|"
    r"ignore|do not|never|keep|be|suggest|if (they|none|no|it does))\b"
    r"|.*\b(passages?|context)\b|你是|请|只根据",
    re.I,
)
_TASK_WORDS = keywords("write short sentence brief briefly describe explain summarize answer need")
_SOURCE_LABEL = re.compile(r"^(?=\[[^\]\n]{1,80}\])", re.M)


def _passages(prompt: Prompt) -> list[tuple[str, list[str]]]:
    """Each passage of the context, as its `[label]` if it has one and its sentences."""
    tool_texts = [plain_text(m) for m in prompt.messages if isinstance(m, ToolMessage)]
    system = re.sub(r"^You [^.\n]*\.", "", prompt.system)  # The model's role is no source.
    found = []
    for text in (system, *tool_texts, prompt.request.replace(prompt.question, "")):
        for block in _SOURCE_LABEL.split(re.sub(r"</?\w[^>]*>", "\n", text)):
            label = match[0] if (match := re.match(r"\[.*?\]", block)) else ""
            for paragraph in [block.removeprefix(label)] if label else block.split("\n\n"):
                parts = [re.sub(r"^[-*•] ", "", part) for part in sentences(paragraph)]
                parts = [part for part in parts if _is_content(part)]
                found += [(label, parts)] if parts else []
    return found


def _is_content(sentence: str) -> bool:
    heading = sentence.endswith((":", "："))
    return not (heading or is_question(sentence) or _INSTRUCTION.match(sentence))


def best_quote(prompt: Prompt) -> str | None:
    """The best sentence and its label, if its passage has at least half the question's words."""
    asked = keywords(prompt.question) - _TASK_WORDS
    named = keywords(" ".join(re.findall(r" [A-Z]\w+", prompt.question)))
    passages = _passages(prompt)
    spread = Counter(word for _, parts in passages for part in parts for word in keywords(part))
    best, best_score = None, 0.0
    for label, parts in passages:
        words = keywords(" ".join(parts))
        coverage = len(asked & words) / max(len(asked), 1)
        if coverage < 0.5 or (len(asked) == 2 and not named <= words):
            continue  # One shared word is not enough: Peru's capital is not China's.
        for part in parts:
            # A word that few sentences have says more than one that all of them have.
            score = coverage * sum(1 + 1 / spread[word] for word in sorted(asked & keywords(part)))
            score *= 1 if re.search(r"[.!。！\d)]$", part) else 0.5  # Probably a heading.
            if score > best_score:
                best, best_score = f"{part} {label}".strip(), score
    return best


def read(prompt: Prompt) -> str | None:
    if quote := best_quote(prompt):
        return quote
    labelled = any(label for label, _ in _passages(prompt))
    announced = re.search(
        r"(?i)context|passage|source|document|资料|上下文", prompt.system + prompt.request
    )
    if is_question(prompt.question) and (labelled or announced):
        return prompt.say(
            "Nothing in the text that I was given answers that.", "给出的资料里没有答案。"
        )
    return None
