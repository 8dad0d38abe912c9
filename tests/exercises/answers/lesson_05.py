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
