"""Turn whatever an SDK raises into a short message, and retry only what can heal."""

import random
import re
import sys
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from urllib.parse import urlsplit
from urllib.request import getproxies, proxy_bypass

from langchain_core.exceptions import ModelError
from tenacity import RetryCallState, retry

from course_utils.errors import CourseError
from course_utils.providers.endpoints import Endpoint
from course_utils.settings import redact

ATTEMPTS = 5
FIRST_PAUSE = 0.5  # seconds; doubles each time
LONGEST_PAUSE = 20  # a server that asks for more is reported rather than waited for


class ProviderError(CourseError, ModelError):
    """A real provider failed. `attempts` is how often the request is worth sending in all."""

    def __init__(self, message: str, attempts: int = 1, retry_after: float = 0) -> None:
        super().__init__(message)
        self.attempts = attempts if retry_after <= LONGEST_PAUSE else 1
        self.retry_after = retry_after
        self.is_retryable = attempts > 1


class Refusal(Exception):
    """An HTTP error, for the clients that return one instead of raising it."""

    def __init__(
        self, status_code: int, text: str, headers: Mapping[str, str] | None = None
    ) -> None:
        super().__init__(text)
        self.status_code = status_code
        self.headers = headers or {}


def _worth_retrying(state: RetryCallState) -> bool:
    error = state.outcome and state.outcome.exception()
    return isinstance(error, ProviderError) and state.attempt_number < error.attempts


def _pause(state: RetryCallState) -> float:
    asked: float = getattr(state.outcome and state.outcome.exception(), "retry_after", 0)
    # The random part keeps a classroom that was throttled together from returning together.
    return asked + FIRST_PAUSE * 2.0 ** (state.attempt_number - 1) * random.uniform(0.5, 1.5)


retried = retry(retry=_worth_retrying, wait=_pause)


@contextmanager
def explained(endpoint: Endpoint) -> Iterator[None]:
    """Report any failure inside the block as a `ProviderError`."""
    already_handling = sys.exception()
    try:
        yield
    except CourseError:
        raise
    except Exception as error:
        status, body = getattr(error, "status_code", None), getattr(error, "body", None)
        if status or body:
            said = f"HTTP {status or 200} {_words(body or error)}"
            cause, attempts = _refused(status or 500, said, endpoint)
        else:
            links = [f"{type(link).__name__} {link}" for link in _chain(error, already_handling)]
            said = links[-1]
            cause, attempts = _unanswered(" ".join(links).lower(), endpoint)
        said = " ".join(redact(said, endpoint.key.get_secret_value()).split())[:300]
        # `from None`, because a server may quote the key back and a traceback would show it.
        message = f"{endpoint} {cause} Details: {said}"
        raise ProviderError(message, attempts, _retry_after(error)) from None


def _refused(status: int, said: str, endpoint: Endpoint) -> tuple[str, int]:
    """The server answered with an error. Providers disagree on statuses, so words come first."""

    def says(pattern: str) -> bool:
        return re.search(pattern, said, re.IGNORECASE) is not None

    address = endpoint.url_setting
    # From DashScope, "insufficient_quota" means tokens a minute, not money.
    unpaid = says("insufficient_quota") and not endpoint.on_dashscope
    if (
        status in (402, 432, 433)
        or unpaid
        or says("arrearage|insufficient.balance|freetier|free allocated")
    ):
        return "says that the account has no balance or quota left. Top it up.", 1
    if says("data_?inspection|content.?(filter|policy|exists risk)"):
        return "blocked the text with its content filter. Reword it.", 1
    if status == 407:
        return f"could not be reached. {_PROXY_FIX}", 1
    if status == 401 and endpoint.key_setting:
        region = f" A key works only in its own region: check {address} too."
        return f"rejected the key. Check {endpoint.key_setting}.{region * endpoint.on_dashscope}", 1
    if status == 429 or says("throttling|rate.?limit"):
        return "is at its rate limit. Wait a minute, then run the cell again.", ATTEMPTS
    if endpoint.provider == "tongyi" and says("url error"):
        return f"cannot reach this model. Set COURSE_MODEL=qwen:{endpoint.model} instead.", 1
    if status < 500 and says(r"model.?not.?(found|exist)|model.{0,80}(not exist|not found)"):
        return f"does not know this model. Check the name in {endpoint.model_setting}.", 1
    if status in (404, 405) and address:
        return f"has nothing at that address. Check {address}; most end in /v1.", 1
    if status == 403:
        return "denied access. Check that the service is open to your account and region.", 1
    if says("context.?length|context size|range of input length"):
        return "found the input too long. Trim or summarize the messages.", 1
    if status >= 500 or status == 408:
        return f"had a server error. Try again later.{_proxy_note(endpoint)}", ATTEMPTS
    return "refused the request. The details say what to change.", 1


def _unanswered(clues: str, endpoint: Endpoint) -> tuple[str, int]:
    """No usable answer came. Three HTTP libraries are in play, so go by names, not classes."""
    proxy = _proxy_note(endpoint)
    address = f" and {endpoint.url_setting}" if endpoint.url_setting else ""
    if getproxies() and re.search("proxy|socks|invalidurl", clues):
        return f"could not be reached. {_PROXY_FIX}", 1
    if re.search("timeouterror|readtimeout|connecttimeout|timed out", clues):
        return f"timed out after {endpoint.timeout:g} s. For longer, set COURSE_TIMEOUT.{proxy}", 2
    if re.search("certificate|sslerror", clues):
        return f"has no secure connection. Check your network's certificates{address}.{proxy}", 1
    if re.search("connecterror|newconnectionerror|nameresolution", clues):
        cause = "refused the connection" if "refused" in clues else "could not be reached"
        return f"{cause}. Check the network, that the server is running{address}.{proxy}", 1
    if re.search("connection|protocolerror|readerror|chunkedencoding|incompletestream", clues):
        return f"broke off its reply. Run the cell again.{proxy}", 3
    return f"gave no reply that the client could read. Check the network{address}.", 1


_PROXY_FIX = (
    "The proxy setting may be broken: correct or unset HTTPS_PROXY, HTTP_PROXY and ALL_PROXY (or "
    "the system's proxy), or add the host to NO_PROXY, then restart Jupyter."
)


def _proxy_note(endpoint: Endpoint) -> str:
    url = urlsplit(endpoint.url)
    in_use = getproxies().keys() & {url.scheme, "all"} and not proxy_bypass(str(url.hostname))
    return f" {_PROXY_FIX}" if in_use else ""


def _chain(error: BaseException | None, end: BaseException | None) -> Iterator[BaseException]:
    while error is not None and error is not end:
        yield error
        error = error.__cause__ or error.__context__


def _words(body: object) -> str:
    if isinstance(body, dict) and "message" in body:
        return f"{body.get('code') or ''} {body['message']}"
    return str(body)


def _retry_after(error: Exception) -> float:
    headers = getattr(getattr(error, "response", error), "headers", {})
    value = next((value for name, value in headers.items() if name.lower() == "retry-after"), "")
    return float(value) if re.fullmatch(r"\d+(\.\d+)?", value) else 0
