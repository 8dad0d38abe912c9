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
