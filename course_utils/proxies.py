"""Which proxy a request takes. Left alone, each HTTP library answers that differently."""

import re
from contextlib import suppress
from ipaddress import ip_address
from urllib.parse import urlsplit

from course_utils.language import N_

PROXY_FIX = N_(
    "The proxy setting may be broken: correct or unset HTTPS_PROXY, HTTP_PROXY and ALL_PROXY "
    "(or the system's proxy), or add the host to NO_PROXY, then restart Jupyter."
)


def proxy_for(url: str) -> str | None:
    """Follow the environment and the system's list of exceptions. Loopback is always direct."""
    from requests.utils import get_environ_proxies, select_proxy

    host = urlsplit(url).hostname or ""
    with suppress(ValueError):
        if (address := ip_address(host)).is_loopback or address.is_unspecified:
            return None
    if f".{host}".endswith(".localhost"):
        return None
    if not (proxy := select_proxy(url, get_environ_proxies(url))):
        return None
    # Desktop programs write socks://, which no client knows. With "h", the proxy looks names up.
    return re.sub(r"^socks5?://", "socks5h://", proxy) if "://" in proxy else f"http://{proxy}"
