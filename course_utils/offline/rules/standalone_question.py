"""Rewrite a follow-up question: its pronoun becomes the subject of the question before it."""

import re

from course_utils.offline.prompt import Prompt
from course_utils.offline.words import FILLER

_TASK = re.compile(r"(rewrite|rephrase).*(stands? ?alone|without the conversation)", re.I | re.S)
_PRONOUN = re.compile(r"\b(it|they|them)\b", re.I)
_ARTICLES = ("a", "an", "the", "my")


def _subject(question: str) -> str | None:
    """The longest run of meaningful words, less the question's own verb or adjective."""
    words = re.findall(r"[\w'-]+", question)
    kinds = "".join("a" if w in _ARTICLES else " " if w.lower() in FILLER else "w" for w in words)
    run = max(list(re.finditer("w+", kinds))[::-1], key=lambda run: len(run[0]), default=None)
    if run is None:
        return None
    start, end = run.span()
    if end - start > 1 and start and words[start - 1] in ("I", "we", "you"):
        start += 1  # "Can I order | vegan meals?"
    elif end - start > 1 and end == len(words) and not re.match("(?i)what|where|which", question):
        end -= 1  # "Is the ferry | late?"
    return " ".join(words[start - (kinds[start - 1 : start] == "a") : end])


def apply(prompt: Prompt) -> str | None:
    if prompt.tools or not _TASK.search(prompt.system):
        return None
    earlier = [str(message.text) for message in reversed(prompt.history) if message.type == "human"]
    subject = next((_subject(text) for text in earlier if not _PRONOUN.search(text)), None)
    return _PRONOUN.sub(lambda pronoun: subject or pronoun[0], prompt.request, count=1)
