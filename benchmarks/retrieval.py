"""How well the RAG lessons do on the labelled questions, with the models that the settings name.

Run `python benchmarks/retrieval.py`. It runs the code of lessons 16 and 17 themselves, so the
figures cannot drift from what they teach.
"""

from typing import Any

from course_utils.providers.embedders import embedder_name
from tests.lesson_code import run_lesson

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


if __name__ == "__main__":
    main()
