"""Read: quote the sentence of the given context that best matches the question."""

import re
from collections import Counter

from langchain_core.messages import ToolMessage

from course_utils.offline import lexicon
from course_utils.offline.prompt import Prompt
from course_utils.offline.words import TAG, is_question, keywords, plain_text, sentences

_TASK_WORDS = keywords("write short sentence brief briefly describe explain summarize answer need")
_SOURCE_LABEL = re.compile(r"^(?=\[[^\]\n]{1,80}\])", re.M)


def _passages(prompt: Prompt) -> list[tuple[str, list[str]]]:
    """Each passage of the context, as its `[label]` if it has one and its sentences."""
    tool_texts = [plain_text(m) for m in prompt.messages if isinstance(m, ToolMessage)]
    system = re.sub(r"^You [^.\n]*\.", "", prompt.system)  # The model's role is no source.
    found = []
    for text in (system, *tool_texts, prompt.request.replace(prompt.question, "")):
        for block in _SOURCE_LABEL.split(TAG.sub("\n", text)):
            label = block[: block.find("]") + 1] if _SOURCE_LABEL.match(block) else ""
            for paragraph in [block.removeprefix(label)] if label else block.split("\n\n"):
                parts = [re.sub(r"^[-*•] ", "", s) for s in sentences(paragraph)]
                parts = [part for part in parts if _is_content(part)]
                found += [(label, parts)] if parts else []
    return found


def _is_content(sentence: str) -> bool:
    heading = sentence.endswith((":", "："))
    instruction = lexicon.INSTRUCTION.opens(sentence) or keywords(sentence) & {"passag", "context"}
    return not (heading or instruction or is_question(sentence))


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
            score *= 1 if part[-1] in ".!。！)0123456789" else 0.5  # Probably a heading.
            if score > best_score:
                best, best_score = f"{part} {label}".strip(), score
    return best


def read(prompt: Prompt) -> str | None:
    if quote := best_quote(prompt):
        return quote
    labelled = any(label for label, _ in _passages(prompt))
    announced = lexicon.SOURCES.find(f"{prompt.system} {prompt.request}")
    if is_question(prompt.question) and (labelled or announced):
        return prompt.say(
            "Nothing in the text that I was given answers that.", "给出的资料里没有答案。"
        )
    return None
