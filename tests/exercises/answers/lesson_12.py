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
        (" if item.score >= threshold", "", "threshold of 0.65"),
        (", limit=3", "", "up to three"),
    ],
    "seat_tools": [
        ("runtime.context.user_id", '"me"', "their own latest choice"),
        (' if item else "No choice has been saved."', "", "AttributeError"),
    ],
}
