"""Exercises of lesson 16, Answering from documents."""

from collections.abc import Callable
from typing import Any

from langchain_core.documents import Document

from course_utils import chat_model, embeddings
from course_utils.documents.index import build_index
from course_utils.exercise import exercise, expect, require


def _chunk(text: str, source: str, page: int) -> Document:
    return Document(text, metadata={"source": source, "page": page})


@exercise(
    hints=[
        "First collect label(passage) for every passage.",
        "Then keep each citation from CITATION.findall(reply) that is not among those labels.",
    ],
    solution="""
    def find_invented(reply: str, passages: list[Document]) -> list[str]:
        retrieved = {label(passage) for passage in passages}
        return [citation for citation in CITATION.findall(reply) if citation not in retrieved]
    """,
)
def invented_citations(find: Callable[..., Any]) -> None:
    passages = [_chunk("Ferries leave at dawn.", "boats.pdf", 0), _chunk("Pier 2.", "boats.pdf", 4)]
    for reply, invented in (
        ("At dawn [boats.pdf, page 1], from pier 2 [boats.pdf, page 5].", []),
        ("At dawn [boats.pdf, page 1], for free [boats.pdf, page 12].", ["[boats.pdf, page 12]"]),
        ("Yes [z.pdf, page 1] [boats.pdf, page 4].", ["[z.pdf, page 1]", "[boats.pdf, page 4]"]),
        ("I do not know.", []),
    ):
        found = find(reply, passages)
        require(isinstance(found, list), f"Return a list, which keeps the order, not {found!r}.")
        expect(
            found,
            invented,
            f"The passages were pages 1 and 5 of boats.pdf, and the reply was {reply!r}",
        )


@exercise(
    hints=[
        "similarity_search takes a fetch_k argument. How large must it be to miss nothing?",
        "index.index.ntotal is the number of chunks in the index.",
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
    for size in (5, 1200):
        timetable = [_chunk("Night ferry.", "timetable.pdf", n) for n in range(size)]
        found = search(
            build_index(timetable + far + near, embeddings()), "night ferry", "terms.pdf"
        )
        expect(
            sorted(f"{chunk.metadata['source']}:{chunk.metadata['page']}" for chunk in found),
            [f"terms.pdf:{page}" for page in range(4)],
            f"I searched terms.pdf in an index where {size} chunks of another file are nearer.",
            "" if found else "Does the search fetch every chunk of the index that it is given?",
        )


@exercise(
    hints=[
        "Define a @tool inside the function, with a parameter query and a docstring that says "
        "that it searches the handbook.",
        "The tool can return labelled(index.similarity_search(query, k=4)).",
        "Finish with create_agent(model, tools=[your_tool]).",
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
            f"I asked {question!r} and no tool was called. Is the handbook in its docstring?",
        )
        require(rule in results, f"I asked {question!r} and the tool did not return {rule!r}")
        label = f"[rules.pdf, page {texts.index(rule) + 1}]"
        require(label in results, f"The model cannot cite {label}: the tool gave it no such label.")
        require(
            results.count("[rules.pdf, page") == 4,
            f"The tool should return four labelled passages, but returned:\n{results}",
        )
    require(not tool_results("Hello!"), "The agent searched the handbook for a greeting.")
