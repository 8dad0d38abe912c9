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
