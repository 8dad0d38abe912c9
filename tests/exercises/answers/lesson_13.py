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
