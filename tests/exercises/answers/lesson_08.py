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
RIGHT = {
    "clean_logs": [
        """
        def redact_logs(state):
            texts = redactor.batch([{"text": log["question"]} for log in state["logs"]])
            pairs = zip(state["logs"], texts)
            return {"logs": [log | {"question": clean["text"]} for log, clean in pairs]}
        """
    ],
    "single_stops": [
        """
        from langgraph.types import Overwrite

        def build_day(evening):
            def dine(state):
                return {"stops": Overwrite(evening.invoke(state)["stops"])}

            return StateGraph(Day).add_node(dine).add_edge(START, "dine").compile()
        """
    ],
    "scorecard": [
        """
        from statistics import mean, mode

        def build_scorecard():
            Card = TypedDict("Card", {"logs": list, "average": float, "busiest": str})

            def wrapped(key, work):
                inner = StateGraph(Card).add_node("work", lambda s: {key: work(s["logs"])})
                graph = inner.add_edge(START, "work").compile()
                return lambda state: {key: graph.invoke(state)[key]}

            rate = wrapped("average", lambda logs: mean(x["rating"] for x in logs if x["rating"]))
            count = wrapped("busiest", lambda logs: mode(x["user"] for x in logs))
            builder = StateGraph(Card).add_node("rate", rate).add_node("count", count)
            return builder.add_edge(START, "rate").add_edge(START, "count").compile()
        """
    ],
}
