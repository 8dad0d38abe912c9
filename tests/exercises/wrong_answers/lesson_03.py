WRONG = {
    "give_up": [
        ('<= plan["budget"]:', '<= plan["budget"] and plan["nights"] > 1:', "Expected: 'fits'"),
    ],
    "overbooking": [('START, "hold_room"', 'START, "confirm"', "I started with 3 rooms left")],
    "guarded_agent": [
        ('builder.add_edge("tools", "model")', "", "go back to the model"),
        ('if "stranded" in state["messages"][-1].text', "if False", "the model was called"),
    ],
}
