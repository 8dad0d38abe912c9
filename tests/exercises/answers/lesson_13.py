WRONG = {
    "one_record": [
        ('about.get("json_doc_id")', 'about["id"]', "under its old key"),
        ("str(uuid4())", '"new"', "a key of its own"),
        ('not store.search(namespace, filter={"text": memory.text})', "True", "in the store once"),
        ("key not in locked", "True", "I live in Oslo."),
        ("key not in locked", "not locked", "still save the rest"),
    ],
    "merged_profile": [
        ("elif value is not None", "elif value", "{'pets': 0}"),
        ("merged = dict(old)", "merged = old", "an argument was changed"),
        ("old[field] + value", "value", "jazz"),
    ],
    "budget_profile": [
        (', "existing": {"HotelProfile": old}', "", "only the fields that it mentions"),
        ('"hotel", profile', '"profile", profile', "There is nothing under"),
    ],
}

RIGHT = {
    "one_record": [
        """
        def save_results(store, namespace, result, locked):
            texts = {item.value["text"] for item in store.search(namespace, limit=100)}
            for memory, about in zip(result["responses"], result["response_metadata"]):
                key = about.get("json_doc_id")
                if key in locked or (key is None and memory.text in texts):
                    continue
                texts.add(memory.text)
                store.put(namespace, key or uuid4().hex, {"text": memory.text})
        """,
        # As in a notebook from before the exercise had `locked`.
        """
        def save_results(store, namespace, result):
            for position, about in enumerate(result["response_metadata"]):
                key = about["json_doc_id"] if "json_doc_id" in about else uuid4().hex
                store.put(namespace, key, {"text": result["responses"][position].text})
        """,
    ],
    "merged_profile": [
        """
        def merge(old, new):
            def merged(before, after):
                if isinstance(after, list):
                    return before + [item for item in after if item not in before]
                return before if after is None else after

            return {field: merged(old[field], new[field]) for field in old}
        """,
    ],
    "budget_profile": [
        """
        class Hotel(BaseModel):
            home: str | None = Field(None, description="The city where they live")
            budget: int | None = None

        def update_hotel_profile(model, store, user_id, text):
            item = store.get(("travellers", user_id), "hotel")
            old = item.value if item else Hotel().model_dump()
            new = model.with_structured_output(Hotel).invoke(text).model_dump(exclude_none=True)
            store.put(("travellers", user_id), "hotel", old | new)
        """,
        """
        def update_hotel_profile(model, store, user_id, text):
            item = store.get(("travellers", user_id), "hotel")
            existing = {"Hotel": item.value if item else Hotel().model_dump()}
            extractor = create_extractor(model, tools=[Hotel], tool_choice="Hotel")
            patched = extract(extractor, {"messages": [HumanMessage(text)], "existing": existing})
            store.put(("travellers", user_id), "hotel", patched["Hotel"].model_dump())
        """,
    ],
}
