WRONG = {
    "every_pair": [
        ('state["months"]', 'state["months"][:1]', "Every city goes with every month"),
        ('Send("find_fare", ', "(", "Return a list of Send objects"),
    ],
    "group_bill": [
        (' or "add_up"', "", "add_up never ran"),
        ('["price_line", "add_up"]', '["price_line"]', "not in its path map"),
        (
            "add_sequence([price_line, add_up])",
            'add_node(price_line).add_node(add_up, defer=True).add_edge(START, "add_up")',
            "too early",
        ),
        (', "guests": state["guests"]', "", "KeyError: 'guests'"),
    ],
    "best_hotel": [
        (' / len(task["scores"])', "", "The highest average wins"),
        (" / len(", " // len(", "The highest average wins"),
        (' or "pick_best"', "", "Did your last node run?"),
        (' if task["scores"]', "", "ZeroDivisionError"),
    ],
}
RIGHT = {
    "every_pair": [
        """
        from itertools import product

        def send_fare_searches(state):
            pairs = product(state["months"], state["cities"])
            return [Send("find_fare", dict(month=month, city=city)) for month, city in pairs]
        """
    ],
    "group_bill": [
        """
        def build_biller():
            def send(state):
                prices = state["prices"] or [0]
                return [Send("price_line", {**state, "price": price}) for price in prices]

            builder = StateGraph(Bill).add_sequence([price_line, add_up])
            return builder.add_conditional_edges(START, send, ["price_line"]).compile()
        """
    ],
    "best_hotel": [
        """
        def build_ranker():
            class Ranks(TypedDict):
                reviews: dict
                means: Annotated[dict, operator.or_]
                best: str | None

            def rate(hotel):
                name, scores = hotel
                return {"means": {name: sum(scores) / len(scores)} if scores else {}}

            def pick(state):
                return {"best": max(state["means"], key=state["means"].get, default=None)}

            def send(state):
                return [Send("rate", hotel) for hotel in state["reviews"].items()] or ["pick"]

            builder = StateGraph(Ranks).add_sequence([rate, pick])
            return builder.add_conditional_edges(START, send, ["rate", "pick"]).compile()
        """
    ],
}
