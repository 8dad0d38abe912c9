"""The chat model that the settings name."""

from langchain_core.language_models import BaseChatModel

from course_utils.language import _
from course_utils.offline.model import OfflineChatModel, StandIn
from course_utils.providers.announce import announce
from course_utils.providers.endpoints import PROVIDERS, endpoint_for, load_class
from course_utils.providers.failures import explained
from course_utils.providers.tracing import follow_tracing_settings
from course_utils.settings import choice

CHAT_PROVIDERS = [name for name, row in PROVIDERS.items() if row.chat]


def chat_model(*, stand_in: StandIn | None = None) -> BaseChatModel:
    """Return the model that `COURSE_MODEL` names: by default, the offline one.

    Offline, `stand_in(messages, tools)` is tried before the model's skills; it returns text, an
    `AIMessage` with tool calls, or None to pass. A real model ignores it.
    """
    provider, name = choice("COURSE_MODEL", ["offline", "local"], CHAT_PROVIDERS)
    follow_tracing_settings()
    if provider == "offline":
        announce(
            _("Model"),
            _("offline (a rule-based stand-in; set COURSE_MODEL in .env for a real one)"),
        )
        return OfflineChatModel(stand_in=stand_in)
    endpoint = endpoint_for(provider, name, "COURSE_MODEL", "COURSE_BASE_URL")
    with explained(endpoint):  # a broken proxy setting fails as the client is built
        model: BaseChatModel = load_class(PROVIDERS[provider].chat).connect(endpoint)
    announce(_("Model"), str(endpoint))
    return model
