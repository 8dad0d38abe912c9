WRONG = {
    "every_pair": [
        ('state["months"]', 'state["months"][:1]', "Every city goes with every month"),
        ('Send("find_fare", ', "(", "Return a list of Send objects"),
    ],
    "group_bill": [
        (' or "add_up"', "", "add_up never ran"),
        (', "guests": state["guests"]', "", "KeyError: 'guests'"),
    ],
    "best_hotel": [
        (' / len(task["scores"])', "", "The highest average wins"),
        (' or "pick_best"', "", "Did your last node run?"),
        (' if task["scores"]', "", "ZeroDivisionError"),
    ],
}
