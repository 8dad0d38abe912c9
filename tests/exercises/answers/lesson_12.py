WRONG = {
    "every_night": [
        ('("travellers", user_id, "trips")', '("travellers",)', "other travellers"),
        (
            "while page := store.search(namespace, limit=100, offset=len(trips))",
            "if page := store.search(namespace, limit=1000)",
            "return all of them",
        ),
    ],
    "relevant_memories": [
        (">= threshold", "> threshold", "equal to the threshold"),
        (" if item.score >= threshold", "", "threshold of 0.65"),
        (", limit=3", "", "up to three"),
    ],
    "seat_tools": [
        ("runtime.context.user_id", '"me"', "their own latest choice"),
        (' if item else "No choice has been saved."', "", "AttributeError"),
    ],
}

RIGHT = {
    "every_night": [
        """
        def total_nights(store, user_id, skip=0):
            page = store.search(("travellers", user_id, "trips"), limit=50, offset=skip)
            if not page:
                return 0
            later = total_nights(store, user_id, skip + 50)
            return sum(item.value["nights"] for item in page) + later
        """,
    ],
    "relevant_memories": [
        """
        def relevant(store, user_id, question, threshold):
            texts = []
            for item in store.search(memories_of(Traveller(user_id)), query=question):
                if item.score < threshold:
                    break
                texts.append(item.value["text"])
            return texts[:3]
        """,
    ],
    "seat_tools": [
        """
        def make_seat_tools():
            @tool("get_seat", description="Look up the seat.")
            def read(runtime: ToolRuntime) -> str:
                found = runtime.store.search(("seats", runtime.context.user_id))
                return f"You chose {found[0].value['text']}." if found else "You have not chosen."

            @tool("set_seat", description="Choose a seat.")
            def write(seat: str, runtime: ToolRuntime) -> str:
                runtime.store.put(("seats", runtime.context.user_id), "latest", {"text": seat})
                return "OK"

            return [read, write]
        """,
    ],
}
