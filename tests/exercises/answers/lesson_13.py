WRONG = {
    "one_record": [
        ('about.get("json_doc_id", str(uuid4()))', 'about["id"]', "under its old key"),
        ("str(uuid4())", '"new"', "a key of its own"),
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
