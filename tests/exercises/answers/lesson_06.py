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
        ("except ConnectionError", "except Exception", "Catch only ConnectionError"),
        ('{"failed": [name]}', "{}", "names the sources that raised"),
        (
            ".add_edge(START, name)",
            ".add_edge([START, *sources][list(sources).index(name)], name)",
            "took turns",
        ),
    ],
}
RIGHT = {
    "two_steps": [
        """
        def build_checks():
            builder = StateGraph(Papers).add_node(verdict)
            for check in (check_visa, check_passport):
                name = check.__name__
                builder.add_node(check).add_edge(START, name).add_edge(name, "verdict")
            return builder.compile()
        """
    ],
    "one_parcel": [
        """
        def build_packer():
            def pack_tickets(state):
                return {"contents": ["tickets", "wallet"]}

            builder = StateGraph(Pack).add_node(post).add_node("map", put_in("map"))
            builder.add_node("tickets", pack_tickets)
            builder.add_conditional_edges(START, lambda state: state["wants"], ["map", "tickets"])
            return builder.add_edge("map", "post").add_edge("tickets", "post").compile()
        """
    ],
    "sturdy_search": [
        """
        def build_search(sources):
            class Search(TypedDict):
                query: str
                titles: Annotated[list, lambda old, new: sorted({*old, *new})]
                failed: Annotated[list, operator.add]

            builder = StateGraph(Search)
            for name in sources:
                def ask(state, name=name):
                    try:
                        return {"titles": sources[name](state["query"])}
                    except OSError:
                        return {"failed": [name]}

                builder.add_node(name, ask).add_edge(START, name)
            return builder.compile()
        """
    ],
}
