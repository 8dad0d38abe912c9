WRONG = {
    "newest_episodes": [
        ("items.sort(key=lambda item: item.updated_at, reverse=True)", "items.reverse()", "keep 3"),
        ("everything_under(store, namespace)", "store.search(namespace)", "every item"),
        ("everything_under(store, namespace)", "store.search(namespace, limit=100)", "fixed limit"),
        ("everything_under(store, namespace)", "store.search(namespace, limit=1000)", "1203 items"),
    ],
    "full_erasure": [
        (
            'everything_under(store, ("travellers", user_id))',
            'store.search(("travellers", user_id), limit=1000)',
            "had 1200 items",
        ),
        ("everything_under(store, ", "store.search(", "had 30 items"),
        ("saver.delete_thread(item.key)", "pass", "'threads': 1"),
        ('("travellers", user_id))', '("travellers",))', "what omar has left"),
    ],
    "place_memory": [
        ("everything_under(store, ", "store.search(", "search returns ten items"),
        ("[add_wish]", "[]", "the store is empty"),
        ("[with_wishes]", "[]", "Got:      []"),
        ('request.runtime.context.shelf("wishes")', '("travellers",)', "only theirs"),
    ],
}

RIGHT = {
    "newest_episodes": [
        """
        def keep_newest(store, namespace, count):
            while len(items := everything_under(store, namespace)) > count:
                store.delete(namespace, min(items, key=lambda item: item.updated_at).key)
        """,
    ],
    "full_erasure": [
        """
        def erase(store, saver, user_id):
            while page := store.search(("travellers", user_id), limit=200):
                for item in page:
                    if item.namespace[-1] == "threads":
                        saver.delete_thread(item.key)
                    store.delete(item.namespace, item.key)
        """,
    ],
    "place_memory": [
        """
        def build_wish_agent(model, store):
            def cities(user_id):
                item = store.get(("wishes",), user_id)
                return item.value["cities"] if item else []

            @tool(description="Put a city on the wish list.")
            def wish(city: str, runtime: ToolRuntime) -> str:
                user_id = runtime.context.user_id
                store.put(("wishes",), user_id, {"cities": [*cities(user_id), city]})
                return "OK"

            @dynamic_prompt
            def prompt(request):
                return f"Wishes: {cities(request.runtime.context.user_id)}"

            return create_agent(model, [wish], middleware=[prompt], context_schema=Traveller)
        """,
    ],
}
