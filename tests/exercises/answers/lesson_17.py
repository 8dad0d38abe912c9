WRONG = {
    "question_key": [
        (r"\w+", "[a-z0-9]+", "share the key ''"),
        (".casefold()", "", "are one question"),
    ],
    "keep_or_not": [
        ('if decision["keep"]:', "if decision:", "looked in the store"),
        ('AIMessage(decision["reply"])', 'decision["reply"]', "read the chat"),
    ],
    "second_look": [
        ('try_answer(state["question"], 4) or ', "", "Expected: [4]"),
        ("12)}", '12) or interrupt(state["question"])}', "[4, 12, 4, 12]"),
        ("checkpointer=InMemorySaver()", "", "with a checkpointer"),
    ],
}
