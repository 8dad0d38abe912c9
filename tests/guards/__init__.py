"""Two rules for tests and their kernels: loopback only, and no deprecated API.

Standard library only: `sitecustomize.py` loads this into every Python that a test starts.
"""

import ipaddress
import os
import re
import socket
import sys
import warnings

REFUSAL = "The tests allow loopback only"
DEPRECATIONS = (DeprecationWarning, PendingDeprecationWarning, FutureWarning)

# Warnings that other packages cause themselves: (start of the message, module, reason).
THIRD_PARTY_WARNINGS = [
    (
        r".*langchain-community.* is being sunset",
        r"",
        "said on import; FAISS, the PDF loader and the native DashScope classes have no other home",
    ),
    (
        r"Importing Send from langgraph\.constants",
        r"trustcall",
        "trustcall, which langmem imports too, uses the older import path",
    ),
    (
        r"create_react_agent has been moved",
        r"langgraph_supervisor",
        "langgraph-supervisor builds its supervisor with the older factory",
    ),
    (
        r"builtin type (SwigPy\w+|swigvarlink) has no __module__",
        r"",
        "SWIG's generated types, in faiss, pymupdf and pygraphviz",
    ),
    (
        r"For consistency across implementations",
        r"ipykernel",
        "ipykernel warns about its own handlers, such as the one for shutting down",
    ),
    (
        r"There is no current event loop",
        r"tornado",
        "on Python 3.12 and 3.13, tornado asks for one as the kernel starts",
    ),
]


def is_loopback(host):
    if isinstance(host, bytes):
        host = host.decode()
    if host in (None, "", "localhost"):
        return True
    try:
        address = ipaddress.ip_address(host)
    except ValueError:
        return False
    address = getattr(address, "ipv4_mapped", None) or address
    return address.is_loopback or address.is_unspecified


def outside_host(event, args):
    """Return the host beyond loopback that an audit event is about to reach, if any."""
    if event in ("socket.connect", "socket.sendto", "socket.sendmsg"):
        host = args[1][0] if isinstance(args[1], tuple) else None  # else a Unix socket's path
    elif event in ("socket.getaddrinfo", "socket.gethostbyname"):
        host = None if args[0] == socket.gethostname() else args[0]
    else:
        return None
    return host if isinstance(host, str | bytes) and not is_loopback(host) else None


class NetworkGuard:
    """An audit hook. It reports as well as raising, since libraries swallow network errors."""

    def __init__(self, report):
        self.report = report
        self.enabled = True

    def install(self):
        def hook(event, args):
            if event.startswith("socket.") and self.enabled and (host := outside_host(event, args)):
                self.report(f"{REFUSAL}: refused {host!r}")
                raise PermissionError(f"{REFUSAL}: refused {host!r}")

        sys.addaudithook(hook)


def forbid_deprecations():
    """Raise where a deprecation would be shown.

    An "error" filter would not last: IPython and LangChain put their own filters in front of it.
    """
    show = warnings.showwarning

    def raise_or_show(message, category, filename, *rest):
        if not issubclass(category, DEPRECATIONS):
            show(message, category, filename, *rest)
        elif not any(
            re.match(text, str(message)) and module in filename
            for text, module, _reason in THIRD_PARTY_WARNINGS
        ):
            raise message

    warnings.showwarning = raise_or_show
    for category in DEPRECATIONS:
        warnings.simplefilter("always", category)


def guard_this_process():
    NetworkGuard(lambda refusal: print(refusal, file=sys.stderr)).install()
    if "ipykernel_launcher" in sys.orig_argv:
        forbid_deprecations()


FOLDER = os.path.dirname(os.path.abspath(__file__))
