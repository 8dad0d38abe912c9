WRONG = {
    "give_up": [
        ('<= plan["budget"]:', '<= plan["budget"] and plan["nights"] > 1:', "Expected: 'fits'"),
    ],
    "overbooking": [('START, "hold_room"', 'START, "confirm"', "I started with rooms_left=3")],
    "guarded_agent": [
        ('builder.add_edge("tools", "model")', "", "go back to the model"),
        ("builder.compile()", "builder", "finish with .compile()"),
        ('if "stranded" in state["messages"][-1].text', "if False", "the model was called"),
    ],
}
