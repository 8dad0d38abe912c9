WRONG = {
    "loose_trajectory": [
        ("return not waiting", "return set(hoped) <= set(calls)", "calls were ['book', 'find']"),
        ("return not waiting", "return hoped == calls", "calls were ['weather',"),
    ],
    "sharper_test": [
        ("guests=3", "guests=4", "half a room"),
        ("== 2640", "> 0", "one night"),
        ("== 2640", "== 1980", "fails on the real"),
    ],
    "permission_middleware": [
        ("set())", "{call['name']})", "which is not listed"),
        (', status="error"', "", "I read the status"),
        (
            "call = request.tool_call",
            "call, _ = request.tool_call, await handler(request)",
            "tools ran",
        ),
    ],
    "repeated_runs": [
        (
            "sum(passes(question, fact) for _ in range(runs)) / runs",
            "passes(question, fact)",
            "Ask again",
        ),
        ("fact.lower() in reply.lower()", "fact in reply", "Ignore case"),
        ("fact.lower() in", "fact in", "Ignore case in the fact"),
        ("reply is None and fact is None", "reply is None", "that has an answer is a failure"),
        ("reply is None and fact is None", "fact is None", "only a hand-over passes"),
        ("return False", "reply = None", "is not a hand-over"),
        ("except Exception", "except ConnectionError", "ValueError: bad reply"),
    ],
}

RIGHT = {
    "loose_trajectory": [
        """
        def in_order(hoped, calls):
            rest = iter(calls)
            return all(name in rest for name in hoped)
        """
    ],
    "sharper_test": [
        """
        def test_price(price_stay):
            for last_day, guests, total in [(2, 1, 330), (3, 2, 660), (2, 4, 660)]:
                stay = date(2027, 3, 1), date(2027, 3, last_day)
                assert price_stay("Wild Goose Inn", *stay, guests)["total"] == total
        """
    ],
    "permission_middleware": [
        """
        def enforce(permissions):
            class Guard(AgentMiddleware):
                def wrap_tool_call(self, request, handler):
                    role, call = request.runtime.context.role, request.tool_call
                    if role not in permissions or call["name"] not in permissions[role]:
                        return ToolMessage("No.", tool_call_id=call["id"], status="error")
                    return handler(request)

            return Guard()
        """
    ],
    "repeated_runs": [
        """
        from contextlib import suppress

        def pass_rates(ask, cases, runs):
            passes = dict.fromkeys(cases, 0)
            for _ in range(runs):
                for question, fact in cases.items():
                    with suppress(Exception):
                        reply = ask(question)
                        passes[question] += fact.upper() in reply.upper() if fact else reply is None
            return {question: count / runs for question, count in passes.items()}
        """
    ],
}
