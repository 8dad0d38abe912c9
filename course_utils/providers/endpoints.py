"""Where each provider is, and which key it takes."""

from dataclasses import dataclass
from urllib.parse import urlsplit

from pydantic import SecretStr

from course_utils.errors import CourseError
from course_utils.settings import api_key, base_url, setting

_DASHSCOPE = "https://dashscope.aliyuncs.com"  # the Beijing region
_NATIVE, _COMPATIBLE = "/api/v1", "/compatible-mode/v1"
_DASHSCOPE_KEYS = ("DASHSCOPE_API_KEY", "BAILIAN_API_KEY")
_DEFAULTS = {
    "qwen": (_DASHSCOPE + _COMPATIBLE, _DASHSCOPE_KEYS),
    "tongyi": (_DASHSCOPE + _NATIVE, _DASHSCOPE_KEYS),
    "dashscope": (_DASHSCOPE + _NATIVE, _DASHSCOPE_KEYS),
    "deepseek": ("https://api.deepseek.com/v1", ("DEEPSEEK_API_KEY",)),
    "openai": ("https://api.openai.com/v1", ("OPENAI_API_KEY",)),
    "compatible": ("", ("COURSE_API_KEY",)),
}


@dataclass(frozen=True)
class Endpoint:
    """A server, with the names of the settings that an error should send the learner to."""

    provider: str
    model: str
    url: str
    key: SecretStr
    timeout: float
    key_setting: str = ""
    model_setting: str = ""
    url_setting: str = ""

    @property
    def name(self) -> str:
        return f"{self.provider}:{self.model}" if self.model else self.provider

    @property
    def on_dashscope(self) -> bool:
        return self.key_setting in _DASHSCOPE_KEYS

    def __str__(self) -> str:
        return f"{self.name} at {urlsplit(self.url).netloc.rpartition('@')[2]}"


def endpoint_for(provider: str, model: str, model_setting: str, url_setting: str) -> Endpoint:
    """Read a provider's address and key from the settings."""
    default_url, key_names = _DEFAULTS[provider]
    url = base_url(url_setting, default_url)
    if key_names == _DASHSCOPE_KEYS and str(urlsplit(url).hostname).endswith(".aliyuncs.com"):
        # A region's host serves both protocols, so either of its two addresses will do.
        host = url.removesuffix(_NATIVE).removesuffix(_COMPATIBLE)
        url = host + default_url.removeprefix(_DASHSCOPE)
    # A local server needs no key, but the SDK insists on one and would reach for OPENAI_API_KEY.
    keyless = provider == "compatible" and not setting("COURSE_API_KEY")
    key_setting, key = (key_names[0], "none") if keyless else api_key(*key_names)
    return Endpoint(
        provider, model, url, SecretStr(key), timeout(), key_setting, model_setting, url_setting
    )


def timeout() -> float:
    """Return how many seconds a server may stay silent."""
    try:
        seconds = float(setting("COURSE_TIMEOUT") or 60)
    except ValueError:
        seconds = 0
    if not 0 < seconds <= 3600:
        raise CourseError("COURSE_TIMEOUT must be a number of seconds up to 3600, such as 120.")
    return seconds
