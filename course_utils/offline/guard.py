"""The one guard: a tool is called only if the words plainly ask for what that tool does.

Shared words say what a request is about, but not what is wanted: "cancel my booking" and "don't
book" both match a tool that books. So the act has to agree too, and nothing may cast doubt on it.
"""

import re

from course_utils.offline import lexicon
from course_utils.offline.facts import ABOUT_THE_USER, owners, statements
from course_utils.offline.lexicon import ACTS, NEGATION
from course_utils.offline.prompt import Tool
from course_utils.offline.spotting import translated
from course_utils.offline.words import QUOTED, doubtful, is_question, keywords

UNDOING = {"cancel", "erase"}
WHOLE_TEXT = ("query", "request", "question")  # Arguments that pass the words on unread.
_POLITE = (lexicon.PREAMBLE, lexicon.ASKING_NICELY, lexicon.WISH)
_LEAD_IN = re.compile(rf"(?:\W|{'|'.join(words.pattern for words in _POLITE)})*+", re.I)


def orders(text: str) -> set[str]:
    """The acts that a clause asks for, by the verb that it opens with. A question only reads."""
    if is_question(text) and not lexicon.ASKING_NICELY.opens(text):
        return {"read"}
    found = set()
    own_words = text[: quoting.start()] if (quoting := lexicon.REPORTED.find(text)) else text
    for part in re.split("[,:，：]", own_words):
        part = _LEAD_IN.sub("", part, count=1)
        if lexicon.VERB_COMES_LATER.opens(part):
            verbs = filter(None, (words.find(part) for words in ACTS.values()))
            part = part[min((verb.start() for verb in verbs), default=0) :]
        found |= {act for act, words in ACTS.items() if words.opens(part)}
    return found


def effects(tool: Tool) -> set[str]:
    """What a tool does, by the verbs of its name and first sentence; empty if unknown."""
    if tool.name == "add" and all("string" not in str(spec) for spec in tool.fields.values()):
        return set()  # Arithmetic.
    summary = tool.description.partition(".")[0]  # "Book a hotel, or change or cancel one"
    texts = [tool.name.replace("_", " "), *re.split(r",? or |, ", summary)]
    found = {act for act, verbs in ACTS.items() if any(map(verbs.opens, texts))}
    only_reads = ACTS["read"].opens(tool.description) and not found & UNDOING
    return {"read"} if only_reads else found


def calls_off(clause: str) -> bool:
    """Whether a clause may take back or suspend what is asked. "I don't like fish" does not."""
    facts = statements(clause)
    understood = facts and all(fact.topic for fact in facts)
    return not understood and (doubtful(clause) or any(ACTS[act].find(clause) for act in UNDOING))


def allows(tool: Tool, clause: str) -> bool:
    clause = QUOTED.sub(" ", clause)
    for name, spec in tool.fields.items():  # "Without breakfast" is the value of a switch.
        if spec.get("type") == "boolean":
            noun = re.escape(name.rpartition("_")[2])
            clause = re.sub(rf"\b(?:no|without) {noun}", "", clause)
    wanted, does = orders(clause), effects(tool)
    if does == {"read"}:
        passed_whole = is_question(clause) and set(tool.fields) <= set(WHOLE_TEXT)
        return (not wanted or "read" in wanted) and (passed_whole or not NEGATION.find(clause))
    if not does:
        undoes = any(ACTS[a].find(clause) and not ACTS[a].find(tool.description) for a in UNDOING)
        return not (undoes or doubtful(clause) or lexicon.ADVICE.find(clause))
    if "finish" in does and lexicon.WISH.find(clause):
        return False  # What I need to finish is not finished.
    if wanted & does & UNDOING:
        return not doubtful(clause) and bool(tool.fields or _means_all(tool, clause))
    if wanted & does:
        return not calls_off(clause) or bool(lexicon.REMEMBER.opens(clause))
    return bool(does & {"keep", "finish"}) and _is_news(tool, clause, wanted)


def _is_news(tool: Tool, clause: str, wanted: set[str]) -> bool:
    """Whether this is a plain statement, which a tool that takes notes may take unasked."""
    if is_question(clause) or lexicon.THE_LIST.find(clause) or owners(clause):
        return False
    if lexicon.STANDING_RULE.opens(clause):
        return bool(lexicon.STANDING_RULE.find(tool.description))
    cues = keywords(tool.description.partition(" says ")[2])  # "when the traveller says ..."
    if cues and not (cues | keywords(tool.name.partition("_")[0])) & translated(clause):
        return False
    stated = statements(clause) or (not wanted and lexicon.COPULA.find(clause))
    return bool(stated) and not (doubtful(clause) and calls_off(clause))


def _means_all(tool: Tool, clause: str) -> bool:
    """A tool with no arguments undoes everything, so it cannot serve "forget my address"."""
    rest = lexicon.EVERYTHING.remove(ACTS["erase"].remove(ACTS["cancel"].remove(clause)))
    things = keywords(rest) - ABOUT_THE_USER
    return things <= keywords(tool.name) and bool(things or lexicon.EVERYTHING.find(clause))
