WRONG = {
    "small_refunds": [
        ("<= 200", "< 200", "should go straight to pay"),
        ("<= 200", "<= 2000", "should wait for the manager"),
        ("verdict.approved", "verdict", "always counts as true"),
    ],
    "one_ticket": [
        ('answer != "yes"', "not answer", "I answered 'no'"),
        ("    answer = interrupt", "    charge(yuan)\n    answer = interrupt", "charged before"),
        ("except ConnectionError", "except KeyError", "the bank is not answering"),
    ],
    "careful_canceller": [
        (", checkpointer=InMemorySaver()", "", "no checkpointer"),
        ('{"allowed_decisions": ["approve", "reject"]}', "True", "Which decisions"),
        ('{"cancel_booking"', '{"find_booking": True, "cancel_booking"', "should not pause"),
        ("middleware=[approval]", "middleware=[]", "did not pause first"),
    ],
}
