WRONG = {
    "read_stream": [
        ("return None", 'return ""', "stopped after two tokens"),
        ('["reply"]', '["reply"] or None', "ended in a pause"),
        ('event == "done"', 'event != "token"', "KeyError: 'reply'"),
    ],
    "private_threads": [
        ("json.dumps([user_id, name])", 'f"{user_id}<>{name}"', "'ling<>trip'"),
        ("json.dumps([user_id, name])", "secrets.token_hex()", "asked twice"),
        ("json.dumps([user_id, name])", "str(hash((user_id, name)))", "a restart"),
        ("[user_id, name]", "[user_id]", "get the same thread"),
    ],
    "one_at_a_time": [
        ("locks.setdefault(thread_id, asyncio.Lock())", "asyncio.Lock()", "These were kept"),
        ("setdefault(thread_id,", 'setdefault("all",', "on a different thread"),
    ],
}

RIGHT = {
    "read_stream": [
        """
        def final_reply(lines):
            for name, data in zip(lines, lines[1:]):
                if name == "event: done":
                    return json.loads(data[len("data:") :])["reply"]
        """
    ],
    "private_threads": [
        """
        def thread_id_for(user_id, name):
            return f"{len(user_id)}:{user_id}{name}"
        """
    ],
    "one_at_a_time": [
        """
        def queued(graph):
            latest = {}

            async def after(earlier, thread_id, text):
                if earlier:
                    await asyncio.wait([earlier])
                config = {"configurable": {"thread_id": thread_id}}
                await graph.ainvoke({"messages": [text]}, config)

            async def take_turn(thread_id, text):
                turn = asyncio.create_task(after(latest.get(thread_id), thread_id, text))
                latest[thread_id] = turn
                await turn

            return take_turn
        """
    ],
}
