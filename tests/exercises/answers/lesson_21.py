WRONG = {
    "unique_pages": [
        ('by_url.setdefault(page["url"], page)', 'by_url[page["url"]] = page', "the first page"),
        (
            "for page in old + update:",
            "old += update\n    for page in old:",
            "changed its arguments",
        ),
    ],
    "endless_interview": [
        ("< 4", "<= 4", "4 turns, 0 of them"),
        ("len(cited) < 2 and ", "", "2 turns, 2 of them"),
    ],
    "fact_checker": [
        (
            'quote["text"] in pages.get(quote["url"], "")',
            'quote["url"] in pages',
            "not on the page that it names",
        ),
        (" is True if", " is not None if", "The editor answered False"),
        ("checkpointer=InMemorySaver()", "", "with a checkpointer"),
        (' or "decide"', "", "the value of published"),
    ],
}
