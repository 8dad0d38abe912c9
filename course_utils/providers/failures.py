"""Turn whatever an SDK raises into a short message, and retry only what can heal."""

import random
import re
import socket
import ssl
import sys
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from typing import Any

from langchain_core import exceptions as kinds
from tenacity import RetryCallState, retry

from course_utils.errors import CourseError
from course_utils.language import _
from course_utils.providers.endpoints import DASHSCOPE_KEYS, Endpoint
from course_utils.proxies import PROXY_FIX
from course_utils.settings import DEFAULT, ENVIRONMENT, env_file, redact

ATTEMPTS = 5
FIRST_PAUSE = 0.5  # seconds; doubles each time
LONGEST_PAUSE = 90  # outlasts a limit by the minute; a server that asks for more is reported
Diagnosis = tuple[type[kinds.ModelError], str, int]  # the kind, cause and fix, and tries in all


class ProviderError(CourseError, kinds.ModelError):
    """A real provider failed. `attempts` is how often the request is worth sending in all."""

    def __init__(self, message: str, attempts: int = 1, retry_after: float = 0) -> None:
        super().__init__(message)
        self.attempts = attempts if retry_after <= LONGEST_PAUSE else 1
        self.retry_after = retry_after
        self.is_retryable = attempts > 1


class UnusableReply(ProviderError, kinds.OutputParserException):
    """The server is well, but its model does not write what was asked for."""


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
    """Report a failure in the block as a `ProviderError` that is also LangChain's kind for it."""
    already_handling = sys.exception()
    try:
        yield
    except CourseError:
        raise
    except Exception as error:
        status, body = getattr(error, "status_code", None), getattr(error, "body", None)
        if status or body:
            said = f"HTTP {status or 200} {_words(body or error)}"
            kind, cause, attempts = _refused(error, status or 500, said, endpoint)
        else:
            chain = list(_chain(error, already_handling))
            said = f"{type(chain[-1]).__name__} {chain[-1]}"
            kind, cause, attempts = _unanswered(chain, endpoint)
        said = " ".join(redact(said, endpoint.key.get_secret_value()).split())[:300]
        failure = type("ProviderError", (ProviderError, kind), {"__module__": __name__})
        # `from None`, because a server may quote the key back and a traceback would show it.
        raise failure(
            _("{cause} Details: {said}").format(cause=cause, said=said),
            attempts,
            _retry_after(error),
        ) from None


def _refused(error: Exception, status: int, said: str, endpoint: Endpoint) -> Diagnosis:
    """The server answered with an error. Providers disagree on statuses, so words come first."""

    def says(pattern: str) -> bool:
        return re.search(pattern, said, re.IGNORECASE) is not None

    address, on_dashscope = endpoint.url_setting, endpoint.key_setting in DASHSCOPE_KEYS
    # From DashScope, "insufficient_quota" means tokens a minute, not money.
    unpaid = status in (402, 432, 433) or (says("insufficient_quota") and not on_dashscope)
    if unpaid or says("arrearage|insufficient.balance|freetier|free allocated"):
        cause = _(
            "{endpoint} says that the account has no balance or quota left. Top it up."
        ).format(endpoint=endpoint)
        return kinds.ModelPermissionDeniedError, cause, 1
    if says("data_?inspection|content.?(filter|policy|exists risk)"):
        cause = _("{endpoint} blocked the text with its content filter. Reword it.").format(
            endpoint=endpoint
        )
        return kinds.ModelRefusalError, cause, 1
    if status == 407:
        cause = _("{endpoint} could not be reached.").format(endpoint=endpoint)
        return kinds.ModelConnectionError, f"{cause} {_(PROXY_FIX)}", 1
    if status == 401 and endpoint.key_setting:
        fix = _key_fix(endpoint)
        if on_dashscope:
            fix = _("{fix} A key works only in its own region: check {address} too.").format(
                fix=fix, address=address
            )
        cause = _("{endpoint} rejected the key. {fix}").format(endpoint=endpoint, fix=fix)
        return kinds.ModelAuthenticationError, cause, 1
    if status == 429 or says("throttling|rate.?limit"):
        cause = _(
            "{endpoint} is at its rate limit. Wait a minute, then run the cell again."
        ).format(endpoint=endpoint)
        return kinds.ModelRateLimitError, cause, ATTEMPTS
    if endpoint.provider == "tongyi" and says("url error"):
        cause = _(
            "{endpoint} cannot reach this model. Set COURSE_MODEL=qwen:{model} instead."
        ).format(endpoint=endpoint, model=endpoint.model)
        return kinds.ModelNotFoundError, cause, 1
    if status < 500 and says(r"model.?not.?(found|exist)|model.{0,80}(not exist|not found)"):
        cause = _("{endpoint} does not know this model. Check the name in {model_setting}.").format(
            endpoint=endpoint, model_setting=endpoint.model_setting
        )
        return kinds.ModelNotFoundError, cause, 1
    if status in (404, 405) and address:
        cause = _(
            "{endpoint} has nothing at that address. Check {address}; most end in /v1."
        ).format(endpoint=endpoint, address=address)
        return kinds.ModelNotFoundError, cause, 1
    if status == 403:
        cause = _(
            "{endpoint} denied access. Check that the service is open to your account and region."
        ).format(endpoint=endpoint)
        return kinds.ModelPermissionDeniedError, cause, 1
    if isinstance(error, kinds.ContextOverflowError) or says("context.?(length|size)|input length"):
        fix = _("Trim or summarize the messages.")
        if endpoint.provider == "local":
            fix = _("Trim or summarize the messages, or raise COURSE_CONTEXT in .env.")
        cause = _("{endpoint} found the input too long. {fix}").format(endpoint=endpoint, fix=fix)
        return kinds.ContextOverflowError, cause, 1
    if status >= 500 or status == 408:
        proxy = f" {_(PROXY_FIX)}" * bool(endpoint.proxy)
        attempts = 1 if endpoint.provider == "local" else ATTEMPTS  # it would only say the same
        cause = _("{endpoint} had a server error. Try again later.").format(endpoint=endpoint)
        return kinds.ModelAPIError, cause + proxy, attempts
    cause = _("{endpoint} refused the request. The details say what to change.").format(
        endpoint=endpoint
    )
    return kinds.ModelInvalidRequestError, cause, 1


def _key_fix(endpoint: Endpoint) -> str:
    if endpoint.key_source == ENVIRONMENT:
        return _(
            "Check {key_setting}. It came from your shell's environment, which beats .env: "
            "correct or remove it there, then restart Jupyter."
        ).format(key_setting=endpoint.key_setting)
    where = endpoint.key_source if endpoint.key_source != DEFAULT else env_file() or ".env"
    return _(
        "Check {key_setting} in {where}. Then run the lesson again from the cell that read the "
        "key: the one that calls chat_model(), embeddings() or web_search()."
    ).format(key_setting=endpoint.key_setting, where=where)


def _unanswered(chain: list[BaseException], endpoint: Endpoint) -> Diagnosis:
    """No usable answer came. Three HTTP libraries are in play, so go by the causes beneath them."""
    import httpx
    import requests

    def caused_by(*classes: Any) -> bool:
        return any(isinstance(link, classes) for link in chain)

    proxy = f" {_(PROXY_FIX)}" * bool(endpoint.proxy)
    address = (
        _(" and {url_setting}").format(url_setting=endpoint.url_setting)
        if endpoint.url_setting
        else ""
    )
    lost = kinds.ModelConnectionError
    broke = (lost, kinds.IncompleteStreamError, httpx.TransportError, requests.RequestException)
    if caused_by(kinds.ModelTimeoutError, TimeoutError):
        cause = _(
            "{endpoint} timed out after {timeout:g} s. For longer, set COURSE_TIMEOUT."
        ).format(endpoint=endpoint, timeout=endpoint.timeout)
        return kinds.ModelTimeoutError, cause + proxy, 2
    if endpoint.provider == "local":  # not tried again, or Stop would only start it afresh
        cause = _("{endpoint} was stopped, or ran out of memory. Run the cell again.").format(
            endpoint=endpoint
        )
        return lost, cause, 1
    if caused_by(ssl.SSLError):
        cause = _(
            "{endpoint} has no secure connection. Check your network's certificates{address}."
        ).format(endpoint=endpoint, address=address)
        return lost, cause + proxy, 1
    if caused_by(ConnectionRefusedError, socket.gaierror) or (proxy and not caused_by(*broke)):
        cause = _("{endpoint} could not be reached.").format(endpoint=endpoint)
        if caused_by(ConnectionError):
            cause = _("{endpoint} refused the connection.").format(endpoint=endpoint)
        cause = _("{cause} Check the network, that the server is running{address}.").format(
            cause=cause, address=address
        )
        return lost, cause + proxy, 1
    if caused_by(*broke) and not caused_by(requests.JSONDecodeError):
        cause = _(
            "{endpoint} broke off its reply. Check the network, and run the cell again."
        ).format(endpoint=endpoint)
        return lost, cause + proxy, 3
    cause = _(
        "{endpoint} gave no reply that the client could read. Check the network{address}."
    ).format(endpoint=endpoint, address=address)
    return kinds.ModelAPIError, cause, 1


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
