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
        (' or "decide"', "", "An empty list of Send starts no node"),
        (' if state["doubtful"] else True', "", "Nothing is doubtful, but the graph paused"),
        ('[quote["text"]]', "[quote]", "a list of the doubtful texts"),
    ],
}

RIGHT = {
    "unique_pages": [
        """
        def add_new_pages(old, update):
            pages = [*old, *update]
            urls = [page["url"] for page in pages]
            return [page for at, page in enumerate(pages) if urls.index(page["url"]) == at]
        """
    ],
    "endless_interview": [
        """
        def keep_digging(state):
            if len(state["turns"]) >= 4:
                return "write_section"
            cited = sum("[http" in turn["answer"] for turn in state["turns"])
            return "write_section" if cited >= 2 else "ask"
        """
    ],
    "fact_checker": [
        """
        class Checking(TypedDict):
            quotes: list
            verdicts: Annotated[list, operator.add]
            published: bool

        def build_fact_checker(pages):
            async def share_out(state: Checking):
                return Command(goto=[Send("look", q) for q in state["quotes"]] or "editor")

            async def look(quote):
                sound = quote["url"] in pages and quote["text"] in pages[quote["url"]]
                return {"verdicts": [(quote["text"], sound)]}

            async def editor(state: Checking):
                doubtful = [text for text, sound in state["verdicts"] if not sound]
                return {"published": not doubtful or interrupt(doubtful)}

            builder = StateGraph(Checking).add_node(share_out).add_sequence([look, editor])
            return builder.add_edge(START, "share_out").compile(InMemorySaver())
        """
    ],
}
