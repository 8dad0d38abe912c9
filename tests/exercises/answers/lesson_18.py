WRONG = {
    "what_if": [
        ("update_state(past.config", "update_state(thread", "Got:      600"),
        ("invoke(None, fork)", 'invoke({"nights": nights}, thread)', "starts a new run"),
    ],
    "one_branch": [
        ("branch[::-1]", "branch", "Got:      [2, 2, 2, None]"),
        ("branch[::-1]", "list(graph.get_state_history(thread))[::-1]", "I forked"),
    ],
    "edit_and_resend": [
        (', id=past.values["messages"][-1].id', "", "'May', 'June'"),
        ("graph.invoke(None, fork)", "", "'Noted: Kyoto', 'June']"),
    ],
}
