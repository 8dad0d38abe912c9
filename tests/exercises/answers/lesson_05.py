WRONG = {
    "route_taken": [('"updates"', '"values"', "List a node's name")],
    "traveller_text": [
        ('metadata["langgraph_node"] == "write_reply"', "True", "another node's note"),
        ('== "write_reply"', '!= "note_for_staff"', "door code"),
        ('"messages"', '"tokens"', "No text came out"),
    ],
    "progress_bar": [
        ("get_stream_writer()", "print", "Give the stream writer"),
        ("len(confirmed)", "len(confirmed) - 1", "'done': 0"),
    ],
    "screen_feed": [
        ("chunk.text and ", "", "that have text"),
        (' and metadata["langgraph_node"] == "write_reply"', "", "commission"),
        (
            'async for part in graph.astream(request, stream_mode=["custom", "messages"], '
            'version="v2"):',
            "for part in [p async for p in graph.astream(request, "
            'stream_mode=["custom", "messages"], version="v2")]:',
            "Yield each as it happens",
        ),
        ("async for part in graph.astream", "for part in graph.stream", "Use async for"),
        ("yield ", "return ", "not return them"),
    ],
}
RIGHT = {
    "route_taken": [
        """
        def nodes_run(graph, request):
            events = graph.stream(request, stream_mode="debug")
            return [event["payload"]["name"] for event in events if event["type"] == "task"]
        """
    ],
    "traveller_text": [
        """
        def reply_chunks(graph, request):
            pairs = graph.stream(request, stream_mode="messages")
            return [c.content for c, at in pairs if at["langgraph_node"] in {"write_reply"}]
        """
    ],
    "progress_bar": [
        """
        def confirm_bookings(state, runtime):
            for done, _ in enumerate(state["guests"], 1):
                runtime.stream_writer(dict(of=len(state["guests"]), done=done))
            return {"confirmed": [f"{guest}: confirmed" for guest in state["guests"]]}
        """
    ],
    "screen_feed": [
        """
        async def feed(graph, request):
            async for pair in graph.astream(request, stream_mode=["messages", "custom"]):
                match pair:
                    case "custom", data:
                        yield "progress", data
                    case "messages", (chunk, {"langgraph_node": "write_reply"}) if chunk.text:
                        yield "token", chunk.text
        """
    ],
}
