"""How well the RAG lessons do on the labelled questions, with the models that the settings name.

Run `python -m benchmarks.retrieval`. It runs the code of lessons 16 and 17 themselves, so the
figures cannot drift from what they teach.
"""

import json
from types import ModuleType
from typing import Any

from course_utils import data_path, load_documents
from course_utils.embedder_names import embedder_name
from tools.lesson_code import run_lesson

OUTCOMES = ("rightly answered", "rightly escalated", "needlessly escalated", "wrongly answered")


def main() -> None:
    rag, _ = run_lesson(16, through="e5770f46")
    desk, _ = run_lesson(17, through="19626b55", changes={"PER_KIND = 4": "PER_KIND = 50"})
    kinds, questions = desk.KINDS, rag.answerable
    missed = [item for item in questions if not rag.is_retrieved(item, rag.index, 4)]

    def row(name: str, counts: list[int]) -> None:
        print("|", " | ".join(map(str, [name, *counts, sum(counts)])), "|")

    def by_kind(items: list[dict[str, Any]]) -> list[int]:
        return [sum(item["kind"] == kind for item in items) for kind in kinds]

    print(f"| Embeddings: {embedder_name(rag.embedder)} |", " | ".join(kinds), "| all |")
    print("|---|---:|---:|---:|---:|")
    row("questions", by_kind(desk.items))
    row("evidence in the top 4", by_kind([item for item in questions if item not in missed]))
    for outcome in OUTCOMES:
        row(outcome, [desk.counts[outcome, kind] for kind in kinds])
    print(f"\nRecall at 4: {1 - len(missed) / len(questions):.0%}. Not retrieved:\n")
    for item in missed:
        print(f"- {item['question']}")
    print("\nThe Chinese handbook, in chunks of 150 with an overlap of 15:\n")
    print("| | direct | paraphrase | unanswerable | all |\n|---|---:|---:|---:|---:|")
    asked, found = chinese_recall(rag)
    row("questions", by_kind(asked))
    row("evidence in the top 4", by_kind(found))


def chinese_recall(rag: ModuleType) -> tuple[list[dict[str, Any]], list[dict[str, Any]]]:
    """Return the questions, and those retrieved. 150 characters hold about 500 of English."""
    items = json.loads(data_path("handbook_zh_questions.json").read_bytes())["questions"]
    answerable = [item for item in items if item["evidence"]]
    splitter = rag.RecursiveCharacterTextSplitter(
        chunk_size=150,
        chunk_overlap=15,
        separators=["\n\n", "\n", "。", "；", "，", ""],
        keep_separator="end",
    )
    chunks = splitter.split_documents(load_documents(data_path("handbook_zh.pdf")))
    index = rag.FAISS.from_documents(chunks, rag.embedder)
    rag.vectors.update({q["question"]: rag.embedder.embed_query(q["question"]) for q in answerable})
    return items, [item for item in answerable if rag.is_retrieved(item, index, 4)]


if __name__ == "__main__":
    main()
