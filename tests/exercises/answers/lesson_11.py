WRONG = {
    "summarizing_agent": [
        ('trigger=("messages", 8), ', "", "[2, 4, 6, 8, 10, 12]"),
        (", checkpointer=InMemorySaver()", "", "Is there a checkpointer?"),
    ],
    "running_summary": [
        ("[*old, Human", "[Human", "not sent the old turn"),
        ('state.get("summary")', "None", "The earlier one was lost"),
        ('-len(recent_turns(state["messages"], 0))', "-2", "has no result"),
        ("for message in old]", "for message in []]", "current turn should stay"),
    ],
    "handover_note": [
        (
            'model.invoke([*state["messages"], HumanMessage(request)]).text',
            '" ".join([earlier or "", *(m.text for m in state["messages"])])',
            "never called",
        ),
        ('{"summary": summary}', '{"summary": str(state)}', "The model wrote"),
        ('state.get("summary")', "None", "knew of Porto"),
        ('*state["messages"], ', "", "knew of Tariq"),
        ('{"summary": summary}', "state", "no messages"),
    ],
}

RIGHT = {
    "summarizing_agent": [
        """
        def build_brief_agent(model):
            brief = SummarizationMiddleware(model, trigger={"messages": 8}, keep=("messages", 2))
            return create_agent(
                model, system_prompt=ROLE, middleware=[brief], checkpointer=InMemorySaver()
            )
        """,
    ],
    "running_summary": [
        """
        def fold(model, state):
            messages = state["messages"]
            cut = max(i for i, message in enumerate(messages) if message.type == "human")
            request = f"Shorten the above. The summary so far is '{state.get('summary', '')}'."
            return {
                "summary": model.invoke([*messages[:cut], HumanMessage(request)]).content,
                "messages": [RemoveMessage(id=message.id) for message in messages[:cut]],
            }
        """,
        """
        def fold(model, state):
            old = state["messages"][: -len(recent_turns(state["messages"], 0))]
            earlier = [AIMessage(state["summary"])] if state.get("summary") else []
            return {
                "summary": model.invoke([*earlier, *old, HumanMessage("Summarize.")]).text,
                "messages": [RemoveMessage(id=message.id) for message in old],
            }
        """,
    ],
    "handover_note": [
        """
        def hand_over(model, graph, old_id, new_id):
            state = graph.get_state({"configurable": {"thread_id": old_id}}).values
            note = model.invoke([*context_of(state), HumanMessage("Sum it all up.")]).text
            graph.update_state({"configurable": {"thread_id": new_id}}, {"summary": note})
        """,
    ],
}
