"""For checks of an agent's tools, whatever the learner called them, sync or async."""

from typing import Any

from langchain.chat_models import BaseChatModel
from langchain.messages import AIMessage
from langchain_core.messages import BaseMessage

from course_utils import chat_model


def model_passing(*names: str, sent: list[BaseMessage] | None = None) -> BaseChatModel:
    """A model that calls every tool, giving each parameter whichever name the user mentioned.

    It reads no descriptions, so a check does not depend on the learner's choice of words. What it
    is sent is added to `sent`.
    """

    def reply(messages: list[BaseMessage], tools: list[dict[str, Any]]) -> str | AIMessage:
        if sent is not None:
            sent.extend(messages)
        if messages[-1].type == "tool" or not tools:
            return str(messages[-1].text)
        name = next(name for name in names if name in messages[-1].text)
        calls = [
            {
                "name": tool["name"],
                "args": dict.fromkeys(tool["parameters"].get("required", []), name),
                "id": None,
            }
            for tool in tools
        ]
        return AIMessage("", tool_calls=calls)

    return chat_model(stand_in=reply)


async def run_agent(agent: Any, question: str, **options: Any) -> Any:
    """Ask one question. Async tools work only under `ainvoke`, sync middleware only without."""
    request = {"messages": [{"role": "user", "content": question}]}
    try:
        return agent.invoke(request, **options)
    except NotImplementedError:
        return await agent.ainvoke(request, **options)
