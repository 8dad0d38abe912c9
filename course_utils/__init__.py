"""Helpers for the lessons. Each loads on first use, so that importing the package is instant."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from course_utils.display import prepare_notebook as _prepare_notebook
from course_utils.errors import CourseError
from course_utils.paths import data_path

if TYPE_CHECKING:
    from course_utils.display.chat_box import chat
    from course_utils.display.graph import show_graph
    from course_utils.display.history import show_history
    from course_utils.display.messages import show_messages
    from course_utils.display.progress_map import show_progress
    from course_utils.display.real_runs import note_unless, show_recording
    from course_utils.display.run import show_run
    from course_utils.documents import load_documents
    from course_utils.providers.chat import chat_model
    from course_utils.providers.embedders import embeddings
    from course_utils.providers.search import web_search, wikipedia_search
    from course_utils.tokens import count_tokens

__all__ = [
    "CourseError",
    "chat",
    "chat_model",
    "count_tokens",
    "data_path",
    "embeddings",
    "load_documents",
    "note_unless",
    "show_graph",
    "show_history",
    "show_messages",
    "show_progress",
    "show_recording",
    "show_run",
    "web_search",
    "wikipedia_search",
]

_MODULE_OF = {
    "chat": "display.chat_box",
    "chat_model": "providers.chat",
    "count_tokens": "tokens",
    "embeddings": "providers.embedders",
    "load_documents": "documents",
    "note_unless": "display.real_runs",
    "show_graph": "display.graph",
    "show_history": "display.history",
    "show_messages": "display.messages",
    "show_progress": "display.progress_map",
    "show_recording": "display.real_runs",
    "show_run": "display.run",
    "web_search": "providers.search",
    "wikipedia_search": "providers.search",
}


def __getattr__(name: str) -> Any:
    if name not in _MODULE_OF:
        raise AttributeError(f"module 'course_utils' has no attribute {name!r}")
    return getattr(import_module(f"course_utils.{_MODULE_OF[name]}"), name)


_prepare_notebook()
