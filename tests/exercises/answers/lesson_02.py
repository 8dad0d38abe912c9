WRONG = {
    "sold_out": [
        ("LookupError", "Exception", "should end the run"),
        ("str(error)", '"Something went wrong."', "the model should see"),
    ],
    "seat_choice": [
        ('"seat": seat, ', "", "Only a Command's update"),
        ("runtime.tool_call_id", '"1"', "carries the call's id"),
    ],
    "own_points": [
        (
            "runtime: ToolRuntime[Login]) -> str:\n"
            '        """Get the traveller\'s loyalty points."""\n'
            '        return f"{points.get(runtime.context.traveller',
            'name: str) -> str:\n        """Get loyalty points."""\n'
            '        return f"{points.get(name',
            "gave away Tao's points",
        ),
        ("points.get(runtime.context.traveller, 0)", "points", "gave away Tao's points"),
        ("context_schema=Login", "system_prompt=str(points)", "gave away Tao's points"),
        ("tools=[get_points]", "tools=[]", "given to the agent?"),
    ],
}
RIGHT = {
    "sold_out": [
        """
        def explain_sold_out(error, request):
            match error:
                case LookupError():
                    return f"Sorry. {error}"
        """
    ],
    "seat_choice": [
        """
        @tool("pick", description="Save the seat.")
        async def choose_seat(seat: str, runtime: ToolRuntime) -> Command:
            done = ToolMessage(content="Saved.", tool_call_id=runtime.tool_call_id)
            return Command(update=dict(messages=[done], seat=seat))
        """
    ],
    "own_points": [
        """
        def build_points_agent(model, points):
            @tool(description="Show the member's reward balance.")
            async def balance(runtime: ToolRuntime[Login]) -> str:
                return f"{points[runtime.context.traveller]:,}"

            return create_agent(model, [balance], context_schema=Login)
        """,
        """
        def build_points_agent(model, points):
            @tool(description="Loyalty points.", return_direct=True)
            def balance(name: str, runtime: ToolRuntime[Login]) -> int:
                return points[runtime.context.traveller]

            return create_agent(model, [balance], context_schema=Login, middleware=[audit])
        """,
    ],
}
