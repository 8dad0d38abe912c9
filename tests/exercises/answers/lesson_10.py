WRONG = {
    "safe_slice": [
        (', start_on="human"', "", "no result loses its call"),
        ("token_counter=len", "token_counter=count_tokens", "Got:      []"),
    ],
    "pinned_opening": [
        ("cut = starts[1]", "cut = 2", "whole first turn"),
        ("recent_turns(messages[cut:]", "recent_turns(messages", "budget of 1000"),
    ],
    "scrubbed_thread": [
        (
            "agent.checkpointer.delete_thread(thread_id)",
            "harmless.insert(0, RemoveMessage(id=REMOVE_ALL_MESSAGES))",
            "The secret is still in",
        ),
        ('agent.update_state(config, {"messages": harmless})', "", "should stay"),
    ],
}
