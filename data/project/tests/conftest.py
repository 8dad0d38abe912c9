"""A scripted model, so that the tests need no key and no network."""

import pytest
from langchain.chat_models import BaseChatModel
from langchain.messages import AIMessage
from langchain_core.outputs import ChatGeneration, ChatResult

from assistant.documents import Library

CALLS = {  # by the first word of the user's message
    "Remember": lambda text: ("remember", {"fact": text}),
    "Request": lambda text: ("request_leave", {"first_day": text[19:29], "last_day": text[33:43]}),
    "How": lambda text: ("search_documents", {"query": text}),
}


class ScriptedModel(BaseChatModel):
    """Makes the call for a known first word, or else repeats a tool result or its prompt."""

    @property
    def _llm_type(self):
        return "scripted"

    def bind_tools(self, tools, **options):
        return self

    def _generate(self, messages, *args, **options):
        last = messages[-1]
        reply = AIMessage(last.text if last.type == "tool" else messages[0].text)
        if last.type == "human" and (script := CALLS.get(last.text.split()[0])):
            name, arguments = script(last.text)
            reply = AIMessage("", tool_calls=[{"name": name, "args": arguments, "id": last.id}])
        return ChatResult(generations=[ChatGeneration(message=reply)])


@pytest.fixture
def model():
    return ScriptedModel()


@pytest.fixture
def library(tmp_path):
    """Documents of the tests' own, so that they still pass when yours change."""
    text = "Staff get 15 days of leave.\n\n病假须提供医生证明。"
    (tmp_path / "rules.md").write_text(text, encoding="utf-8")
    (tmp_path / "parking.txt").write_text("Bicycles park behind the office.", encoding="utf-8")
    return Library(tmp_path)
