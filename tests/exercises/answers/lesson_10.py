WRONG = {
    "safe_slice": [
        (
            "return trim_messages(messages, max_tokens=count,",
            "return trim_messages(messages[-count:], max_tokens=99,",
            "-0 is 0",
        ),
        (', start_on="human"', "", "no result loses its call"),
        ("token_counter=len", "token_counter=count_tokens", "Got:      []"),
    ],
    "pinned_opening": [
        ("cut = starts[1]", "cut = 2", "whole first turn"),
        ("recent_turns(messages[cut:]", "recent_turns(messages", "budget of 1000"),
    ],
    "scrubbed_thread": [
        (
            "secret not in message.text",
            'message.type == "ai" or secret not in message.text',
            "the agent's as well",
        ),
        (
            "agent.checkpointer.delete_thread(thread_id)",
            "harmless.insert(0, RemoveMessage(id=REMOVE_ALL_MESSAGES))",
            "Only deleting the thread",
        ),
        ('agent.update_state(config, {"messages": harmless})', "", "should stay"),
    ],
}

RIGHT = {
    "safe_slice": [
        """
        def last_few(messages, count):
            for start in range(max(len(messages) - count, 0), len(messages)):
                if messages[start].type == "human":
                    return messages[start:]
            return []
        """,
    ],
    "pinned_opening": [
        """
        def opening_and_recent(messages, budget):
            opening, rest = messages[:1], messages[1:]
            while rest and rest[0].type != "human":
                opening.append(rest.pop(0))
            return opening + (recent_turns(rest, budget) if rest else [])
        """,
    ],
    "scrubbed_thread": [
        """
        def scrub(agent, thread_id, secret):
            config = {"configurable": {"thread_id": thread_id}}
            before = agent.get_state(config).values["messages"]
            agent.checkpointer.delete_thread(thread_id)
            kept = [(m.type, m.content) for m in before if secret not in m.content]
            agent.update_state(config, {"messages": kept}, as_node="model")
        """,
    ],
}
