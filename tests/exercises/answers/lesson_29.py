WRONG = {
    "parallel_search": [
        ("Annotated[list[list[int]], operator.add]", "list", "InvalidUpdateError"),
        ("[:10]", "", "what was scored"),
        ('fuse(*state["rankings"])', 'sum(state["rankings"], [])', "what was scored"),
        ("reverse=True", "reverse=False", "scored higher"),
        (
            "node_for(search))",
            'lambda state: {"rankings": [search(state["question"])]})',
            "which searches ran",
        ),
    ],
    "steady_question": [
        ('is_answered(state["question"]', "is_answered(query", "graded against"),
        ("find(query)", 'find(state["question"])', "noted the searches"),
        (">= 2", "> 2", "Stop after two rewrites"),
        (', state["rewrites"])]', ", [])]", "noted the searches"),
    ],
    "fresh_passages": [
        ("rank(query) if", "rank(query)[:2] if", "Mei searched again"),
        ('["messages"] if', '["messages"][-4:] if', "a third time"),
        (' or "There are no more passages for this query."', "", "say that in words"),
    ],
}

RIGHT = {
    "parallel_search": [
        """
        from langchain_core.runnables import RunnableLambda

        def build_search(searches, score):
            keys = {"question": str, "best": list} | dict.fromkeys(searches, list)
            builder = StateGraph(TypedDict("Keys", keys))

            def finish(state):
                top = fuse(*(state[name] for name in searches))[:10]
                pairs = sorted(zip(score(state["question"], top), top))
                return {"best": [position for _, position in reversed(pairs[-4:])]}

            builder.add_node(finish)
            for name in searches:
                node = RunnableLambda(lambda s, n=name: {n: searches[n](s["question"])})
                builder.add_node(f"by_{name}", node).add_edge(START, f"by_{name}")
                builder.add_edge(f"by_{name}", "finish")
            return builder.compile()
        """
    ],
    "steady_question": [
        """
        from langgraph.types import Command

        def build_hunter(find, is_answered, reword):
            def hunt(state):
                question, tried = state["question"], state["rewrites"]
                passages = find(tried[-1] if tried else question)
                answered = is_answered(question, passages)
                if answered or len(tried) == 2:
                    return Command(update={"passages": passages, "answered": answered})
                return Command(update={"rewrites": [reword(question, tried)]}, goto="hunt")

            return StateGraph(Hunt).add_node(hunt).add_edge(START, "hunt").compile()
        """
    ],
    "fresh_passages": [
        """
        def make_search_tool(rank):
            @tool(response_format="content_and_artifact")
            def look_up(query: str, runtime: ToolRuntime):
                "Search the handbook."
                results = [m for m in runtime.state["messages"] if m.type == "tool"]
                seen = {passage for m in results for passage in m.artifact}
                fresh = [passage for passage in rank(query) if passage not in seen][:2]
                return " ".join(fresh) if fresh else "Nothing new.", fresh

            return look_up
        """
    ],
}
