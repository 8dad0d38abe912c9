"""Exercises of lesson 16, Answering from documents."""

from collections.abc import Callable
from typing import Any
from unittest.mock import Mock, patch

from langchain_core.documents import Document

from course_utils import chat_model, embeddings
from course_utils.documents.index import build_index
from course_utils.exercise import exercise, expect, require
from course_utils.language import N_, _


def _chunk(text: str, source: str, page: int) -> Document:
    return Document(text, metadata={"source": source, "page": page})


@exercise(
    hints=[
        N_("First collect label(passage) for every passage."),
        N_("Then keep each citation from CITATION.findall(reply) that is not among those labels."),
    ],
    solution="""
    def find_invented(reply: str, passages: list[Document]) -> list[str]:
        retrieved = {label(passage) for passage in passages}
        return [citation for citation in CITATION.findall(reply) if citation not in retrieved]
    """,
)
def invented_citations(find: Callable[..., Any]) -> None:
    passages = [_chunk("Ferries leave at dawn.", "boats.pdf", 0), _chunk("Pier 2.", "boats.pdf", 4)]
    passages.append(Document("Tickets are 9 yuan.", metadata={"source": "fares.docx"}))
    for reply, invented in (
        ("At dawn [boats.pdf, page 1], from pier 2 [boats.pdf, page 5].", []),
        ("At dawn [boats.pdf, page 1], for free [boats.pdf, page 12].", ["[boats.pdf, page 12]"]),
        ("Yes [z.pdf, page 1] [boats.pdf, page 4].", ["[z.pdf, page 1]", "[boats.pdf, page 4]"]),
        ("9 yuan [fares.docx] [fares.docx, page 1].", ["[fares.docx, page 1]"]),
        ("I do not know.", []),
    ):
        found = find(reply, passages)
        require(
            isinstance(found, list),
            _("Return a list, which keeps the order, not {found!r}.").format(found=found),
        )
        expect(
            found,
            invented,
            _(
                "The passages were pages 1 and 5 of boats.pdf, and fares.docx, which has no pages. "
                "The reply was {reply!r}"
            ).format(reply=reply),
        )


@exercise(
    hints=[
        N_("similarity_search takes a fetch_k argument. How large must it be to miss nothing?"),
        N_("index.index.ntotal is the number of chunks in the index."),
    ],
    solution="""
    def search_file(index: FAISS, question: str, source: str) -> list[Document]:
        return index.similarity_search(
            question, k=4, filter={"source": source}, fetch_k=index.index.ntotal
        )
    """,
)
def one_file(search: Callable[..., Any]) -> None:
    near = [_chunk(f"The night ferry has {n} cabins.", "terms.pdf", n) for n in range(4)]
    far = [_chunk(f"Tram {n} runs daily.", "terms.pdf", n) for n in range(4, 7)]
    fetched = []
    for size in (5, 1200):
        timetable = [_chunk("Night ferry.", "timetable.pdf", n) for n in range(size)]
        index = build_index(timetable + far + near, embeddings())
        with patch.object(
            index, "index", Mock(wraps=index.index, ntotal=index.index.ntotal)
        ) as faiss:
            found = search(index, "night ferry", "terms.pdf")
        fetched.append(max((call.args[1] for call in faiss.search.call_args_list), default=None))
        expect(
            sorted(f"{chunk.metadata['source']}:{chunk.metadata['page']}" for chunk in found),
            [f"terms.pdf:{page}" for page in range(4)],
            _(
                "I searched terms.pdf in an index where {size} chunks of another file are nearer."
            ).format(size=size),
            "" if found else _("Does the search fetch every chunk of the index that it is given?"),
        )
    require(
        fetched[0] is None or fetched[0] != fetched[1],
        _(
            "It fetches {fetched} chunks whatever the size of the index, so it will fail on a "
            "larger one. Ask the index how many chunks it has."
        ).format(fetched=fetched[0]),
    )


@exercise(
    hints=[
        N_(
            "Define a @tool inside the function, with a parameter query and a docstring that says "
            "that it searches the handbook."
        ),
        N_("The tool can return labelled(index.similarity_search(query, k=4))."),
        N_("Finish with create_agent(model, tools=[your_tool])."),
    ],
    solution='''
    from langchain.agents import create_agent
    from langchain.tools import tool


    def build_handbook_agent(model: BaseChatModel, index: FAISS) -> CompiledStateGraph:
        @tool
        def search_handbook(query: str) -> str:
            """Search the company's handbook for its rules and prices."""
            return labelled(index.similarity_search(query, k=4))

        return create_agent(model, tools=[search_handbook], system_prompt=INSTRUCTIONS)
    ''',
)
def handbook_agent(build: Callable[..., Any]) -> None:
    rules = {"ferries": "Ferries leave at dawn.", "saunas": "Saunas close at nine."}
    texts = [*(f"Tram {n} runs daily." for n in range(6)), *rules.values()]
    index = build_index([_chunk(t, "rules.pdf", n) for n, t in enumerate(texts)], embeddings())
    agent = build(chat_model(), index)

    def tool_results(question: str) -> str:
        messages = agent.invoke({"messages": [{"role": "user", "content": question}]})["messages"]
        return "\n".join(message.text for message in messages if message.type == "tool")

    for subject, rule in rules.items():
        question = f"What does the handbook say about {subject}?"
        results = tool_results(question)
        require(
            results,
            _(
                "I asked {question!r} and no tool was called. Is the handbook in its docstring?"
            ).format(question=question),
        )
        require(
            rule in results,
            _("I asked {question!r} and the tool did not return {rule!r}").format(
                question=question, rule=rule
            ),
        )
        label = f"[rules.pdf, page {texts.index(rule) + 1}]"
        require(
            label in results,
            _("The model cannot cite {label}: the tool gave it no such label.").format(label=label),
        )
        require(
            results.count("[rules.pdf, page") == 4,
            _("The tool should return four labelled passages, but returned:\n{results}").format(
                results=results
            ),
        )
    require(not tool_results("Hello!"), _("The agent searched the handbook for a greeting."))


@exercise(
    hints=[
        N_(
            "The 3 nearest chunks are the first 3 of the 8 nearest. Search once, with the largest "
            "k."
        ),
        N_('Leave out the unanswerable questions first: "" in text is true for any text.'),
        N_("For each k, count the questions with their evidence in passages[:k], and divide."),
    ],
    solution="""
    def recall_at(
        search: Callable[[str, int], list[Document]], items: list[dict], ks: list[int]
    ) -> dict[int, float]:
        answerable = [item for item in items if item["evidence"]]
        hits = dict.fromkeys(ks, 0)
        for item in answerable:
            passages = search(item["question"], max(ks))
            for k in ks:
                hits[k] += any(item["evidence"] in each.page_content for each in passages[:k])
        return {k: hits[k] / len(answerable) for k in ks}
    """,
)
def recall_curve(recall_at: Callable[..., Any]) -> None:
    places = {"Ferries?": [1, 2], "Trams?": [2], "Buses?": [4], "Taxis?": []}
    searched: list[str] = []

    def search(question: str, k: int) -> list[Document]:
        searched.append(question)
        holding = places.get(question, [])
        return [
            Document("They leave at dawn." if place in holding else "Hats are for sale.")
            for place in range(1, k + 1)
        ]

    items = [{"question": question, "evidence": "at dawn"} for question in places]
    for questions, wanted, advice in [
        (items, {1: 0.25}, _("Recall is a share of the questions, between 0 and 1.")),
        (
            items,
            {2: 0.5, 4: 0.75, 1: 0.25},
            _("At each k, a question counts once if any of its first k passages has the evidence."),
        ),
        (
            [*items, {"question": "Rockets?", "evidence": ""}],
            {3: 0.5},
            _("Leave the question with no evidence out of both the hits and the total."),
        ),
    ]:
        searched.clear()
        expect(
            recall_at(search, questions, list(wanted)),
            wanted,
            _(
                "I gave {count} questions and ks={wanted}. The evidence is in these passages, "
                "counting from 1: {places}"
            ).format(count=len(questions), wanted=list(wanted), places=places),
            advice,
        )
        require(
            len(searched) == len(set(searched)),
            _(
                "The recall is right, but it took {count} searches. One search for each question, "
                "with the largest k, is enough."
            ).format(count=len(searched)),
        )
