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
