"""LangSmith tracing: off, unless the learner turns it on."""

from functools import cache

import langsmith

from course_utils.settings import ENVIRONMENT, api_key, lookup, setting

_turned_on_here = False


def follow_tracing_settings() -> None:
    """LangSmith reads the environment by itself, so tell it what `.env` says."""
    global _turned_on_here
    value, source = lookup("LANGSMITH_TRACING")
    if value.lower() == "true" and source != ENVIRONMENT:
        client = _client(api_key("LANGSMITH_API_KEY")[1], setting("LANGSMITH_ENDPOINT"))
        project = setting("LANGSMITH_PROJECT") or None
        langsmith.configure(client=client, enabled=True, project_name=project)
        _turned_on_here = True
    elif _turned_on_here:
        langsmith.configure(client=None, enabled=None, project_name=None)
        _turned_on_here = False


@cache
def _client(key: str, url: str) -> langsmith.Client:
    return langsmith.Client(api_url=url or None, api_key=key)
