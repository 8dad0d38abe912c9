"""Exercises of lesson 27, Middleware and guardrails."""

from collections.abc import Callable
from dataclasses import dataclass
from itertools import product
from typing import Any

from langchain.agents import create_agent
from langchain.chat_models import BaseChatModel
from langchain.tools import BaseTool, tool
from langchain_core.messages import BaseMessage

from course_utils import chat_model
from course_utils.exercise import exercise, expect, require
from course_utils.language import N_, _
from exercises.agents import model_passing, run_agent


@exercise(
    hints=[
        N_("The fallback calls its handler once for each model. What should be inside that call?"),
        N_("max_retries does not count the first attempt."),
        N_('The retry must raise when it gives up: on_failure="error".'),
    ],
    solution="""
    def build_stack(spare: BaseChatModel) -> list[AgentMiddleware]:
        twice = ModelRetryMiddleware(max_retries=1, initial_delay=0, on_failure="error")
        return [ModelFallbackMiddleware(spare), twice]
    """,
)
async def patient_stack(build: Callable[..., Any]) -> None:
    async def trial(failures: int) -> tuple[list[str], str]:
        asked: list[str] = []

        def model(name: str) -> BaseChatModel:
            def reply(messages: list[BaseMessage], tools: list[dict[str, Any]]) -> str:
                asked.append(name)
                if len(asked) <= failures:
                    raise ConnectionError("the provider is down")
                return "Hello!"

            return chat_model(stand_in=reply)

        agent = create_agent(model("main"), middleware=build(model("spare")))
        try:
            return asked, (await run_agent(agent, "Hello?"))["messages"][-1].text
        except ConnectionError:
            return asked, _("an error is raised")

    for failures in range(5):
        asked, ending = await trial(failures)
        when = _("The models were set to fail {failures} of the first attempts.").format(
            failures=failures
        )
        expect(
            asked,
            ["main", "main", "spare", "spare"][: failures + 1],
            _("{when} Who was asked?").format(when=when),
        )
        expect(
            ending,
            "Hello!" if failures < 4 else _("an error is raised"),
            _("{when} The result:").format(when=when),
        )


@exercise(
    hints=[
        N_("Give PIIMiddleware a name for the new kind of data, and a pattern as its detector."),
        N_(
            "\\b fails next to Chinese. (?<!\\d) means no digit before, and (?!\\d) no digit after."
        ),
        N_("Tool results are checked only with apply_to_tool_results=True."),
    ],
    solution=r"""
    def build_phone_guard() -> AgentMiddleware:
        return PIIMiddleware("phone", detector=r"(?<!\d)1\d{10}(?!\d)", apply_to_tool_results=True)
    """,
)
async def hidden_phones(build: Callable[..., Any]) -> None:
    async def seen(text: str, source: str) -> str:
        @tool
        def read_booking() -> str:
            """Read the booking."""
            return text

        sent: list[BaseMessage] = []
        model = model_passing("", sent=sent)
        agent = create_agent(model, [read_booking], middleware=[build()])
        await run_agent(agent, text if source == "human" else "Read my booking.")
        # The model is called twice, and is sent the traveller's message both times.
        return " ".join(dict.fromkeys(message.text for message in sent if message.type == source))

    for source, leaked in (
        ("human", _("The model read a phone number in the traveller's message: {got}")),
        ("tool", _("The model read a phone number in a tool's result: {got}")),
    ):
        for before, phone, after in (
            ("Call me on ", "13800138000", " today."),
            ("我的手机号是", "19912345678", "谢谢"),
        ):
            got = await seen(before + phone + after, source)
            require(phone not in got, leaked.format(got=got))
            require(
                before in got and after in got,
                _("Keep the words around the number: {got}").format(got=got),
            )
        for text in ("Ticket 1234567890123.", "订单9913800138000号", "Order 52345678901."):
            got = await seen(text, source)
            require(
                text in got,
                _("{text!r} holds no phone number, but the model read: {got}").format(
                    text=text, got=got
                ),
            )


@dataclass
class _Context:
    user_id: str


@exercise(
    hints=[
        N_(
            "The user is request.runtime.context.user_id, and the tool is "
            'request.tool_call["name"].'
        ),
        N_("To refuse, return a ToolMessage with the call's id, and do not call handler."),
        N_("Add async def awrap_tool_call, which applies the same rule and awaits handler."),
    ],
    solution="""
    class GuestPolicy(AgentMiddleware):
        def __init__(self, allowed: set[str]) -> None:
            self.allowed = allowed

        def refuse(self, request: ToolCallRequest) -> ToolMessage | None:
            call = request.tool_call
            if request.runtime.context.user_id != "guest" or call["name"] in self.allowed:
                return None
            return ToolMessage("Please log in first.", tool_call_id=call["id"], status="error")

        def wrap_tool_call(self, request: ToolCallRequest, handler: Callable) -> ToolMessage:
            return self.refuse(request) or handler(request)

        async def awrap_tool_call(self, request: ToolCallRequest, handler: Callable) -> ToolMessage:
            return self.refuse(request) or await handler(request)
    """,
)
async def read_only_guests(policy: Callable[..., Any]) -> None:
    names = ["book", "find", "weather"]
    ran: list[str] = []

    def recording(name: str) -> BaseTool:
        @tool(name, description="A tool of the concierge.")
        def use() -> str:
            ran.append(name)
            return "Done."

        return use

    for method, user, allowed in product(
        ("invoke", "ainvoke"), ("guest", "mei"), (["find", "weather"], ["weather"])
    ):
        ran.clear()
        agent: Any = create_agent(
            model_passing(""),
            [recording(name) for name in names],
            middleware=[policy(set(allowed))],
            context_schema=_Context,
        )
        result = getattr(agent, method)({"messages": "Do it all."}, context=_Context(user))
        messages = (await result if method == "ainvoke" else result)["messages"]

        may_run = allowed if user == "guest" else names
        when = _("With {method} and allowed={allowed}, {user} called {names}.").format(
            method=method, allowed=allowed, user=user, names=names
        )
        expect(sorted(ran), may_run, _("{when} These ran.").format(when=when))
        expect(
            [message.status for message in messages if message.type == "tool"],
            ["success" if name in may_run else "error" for name in names],
            _("{when} This is the status of each result.").format(when=when),
        )
