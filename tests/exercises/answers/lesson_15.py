WRONG = {
    "small_refunds": [
        (
            "interrupt(question, response_schema=Verdict)",
            "Verdict.model_construct(**interrupt(question))",
            "with response_schema",
        ),
        ("<= 200", "< 200", "should go straight to pay"),
        ("<= 200", "<= 2000", "should wait for the manager"),
        ("verdict.approved", "verdict", "always counts as true"),
    ],
    "one_ticket": [
        ('answer != "yes"', 'answer == "no"', "Charge only on 'yes'"),
        ("except ConnectionError", "except Exception", "Catch only ConnectionError"),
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

RIGHT = {
    "small_refunds": [
        """
        def review_if_large(refund):
            return checked_review(refund) if refund["yuan"] > 200 else Command(goto="pay")
        """,
        """
        def review_if_large(refund):
            approved = refund["yuan"] <= 200 or interrupt(refund)["approved"] is True
            return Command(goto="pay" if approved else "decline")
        """,
    ],
    "one_ticket": [
        """
        def sell_ticket(yuan, charge):
            if interrupt("Buy it?", response_schema=Literal["yes", "no"]) == "no":
                return "cancelled"
            try:
                charge(yuan)
                return "issued"
            except ConnectionError:
                return "failed"
        """,
    ],
    "careful_canceller": [
        """
        def build_canceller(model, tools):
            either = {"allowed_decisions": ["reject", "approve"]}
            policy = {"find_booking": False, "cancel_booking": either}
            approval = HumanInTheLoopMiddleware(interrupt_on=policy, interrupt_mode="per_call")
            return create_agent(model, tools, middleware=[approval], checkpointer=InMemorySaver())
        """,
    ],
}
