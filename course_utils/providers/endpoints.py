"""The providers, a row each, and the server that the settings choose among them."""

from dataclasses import dataclass, field
from importlib import import_module
from typing import Any
from urllib.parse import urlsplit

from pydantic import SecretStr

from course_utils.language import _
from course_utils.proxies import proxy_for
from course_utils.settings import api_key, base_url, lookup, number, setting

DASHSCOPE_KEYS = ("DASHSCOPE_API_KEY", "BAILIAN_API_KEY")
_DASHSCOPE = "https://dashscope.aliyuncs.com"  # the Beijing region
_NATIVE, _COMPATIBLE = "/api/v1", "/compatible-mode/v1"
# While they think, Qwen and DeepSeek refuse a forced tool call.
_QWEN = {"temperature": 0, "enable_thinking": False, "parallel_tool_calls": True}


@dataclass(frozen=True)
class Provider:
    url: str = ""
    keys: tuple[str, ...] = ()  # the settings that may hold its key
    chat: str = ""  # its classes, as MODULE.CLASS in this package
    embeddings: str = ""
    sends: dict[str, Any] = field(default_factory=dict)  # with each request, unless it is refused
    self_hosted: bool = False  # may need no key, ignore tool_choice, or cut a prompt short


_CHAT, _EMBEDDINGS = "openai_style.Compatible", "openai_style.TextEmbeddings"
PROVIDERS = {
    "local": Provider(
        chat="openai_style.Local", sends={"temperature": 0, "max_tokens": 1024}, self_hosted=True
    ),
    "qwen": Provider(_DASHSCOPE + _COMPATIBLE, DASHSCOPE_KEYS, _CHAT, sends=_QWEN),
    "tongyi": Provider(_DASHSCOPE + _NATIVE, DASHSCOPE_KEYS, "tongyi.Tongyi", sends=_QWEN),
    "dashscope": Provider(_DASHSCOPE + _NATIVE, DASHSCOPE_KEYS, "", "tongyi.TongyiEmbeddings"),
    "deepseek": Provider(
        "https://api.deepseek.com/v1",
        ("DEEPSEEK_API_KEY",),
        "openai_style.DeepSeek",
        sends={"temperature": 0, "thinking": {"type": "disabled"}},
    ),
    "openai": Provider(
        "https://api.openai.com/v1", ("OPENAI_API_KEY",), "openai_style.OpenAI", _EMBEDDINGS
    ),
    "compatible": Provider(
        "", ("COURSE_API_KEY",), _CHAT, _EMBEDDINGS, {"reasoning_effort": "none"}, self_hosted=True
    ),
}


def load_class(name: str) -> Any:
    module, _dot, attribute = name.partition(".")
    return getattr(import_module(f"course_utils.providers.{module}"), attribute)


@dataclass(frozen=True)
class Endpoint:
    """A server, with the names of the settings that an error should send the learner to."""

    provider: str
    model: str
    url: str
    key: SecretStr
    timeout: float
    key_setting: str = ""
    key_source: str = ""
    model_setting: str = ""
    url_setting: str = ""

    @property
    def name(self) -> str:
        return f"{self.provider}:{self.model}" if self.model else self.provider

    @property
    def proxy(self) -> str | None:
        return proxy_for(self.url)

    def __str__(self) -> str:
        host = urlsplit(self.url).netloc.rpartition("@")[2]
        return (
            self.name
            if self.provider == "local"
            else _("{name} at {host}").format(name=self.name, host=host)
        )


def endpoint_for(provider: str, model: str, model_setting: str, url_setting: str) -> Endpoint:
    """Read a provider's address and key from the settings."""
    row = PROVIDERS[provider]
    if provider == "local":  # the engine fills in its port and key
        return Endpoint(provider, model, "http://127.0.0.1/v1", SecretStr("none"), timeout(1800))
    url = base_url(url_setting, row.url)
    if row.keys == DASHSCOPE_KEYS and str(urlsplit(url).hostname).endswith(".aliyuncs.com"):
        # A region's host serves both protocols, so either of its two addresses will do.
        host = url.removesuffix(_NATIVE).removesuffix(_COMPATIBLE)
        url = host + row.url.removeprefix(_DASHSCOPE)
    # With no key at all, the SDK would reach for OPENAI_API_KEY.
    keyless = row.self_hosted and not setting(row.keys[0])
    name, key = (row.keys[0], "none") if keyless else api_key(*row.keys)
    settings = (name, lookup(name).source, model_setting, url_setting)
    return Endpoint(provider, model, url, SecretStr(key), timeout(), *settings)


def timeout(default: int = 60) -> float:
    """Return how many seconds a server may stay silent."""
    return number("COURSE_TIMEOUT", default, most=3600)
