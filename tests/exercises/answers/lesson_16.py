WRONG = {
    "invented_citations": [
        ("citation not in retrieved", "citation in retrieved", "Expected: []"),
        ("label(passage) for", "passage.metadata['source'] for", "Expected: []"),
        ("return [citation", "[citation", "Return a list"),
    ],
    "one_file": [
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
}
