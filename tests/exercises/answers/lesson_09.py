WRONG = {
    "separate_travellers": [
        ('"thread_id": traveller', '"thread_id": "traveller"', "Do they share a thread?"),
        (", checkpointer=InMemorySaver()", "", "same checkpointer"),
    ],
    "turn_counter": [
        ('sum(message.type == "human" for message in messages)', "len(messages) // 2", "tool-call"),
        ('state.get("messages", [])', 'state["messages"]', "KeyError"),
    ],
    "lasting_chat": [
        ("checkpointer=saver", "checkpointer=InMemorySaver()", "saved in the file"),
        ("from_conn_string(path)", 'from_conn_string(":memory:")', "no file"),
        ('"thread_id": thread_id', '"thread_id": "1"', "another thread's name"),
    ],
}

RIGHT = {
    "separate_travellers": [
        """
        def open_desk(model):
            saver = InMemorySaver()

            def answer(traveller, text):
                agent = create_agent(model, system_prompt=ROLE, checkpointer=saver)
                config = {"configurable": {"thread_id": f"desk-{traveller}"}}
                return agent.invoke({"messages": [text]}, config)["messages"][-1].content

            return answer
        """,
    ],
    "turn_counter": [
        """
        def count_turns(agent, thread_id):
            for latest in agent.get_state_history({"configurable": {"thread_id": thread_id}}):
                return len([m for m in latest.values["messages"] if isinstance(m, HumanMessage)])
            return 0
        """,
    ],
    "lasting_chat": [
        """
        import sqlite3
        from contextlib import closing

        def answer_from_file(model, path, thread_id, text):
            with closing(sqlite3.connect(path, check_same_thread=False)) as connection:
                agent = create_agent(model, checkpointer=SqliteSaver(connection))
                config = {"configurable": {"thread_id": thread_id}}
                return agent.invoke({"messages": [("user", text)]}, config)["messages"][-1].content
        """,
    ],
}
