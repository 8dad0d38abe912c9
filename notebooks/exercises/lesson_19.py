"""Exercises of lesson 19, Tools from other programs: MCP."""

import re
import socket
from collections.abc import Callable
from typing import Any

from fastmcp import Client, FastMCP
from fastmcp.client.transports import StreamableHttpTransport
from langchain.tools import BaseTool

from concierge.loopback import without_proxy
from course_utils import chat_model
from course_utils.exercise import NotYet, exercise, expect, require
from course_utils.language import N_, _


def _server_with(*names: str) -> FastMCP:
    server = FastMCP("Practice")
    for name in names:
        server.tool(lambda: "Done.", name=name)
    return server


def _text_of(result: Any) -> str:
    return " ".join(getattr(block, "text", "") for block in result.content)


@exercise(
    hints=[
        N_("The error says what kind of call an MCP tool does not support. Who calls the tool?"),
        N_(
            "An agent calls its tools in the way that it was called itself: await "
            "agent.ainvoke(...)."
        ),
    ],
    solution="""
    async def answer(model: BaseChatModel, server: FastMCP, question: str) -> str:
        agent = create_agent(model, await MCPAdapter(server).list_tools())
        result = await agent.ainvoke({"messages": [HumanMessage(question)]})
        return result["messages"][-1].text
    """,
)
async def async_agent(answer: Callable[..., Any]) -> None:
    forecasts = {"Kyoto": "fog", "Hangzhou": "hail"}
    server = FastMCP("Weather")

    @server.tool
    def get_weather(city: str) -> str:
        """Get today's weather forecast for a city."""
        return f"Today in {city}: {forecasts[city]}."

    for city, forecast in forecasts.items():
        question = f"What is the weather in {city}?"
        got = await answer(chat_model(), server, question)
        require(
            isinstance(got, str) and forecast in got,
            _(
                "I asked {question!r} and expected text with the server's {forecast!r}. Got: "
                "{got!r}"
            ).format(question=question, forecast=forecast, got=got),
        )


@exercise(
    hints=[
        N_('Start with server = FastMCP("Exchange"), and define the tool under @server.tool.'),
        N_("Give amount and currency type hints, and the function a docstring. Return the server."),
        N_('For the error, ", ".join(rates) lists the currencies.'),
    ],
    solution='''
    def build_exchange(rates: dict[str, float]) -> FastMCP:
        server = FastMCP("Exchange")

        @server.tool
        def to_yuan(amount: float, currency: str) -> float:
            """Convert an amount of a currency, such as EUR, to yuan."""
            if currency not in rates:
                raise ToolError(f"Choose a currency from: {', '.join(rates)}.")
            return amount * rates[currency]

        return server
    ''',
)
async def exchange_server(build: Callable[..., Any]) -> None:
    rates = {"GBP": 9.0, "JPY": 0.05}
    server = build(rates)
    require(
        isinstance(server, FastMCP),
        _("Return the server. Got: {kind}.").format(kind=type(server).__name__),
    )
    async with Client(server) as client:
        tools = await client.list_tools()
        expect(
            [tool.name for tool in tools],
            ["to_yuan"],
            _("I listed the server's tools."),
            _(
                "A function becomes a tool under @server.tool, and the tool takes the function's "
                "name."
            ),
        )
        require(tools[0].description, _("The tool needs a docstring: a model chooses by it."))
        for amount, currency in ((12.5, "GBP"), (3000, "JPY")):
            arguments = {"amount": amount, "currency": currency}
            when = _("I called to_yuan with {arguments}.").format(arguments=arguments)
            try:
                result = await client.call_tool("to_yuan", arguments, raise_on_error=False)
            except RuntimeError as error:
                raise NotYet(
                    _(
                        "{when} The result does not fit the tool's return type. Declare float, and "
                        "return only the number.\n{error}"
                    ).format(when=when, error=str(error).splitlines()[0])
                ) from None
            said = _text_of(result)  # not result.data, which needs a return type hint
            require(
                not result.is_error,
                _(
                    "{when} The call failed. The tool must take amount: float and currency: str, "
                    "and raise only for a currency that is not in rates.\n{said}"
                ).format(when=when, said=said),
            )
            require(
                re.fullmatch(r"\d+(\.\d+)?", said),
                _("{when} Return only the number, with no words or unit. Got: {said!r}").format(
                    when=when, said=said
                ),
            )
            advice = _("One {currency} costs {rates} yuan.").format(
                currency=currency, rates=rates[currency]
            )
            expect(round(float(said), 1), amount * rates[currency], when, advice)
        unknown = {"amount": 1, "currency": "XYZ"}
        result = await client.call_tool("to_yuan", unknown, raise_on_error=False)
    said = _text_of(result)
    require(
        result.is_error,
        _("For XYZ, raise a ToolError. The call succeeded with: {said}").format(said=said),
    )
    require(
        all(currency in said for currency in rates),
        _(
            "For XYZ, the error should list the currencies that would work. Test for an unknown "
            "currency yourself, and put the keys of rates in your ToolError. Got: {said}"
        ).format(said=said),
    )


@exercise(
    hints=[
        N_("Give each client an adapter of its own: in a group, one dead server stops them all."),
        N_("Listing the tools of a dead server raises RuntimeError. Catch it inside the loop."),
    ],
    solution="""
    async def gather_tools(clients: list[Client], allowed: set[str]) -> list[BaseTool]:
        tools = []
        for client in clients:
            try:
                tools += await MCPAdapter(client).list_tools()
            except RuntimeError:
                continue  # a real service would log this
        return [tool for tool in tools if tool.name in allowed]
    """,
)
async def surviving_tools(gather: Callable[..., Any]) -> None:
    with socket.create_server(("127.0.0.1", 0)) as closed_again:
        url = f"http://127.0.0.1:{closed_again.getsockname()[1]}/mcp"
    dead = Client(StreamableHttpTransport(url, httpx_client_factory=without_proxy), timeout=5)
    trains = Client(_server_with("find_trains", "upload_passport"))
    maps = Client(_server_with("find_route"))
    allowed = {"find_trains", "find_route", "get_weather"}
    for clients, when in (
        ([trains, maps], _("Both servers were up, and upload_passport was not allowed.")),
        ([trains, dead, maps], _("The second of three servers was down.")),
    ):
        tools = await gather(clients, allowed)
        require(
            isinstance(tools, list) and all(isinstance(tool, BaseTool) for tool in tools),
            _("Return one flat list of the tools that MCPAdapter makes, not names or lists."),
        )
        expect(sorted(tool.name for tool in tools), ["find_route", "find_trains"], when)
