WRONG = {
    "async_agent": [
        ("await agent.ainvoke", "await agent.invoke", "does not support sync invocation"),
        ("await MCPAdapter(server).list_tools()", "[]", "the server's 'fog'"),
    ],
    "exchange_server": [
        ("amount * rates", "amount / rates", "Expected: 112.5"),
        ("if currency not in rates:", "if False:", "list the currencies"),
        ("    @server.tool\n", "", "Expected: ['to_yuan']"),
    ],
    "surviving_tools": [
        ("[tool for tool", "[tool.name for tool", "one flat list"),
        ("continue", "break", "second of three servers was down"),
        (" if tool.name in allowed", "", "upload_passport was not allowed"),
    ],
}
