"""The chat model that the settings name."""

from langchain_core.language_models import BaseChatModel

from course_utils.offline.model import OfflineChatModel
from course_utils.providers.announce import announce
from course_utils.settings import choice


def chat_model() -> BaseChatModel:
    """Return the model that `COURSE_MODEL` names: by default, the offline one."""
    choice("COURSE_MODEL", ["offline"])
    announce("Model", "offline (a rule-based stand-in; set COURSE_MODEL in .env for a real one)")
    return OfflineChatModel()
