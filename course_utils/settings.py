"""The learner's settings: from the environment, else from the nearest `.env`.

Nothing is cached or copied into `os.environ`, so an edit counts as soon as a cell is run again.
"""

import os
import re
from collections.abc import Collection, Iterator, Mapping
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from difflib import get_close_matches
from typing import NamedTuple
from urllib.parse import urlsplit

from course_utils.dotenv_file import bindings, env_file, read_lines, tidy
from course_utils.errors import CourseError
from course_utils.language import N_, _

CHOICES = ("COURSE_MODEL", "COURSE_EMBEDDINGS", "COURSE_SEARCH")
URLS = ("COURSE_BASE_URL", "COURSE_EMBEDDINGS_BASE_URL", "COURSE_POSTGRES_URL")
KEYS = (
    "DASHSCOPE_API_KEY",
    "BAILIAN_API_KEY",
    "DEEPSEEK_API_KEY",
    "OPENAI_API_KEY",
    "TAVILY_API_KEY",
    "COURSE_API_KEY",
    "LANGSMITH_API_KEY",
    "CONCIERGE_SECRET",
)
NUMBERS = ("COURSE_TIMEOUT", "COURSE_CONTEXT", "COURSE_THREADS")
OTHERS = ("COURSE_LANG", "HF_ENDPOINT", "COURSE_CONTACT", "LANGSMITH_TRACING")
NAMES = (*CHOICES, *URLS, *NUMBERS, *OTHERS, *KEYS)
# Sources that are not a line of a file. They are compared, so translate one only to show it.
ENVIRONMENT, DEFAULT = N_("the environment"), N_("the default")
# The environment beats a `.env`, so these hold whatever the learner has set up.
OFFLINE_CHOICES = dict.fromkeys(CHOICES, "offline")
OFFLINE_SETTINGS = OFFLINE_CHOICES | {
    "COURSE_LANG": "",
    "COURSE_POSTGRES_URL": "",
    "LANGSMITH_TRACING": "false",
    "LANGSMITH_TRACING_V2": "false",
}
held_offline = ContextVar("held_offline", default=False)  # true while an exercise is checked

_NAMED = re.compile(rf"[^#]*?({'|'.join(NAMES).replace('_', '[_ .-]')})")
_PLACEHOLDER = re.compile(
    r"^<.*>$|\.\.\.|\*\*\*|^(sk-|tvly-)?(x*|none|todo|change.?me|placeholder)$"
    r"|your.*key|key.here|^(paste|replace)[-_ ]",
    re.IGNORECASE,
)


class Entry(NamedTuple):
    value: str
    source: str


def setting(name: str) -> str:
    """Return a setting's value, or "" if it is not set."""
    return lookup(name).value


def lookup(name: str) -> Entry:
    """Return a setting's value and where it came from. An empty variable hides `.env` too."""
    if name in os.environ:
        return Entry(tidy(os.environ[name]).strip("\"'"), ENVIRONMENT)
    return file_entries().get(name, Entry("", DEFAULT))


def choice(
    name: str, bare: Collection[str], named: Collection[str] = (), given: Entry | None = None
) -> tuple[str, str]:
    """Split a setting such as `qwen:qwen-plus` into a provider and a model.

    The providers in `bare` may stand alone; those in `named` may be followed by a model.
    """
    value, source = given or lookup(name)
    provider, _colon, model = (part.strip() for part in (value or "offline").partition(":"))
    provider = provider.lower()
    if provider in (named if model else bare):
        return provider, model
    forms = {known: f"{known}:{model or 'NAME'}" for known in named} | {each: each for each in bare}
    guess = get_close_matches(provider, forms, n=1)
    hint = _(" Did you mean {meant}?").format(meant=forms[guess[0]]) if guess else ""
    allowed = ", ".join([*bare, *(f"{known}:NAME" for known in named)])
    raise CourseError(
        redact(
            _(
                "{name} is {value!r} (from {source}), which the course does not know.{hint} "
                "Use one of: {allowed}. NAME is the provider's name for a model: see "
                "docs/models.md."
            ).format(name=name, value=value, source=_(source), hint=hint, allowed=allowed)
        )
    )


def number(name: str, default: float, *, least: float = 0.001, most: float) -> float:
    """Return a setting that is a number."""
    value, source = lookup(name)
    with suppress(ValueError):
        if not value or least <= float(value) <= most:
            return float(value or default)
    raise CourseError(
        _("{name} must be a number from {least:g} to {most:g}. Correct it in {source}.").format(
            name=name, least=least, most=most, source=_(source)
        )
    )


@contextmanager
def overridden(values: Mapping[str, str]) -> Iterator[None]:
    """Lay these settings over the learner's, for the whole process, until the block ends."""
    before = {name: os.environ[name] for name in values if name in os.environ}
    os.environ.update(values)
    try:
        yield
    finally:
        for name in values:
            os.environ.pop(name, None)
        os.environ.update(before)


def api_key(*names: str) -> tuple[str, str]:
    """Return the first of the named settings that holds a real key, and the key."""
    problems = []
    for name in names:
        try:
            if (entry := lookup(name)).value:
                return name, checked_key(name, entry)
        except CourseError as error:
            problems.append(str(error))
    either = _(" or ").join(names)
    problem = problems[0] if problems else _("{name} is not set.").format(name=either)
    if any(name in os.environ for name in names):
        problem = _(
            "{problem} The environment beats .env, so remove the variable and restart Jupyter."
        ).format(problem=problem)
    file = env_file() or _("a file called .env")
    raise CourseError(
        _(
            "{problem} Put your key on a line {names}=... in {file}, then run the cell again. "
            "docs/models.md says where to get one."
        ).format(problem=problem, names=names[0], file=file)
    )


def checked_key(name: str, entry: Entry) -> str:
    key = tidy(entry.value).strip("\"'")
    if _PLACEHOLDER.search(key):
        raise CourseError(
            _("{name} (from {source}) is a placeholder, not a key.").format(
                name=name, source=_(entry.source)
            )
        )
    if not re.fullmatch(r"[!-~]+", key):
        raise CourseError(
            _("{name} (from {source}) has a space or a character that no key has.").format(
                name=name, source=_(entry.source)
            )
        )
    return key


def base_url(name: str, default: str = "") -> str:
    """Return a server's base URL, without a trailing slash."""
    value, source = lookup(name)
    url = (value or default).rstrip("/")
    example = default or "http://localhost:11434/v1"
    if not url:
        raise CourseError(
            _("{name} is not set. Give your server's address, such as {example}.").format(
                name=name, example=example
            )
        )
    try:
        parts = urlsplit(url)
        valid = parts.scheme in ("http", "https") and parts.hostname and parts.port != 0
    except ValueError:
        valid = False
    if not valid or re.search(r"[\s{}<>\\?#]", url):
        raise CourseError(
            _(
                "{name} (from {source}) is not a base URL. Write it in full, such as {example}."
            ).format(name=name, source=_(source), example=example)
        )
    # Providers' pages show the whole endpoint, and the clients add this part themselves.
    return re.sub(r"/(chat/completions|embeddings)$", "", url)


def redact(text: str, *secrets: str) -> str:
    """Return the text without the learner's keys, anything shaped like one, or a URL's password."""
    try:
        values = [entry.value for name, entry in file_entries().items() if name in KEYS]
    except CourseError:
        values = []
    values += [os.environ.get(name, "").strip() for name in KEYS]
    for value in sorted([*values, *secrets], key=len, reverse=True):
        if len(value) >= 8:  # shorter ones, such as "ollama", are words rather than secrets
            text = text.replace(value, "[hidden]")
    text = re.sub(r"(?<![A-Za-z0-9])(sk-|tvly-|lsv2_)[\w*.-]{4,}", "[hidden]", text)
    return re.sub(r"(?<=://)\S+@", "[hidden]@", text)


def file_entries() -> dict[str, Entry]:
    """Return what the nearest `.env` sets. Of two lines for one setting, the later counts."""
    path, entries = env_file(), {}
    place = _("{path}, line {number}") if path else ""
    for line_number, line in enumerate(read_lines(path) if path else [], start=1):
        source = place.format(path=path, number=line_number)
        for binding in bindings(line):
            name, value = (binding.key or "").upper(), (binding.value or "").strip()
            _refuse_misspelling(name, source)
            if binding.value is not None and name.isidentifier():
                if value and not value.startswith("#"):
                    entries[name] = Entry(value, source)
            elif ours := _NAMED.match(tidy(line).upper()):
                meant = re.sub(r"\W", "_", ours[1])
                raise CourseError(
                    _("Cannot read {source}. Write it as {meant}=value, without quotes.").format(
                        source=source, meant=meant
                    )
                )
    return entries


def _refuse_misspelling(name: str, source: str) -> None:
    """A misspelt COURSE_MODEL would quietly leave the learner on the offline model."""
    spelt = re.sub(r"\W", "_", name)
    if name not in NAMES and (meant := get_close_matches(spelt, CHOICES + URLS, n=1, cutoff=0.9)):
        raise CourseError(
            _("There is no setting {name} ({source}). Did you mean {meant}?").format(
                name=name, source=source, meant=meant[0]
            )
        )
