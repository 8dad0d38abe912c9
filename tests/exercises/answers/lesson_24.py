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
        ("call = request.tool_call", "call, _ = request.tool_call, handler(request)", "tools ran"),
    ],
}
