WRONG = {
    "invented_citations": [
        ("citation not in retrieved", "citation in retrieved", "Expected: []"),
        ("label(passage) for", "passage.metadata['source'] for", "Expected: []"),
        ("return [citation", "[citation", "Return a list"),
    ],
    "one_file": [
        ("index.index.ntotal", "10000", "whatever the size of the index"),
        ("index.index.ntotal", "100", "1200 chunks of another file"),
        ('filter={"source": source}, ', "", "timetable.pdf"),
    ],
    "handbook_agent": [
        ("[search_handbook]", "[]", "no tool was called"),
        ("k=4", "k=1", "four labelled passages"),
        (
            "labelled(index.similarity_search(query, k=4))",
            "index.similarity_search(query)[0].page_content",
            "no such label",
        ),
    ],
    "recall_curve": [
        (' if item["evidence"]]', "]", "with no evidence"),
        ("len(answerable)", "len(items)", "with no evidence"),
        ("any(", "sum(", "counts once"),
        ("passages[:k]", "passages", "first k passages"),
        ("max(ks)", "ks[-1]", "first k passages"),
        ("passages[:k]", 'search(item["question"], k)', "One search for each question"),
    ],
}

RIGHT = {
    "invented_citations": [
        """
        def find_invented(reply, passages):
            shown = labelled(passages).splitlines()
            return list(filter(lambda citation: citation not in shown, CITATION.findall(reply)))
        """,
    ],
    "one_file": [
        """
        def search_file(index, question, source):
            everything = index.similarity_search(question, k=len(index.index_to_docstore_id))
            return [chunk for chunk in everything if chunk.metadata["source"] == source][:4]
        """,
    ],
    "handbook_agent": [
        r'''
        from langchain.agents import create_agent

        def build_handbook_agent(model, index):
            def look_up(query: str) -> str:
                """Find what the handbook says."""
                found = index.similarity_search(query)
                return "\n".join(f"{p.page_content} {label(p)}" for p in found)

            return create_agent(model, [look_up])
        ''',
    ],
    "recall_curve": [
        """
        def recall_at(search, items, ks):
            def first_hit(item):
                texts = [passage.page_content for passage in search(item["question"], max(ks))]
                return next((n for n, text in enumerate(texts, 1) if item["evidence"] in text), 999)

            places = [first_hit(item) for item in items if item["evidence"] != ""]
            return {k: sum(place <= k for place in places) / len(places) for k in sorted(ks)}
        """,
    ],
}
