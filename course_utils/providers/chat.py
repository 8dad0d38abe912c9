"""The chat model that the settings name."""

from langchain_core.language_models import BaseChatModel

from course_utils.offline.model import OfflineChatModel, StandIn
from course_utils.providers.announce import announce
from course_utils.providers.endpoints import endpoint_for
from course_utils.providers.failures import explained
from course_utils.providers.tracing import follow_tracing_settings
from course_utils.settings import choice

PROVIDERS = ("qwen", "tongyi", "deepseek", "openai", "compatible")


def chat_model(*, stand_in: StandIn | None = None) -> BaseChatModel:
    """Return the model that `COURSE_MODEL` names: by default, the offline one.

    Offline, `stand_in(messages, tools)` is tried before the model's skills; it returns text, an
    `AIMessage` with tool calls, or None to pass. A real model ignores it.
    """
    provider, name = choice("COURSE_MODEL", ["offline"], PROVIDERS)
    follow_tracing_settings()
    if provider == "offline":
        announce(
            "Model", "offline (a rule-based stand-in; set COURSE_MODEL in .env for a real one)"
        )
        return OfflineChatModel(stand_in=stand_in)
    endpoint = endpoint_for(provider, name, "COURSE_MODEL", "COURSE_BASE_URL")
    if provider == "tongyi":
        from course_utils.providers.tongyi import connect_chat
    else:
        from course_utils.providers.openai_style import connect_chat
    with explained(endpoint):  # a broken proxy setting fails as the client is built
        model = connect_chat(endpoint)
    announce("Model", str(endpoint))
    return model
