WRONG = {
    "final_answer": [
        ("[-1].text", "[1].text", "not the agent's answer"),
        ("[-1].text", "[3].text", "the same length"),
        ("[-1].text", "[-1]", "Return the text"),
    ],
    "read_complaint": [
        ("minutes: int", "minutes: str", "Expected: ('LT-1042', 90)"),
        (".with_structured_output(Complaint)", "", "Got: AIMessage"),
    ],
    "fare_agent": [
        ("tools=[get_fare]", "tools=[]", "no tool was called"),
        ("return create_agent", "create_agent", "Got: NoneType"),
        ('f"There is no fare for {city}."', "0", "say so in words"),
        ("if city not in fares:", "if False:", "KeyError: 'Atlantis'\nThe line: return f"),
    ],
}
