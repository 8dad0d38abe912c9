WRONG = {
    "give_up": [
        ('<= plan["budget"]:', '<= plan["budget"] and plan["nights"] > 1:', "Expected: 'fits'"),
        ("<=", "<", "Expected: 'fits'"),
    ],
    "overbooking": [('START, "hold_room"', 'START, "confirm"', "I started with rooms_left=3")],
    "guarded_agent": [
        ('builder.add_edge("tools", "model")', "", "go back to the model"),
        ("builder.compile()", "builder", "finish with .compile()"),
        ('if "stranded" in state["messages"][-1].text', "if False", "the model was called"),
        ("[-1].text", "[0].text", "the latest message only"),
        ('state["messages"][-1].text', 'str(state["messages"])', "the latest message only"),
    ],
}
RIGHT = {
    "give_up": [
        """
        def affordability_or_give_up(plan):
            answer = affordability(plan)
            return "give up" if answer != "fits" and plan["nights"] <= 1 else answer
        """
    ],
    "overbooking": [
        """
        def build_reservations():
            builder = StateGraph(Stay)
            for node in (hold_room, confirm, waitlist):
                builder.add_node(node)
            builder.add_edge("confirm", END).add_edge("waitlist", END)
            return builder.set_entry_point("hold_room").compile()
        """
    ],
    "guarded_agent": [
        """
        def build_concierge(model, tools):
            def guard(state) -> Command[Literal["think", END]]:
                if "stranded" not in state["messages"][-1].text.lower():
                    return Command(goto="think")
                return Command(update={"messages": AIMessage("We are calling you now.")}, goto=END)

            def think(state):
                return {"messages": model.bind_tools(tools).invoke(state["messages"])}

            builder = StateGraph(MessagesState).add_node(guard).add_node(think)
            builder.add_node(ToolNode(tools)).add_edge(START, "guard").add_edge("tools", "think")
            return builder.add_conditional_edges("think", tools_condition).compile()
        """
    ],
}
