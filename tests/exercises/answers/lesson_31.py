WRONG = {
    "node_bill": [
        ("bill.get(node, 0) + ", "", "Rounds of the loop: 3"),
        ('"total_tokens"', '"input_tokens"', "'write': 100"),
        ('span.metadata["langgraph_node"]', "span.name", "GenericFakeChatModel"),
    ],
    "missing_spans": [
        ("model.batch(prompts)", "ThreadPoolExecutor().map(model.invoke, prompts)", "counted"),
        ("model.batch(prompts)", "model.batch(prompts[:1])", "I sent ['A refund"),
    ],
    "error_origin": [
        ("same[-1]", "same[0]", "'LangGraph'"),
        ('(span.error or "").startswith(repr(error))', "span.error", "book itself raised"),
        ("except Exception", "except TimeoutError", "Catch the error"),
        ("return None", "return failures(collector.traced_runs[0])[-1]", "ended well"),
    ],
}

RIGHT = {
    "node_bill": [
        """
        from collections import Counter

        def tokens_by_node(graph, request):
            bill = Counter()
            for node in trace_of(graph, request).child_runs:
                for call in spans_of(node, "llm"):
                    usage = reply_of(call)["usage_metadata"]
                    bill[node.name] += usage["input_tokens"] + usage["output_tokens"]
            return bill
        """
    ],
    "missing_spans": [
        """
        def build_sorter(model):
            def sort(state, config):
                def ask(text):
                    return model.invoke([SystemMessage(DEFINED), HumanMessage(text)], config).text

                with ThreadPoolExecutor() as pool:
                    return {"desks": list(pool.map(ask, state["texts"]))}

            return StateGraph(Inbox).add_node(sort).add_edge(START, "sort").compile()
        """
    ],
    "error_origin": [
        """
        def where_it_broke(graph, request):
            collector = RunCollectorCallbackHandler()
            with suppress(Exception):
                graph.invoke(request, {"callbacks": [collector]})
            [span] = collector.traced_runs
            if not span.error:
                return None
            error = span.error.partition("Traceback")[0]
            while below := [c for c in span.child_runs if c.error and c.error.startswith(error)]:
                span = below[-1]
            return span.name
        """
    ],
}
