"""How well the RAG lessons do on the labelled questions, with the models that the settings name.

Run `python benchmarks/retrieval.py`. It runs the code of lessons 16 and 17 themselves, so the
figures cannot drift from what they teach.
"""

import io
from contextlib import redirect_stdout
from typing import Any

from course_utils.cli.files import read_notebook
from course_utils.paths import NOTEBOOKS
from course_utils.providers.embedders import embedder_name

OUTCOMES = ("rightly answered", "rightly escalated", "needlessly escalated", "wrongly answered")


def run_lesson(name: str, until: str) -> dict[str, Any]:
    """Run a lesson's cells until one has defined the name `until`, and return its variables."""
    variables: dict[str, Any] = {"__name__": __name__}
    with redirect_stdout(io.StringIO()):
        for cell in read_notebook(NOTEBOOKS / name).cells:
            if cell.cell_type == "code" and until not in variables:
                exec(cell.source, variables)
    return variables


def main() -> None:
    rag = run_lesson("16_rag.ipynb", until="is_retrieved")
    desk = run_lesson("17_rag_with_human_fallback.ipynb", until="counts")
    kinds, questions = desk["KINDS"], rag["answerable"]
    missed = [item for item in questions if not rag["is_retrieved"](item, rag["index"], 4)]

    def row(name: str, counts: list[int]) -> None:
        print("|", " | ".join(map(str, [name, *counts, sum(counts)])), "|")

    def by_kind(items: list[dict[str, Any]]) -> list[int]:
        return [sum(item["kind"] == kind for item in items) for kind in kinds]

    print(f"| Embeddings: {embedder_name(rag['embedder'])} |", " | ".join(kinds), "| all |")
    print("|---|---:|---:|---:|---:|")
    row("questions", by_kind(desk["items"]))
    row("evidence in the top 4", by_kind([item for item in questions if item not in missed]))
    for outcome in OUTCOMES:
        row(outcome, [desk["counts"][outcome, kind] for kind in kinds])
    print(f"\nRecall at 4: {1 - len(missed) / len(questions):.0%}. Not retrieved:\n")
    for item in missed:
        print(f"- {item['question']}")


if __name__ == "__main__":
    main()
