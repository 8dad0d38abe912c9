WRONG = {
    "summarizing_agent": [
        ('trigger=("messages", 8), ', "", "[2, 4, 6, 8, 10, 12]"),
        (", checkpointer=InMemorySaver()", "", "Is there a checkpointer?"),
    ],
    "running_summary": [
        ('state.get("summary")', "None", "The earlier one was lost"),
        ('-len(recent_turns(state["messages"], 0))', "-2", "has no result"),
        ("for message in old]", "for message in []]", "current turn should stay"),
    ],
    "handover_note": [
        ('state.get("summary")', "None", "knew of Porto"),
        ('*state["messages"], ', "", "knew of Tariq"),
        ('{"summary": summary}', "state", "no messages"),
    ],
}
