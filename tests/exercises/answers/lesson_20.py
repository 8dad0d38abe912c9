WRONG = {
    "specialist_tool": [
        ("@tool(name, ", "@tool(", "name, description and arguments"),
        ("[-1].text", "", "final answer, and nothing else"),
    ],
    "lost_bookings": [
        (", limit=1000", "", "Got:      10"),
        ("/{table['day']}", "", "Got:      2"),
        ("{table['day']}", "{__import__('uuid').uuid4()}", "reservations again"),
        ('("tables", user_id), limit', '("tables",), limit', "Omar made one"),
    ],
    "guarded_refund": [
        (' and runtime.context.role == "admin"', "", "whose role is 'traveller'"),
        ('answer == "approve"', "answer", "The answer was 'exit'"),
        ('answer == "approve"', 'answer != "exit"', "answered 'no', and it paid"),
        ("answer = interrupt", "answer = str", "without pausing"),
    ],
}
