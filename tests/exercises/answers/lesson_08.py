WRONG = {
    "clean_logs": [
        ('result["text"]', "result", "redacted text"),
        (
            'logs.append({**log, "question": result["text"]})',
            'log["question"] = result["text"]; logs.append(log)',
            "original logs were changed",
        ),
    ],
    "single_stops": [
        ('[len(state["stops"]) :]', "", "only what it adds"),
        ('{"stops": state["stops"]}', '{"stops": []}', "must see the old stops"),
        (
            'StateGraph(Day).add_node(plan_evening).add_edge(START, "plan_evening")',
            'StateGraph(TypedDict("Plain", {"stops": list})).add_node("evening", evening)'
            '.add_edge(START, "evening")',
            "lost its reducer",
        ),
    ],
    "scorecard": [
        ("output_schema=", "context_schema=", "InvalidUpdateError"),
        ("len(ratings)", 'len(state["logs"])', "only the ratings that were given"),
        ('add_edge(START, "users")', 'add_edge("ratings", "users")', "in the same step"),
    ],
}
