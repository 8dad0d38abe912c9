WRONG = {
    "async_agent": [
        ("await agent.ainvoke", "await agent.invoke", "does not support sync invocation"),
        ("await MCPAdapter(server).list_tools()", "[]", "the server's 'fog'"),
    ],
    "exchange_server": [
        ("amount * rates", "amount / rates", "Expected: 112.5"),
        ("if currency not in rates:", "if False:", "list the currencies"),
        ("    @server.tool\n", "", "under @server.tool"),
        ("amount: float", "amount: int", "must take amount: float"),
        ("amount", "price", "must take amount: float"),
        ("amount * rates[currency]", 'f"{amount * rates[currency]} yuan"', "only the number"),
        ("-> float", "-> int", "does not fit the tool's return type"),
        ("raise ToolError", "return 0 * len", "For XYZ, raise a ToolError"),
    ],
    "surviving_tools": [
        ("[tool for tool", "[tool.name for tool", "one flat list"),
        ("continue", "break", "second of three servers was down"),
        (" if tool.name in allowed", "", "upload_passport was not allowed"),
    ],
}
RIGHT = {
    "async_agent": [
        """
        async def answer(model, server, question):
            async with MCPAdapter(server) as adapter:
                agent = create_agent(model, await adapter.list_tools())
                async for state in agent.astream({"messages": question}, stream_mode="values"):
                    last = state["messages"][-1]
            return last.text
        """
    ],
    "exchange_server": [
        """
        def build_exchange(rates):
            async def convert(currency: str, amount: float):
                try:
                    return round(rates[currency] * amount, 2)
                except KeyError:
                    raise ToolError(f"I know {sorted(rates)}.") from None

            server = FastMCP("Bank")
            server.tool(convert, name="to_yuan", description="Change money.")
            return server
        """
    ],
    "surviving_tools": [
        """
        import asyncio

        async def gather_tools(clients, allowed):
            asked = [MCPAdapter(client).list_tools() for client in clients]
            answers = await asyncio.gather(*asked, return_exceptions=True)
            lists = [answer for answer in answers if isinstance(answer, list)]
            return [tool for tools in lists for tool in tools if tool.name in allowed]
        """
    ],
}
