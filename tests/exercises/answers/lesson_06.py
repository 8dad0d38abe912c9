WRONG = {
    "two_steps": [
        ('["check_passport", "check_visa"], "verdict"', 'START, "verdict"', "should follow them"),
    ],
    "one_parcel": [
        (
            'add_edge("map", "post").add_edge("wallet", "post")',
            'add_edge(["map", "wallet"], "post")',
            "a branch that never ran",
        ),
        (", defer=True", "", "post should run once"),
    ],
    "sturdy_search": [
        ('set(state["found"])', 'state["found"]', "once each"),
        ("except ConnectionError", "except KeyError", "ConnectionError: this source is down"),
        ("asking(name, source))", "lambda state: asking(name, source)(state))", "the same source"),
        ('{"failed": [name]}', "{}", "names the sources that raised"),
        (
            ".add_edge(START, name)",
            ".add_edge([START, *sources][list(sources).index(name)], name)",
            "took turns",
        ),
    ],
}
