WRONG = {
    "newest_episodes": [
        ("items.sort(key=lambda item: item.updated_at, reverse=True)", "items.reverse()", "keep 3"),
        ("everything_under(store, namespace)", "store.search(namespace)", "every item"),
    ],
    "full_erasure": [
        ("everything_under(store, ", "store.search(", "had 30 items"),
        ("saver.delete_thread(item.key)", "pass", "'threads': 1"),
        ('("travellers", user_id))', '("travellers",))', "what omar has left"),
    ],
    "place_memory": [
        ("[add_wish]", "[]", "the store is empty"),
        ("[with_wishes]", "[]", "Got:      []"),
        ('request.runtime.context.shelf("wishes")', '("travellers",)', "only theirs"),
    ],
}
