"""Remake data/retrieval_scores.json, lesson 29's record of real embedders and rerankers.

    python -m tools.record_retrieval

It needs `torch` and `transformers`, which the course does not install, and downloads 1.1 GB of
models once. Run it again when the handbooks, the questions or the lesson's searches change.
"""

import hashlib
import json
from itertools import accumulate
from types import ModuleType
from typing import Any

from course_utils.files import write_atomically
from course_utils.paths import DATA, NOTEBOOKS
from tools.lesson_code import cells_of, run_lesson

MODELS = {
    "en": ("sentence-transformers/all-MiniLM-L6-v2", "cross-encoder/ms-marco-MiniLM-L6-v2"),
    "zh": (
        "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2",
        "cross-encoder/mmarco-mMiniLMv2-L12-H384-v1",
    ),
}
SHORTLIST = 10


def digest(texts: list[str]) -> str:
    """The recording names chunks by position, so it holds only for these very chunks."""
    return hashlib.sha256(json.dumps(texts).encode()).hexdigest()[:16]


def embed(name: str, texts: list[str]) -> Any:
    from transformers import AutoModel, AutoTokenizer

    tokenizer, model = AutoTokenizer.from_pretrained(name), AutoModel.from_pretrained(name)
    model.requires_grad_(False)
    means = (model(**tokenizer(text, return_tensors="pt"))[0][0].mean(0) for text in texts)
    return [(mean / mean.norm()).numpy() for mean in means]


def score(name: str, pairs: list[tuple[str, str]]) -> list[float]:
    from transformers import AutoModelForSequenceClassification, AutoTokenizer

    tokenizer = AutoTokenizer.from_pretrained(name)
    model = AutoModelForSequenceClassification.from_pretrained(name).requires_grad_(False)
    return [model(**tokenizer(*pair, return_tensors="pt")).logits.item() for pair in pairs]


def nearest_by_sentence(lesson: ModuleType, language: str, questions: list[str]) -> dict[str, Any]:
    """Rank the chunks by the best sentence in each."""
    split = [lesson.sentences_of(text) for text in lesson.texts[language]]
    sentences = [sentence for chunk in split for sentence in chunk]
    vectors = lesson.np.array(embed(MODELS[language][0], sentences + questions))
    similarities = vectors[len(sentences) :] @ vectors[: len(sentences)].T
    starts = [0, *accumulate(map(len, split))][:-1]
    best = lesson.np.maximum.reduceat(similarities, starts, axis=1)
    return dict(zip(questions, map(lesson.best_first, best), strict=True))


def record(lesson: ModuleType, language: str) -> dict[str, Any]:
    (embedder, reranker), texts = MODELS[language], lesson.texts[language]
    questions = [item["question"] for item in lesson.tuning[language] + lesson.held_out[language]]
    vectors = lesson.np.array(embed(embedder, texts + questions))
    similarities = vectors[len(texts) :] @ vectors[: len(texts)].T
    nearest = dict(zip(questions, map(lesson.best_first, similarities), strict=True))
    pairs = [
        (question, at)
        for question, ranking in nearest.items()
        for at in lesson.fuse(lesson.by_keywords(question, language), ranking)[:SHORTLIST]
    ]
    scores: dict[str, dict[int, float]] = {question: {} for question in questions}
    values = score(reranker, [(question, texts[at]) for question, at in pairs])
    for (question, at), value in zip(pairs, values, strict=True):
        scores[question][at] = round(value, 3)
    about = {"embedder": embedder, "reranker": reranker, "chunks": digest(texts)}
    by_sentence = nearest_by_sentence(lesson, language, questions)
    return about | {"nearest": nearest, "scores": scores, "nearest_by_sentence": by_sentence}


def main() -> None:
    lesson, _ = run_lesson(29, through="fuse")  # the cells after this one read the recording
    [path] = NOTEBOOKS.glob("29_*.ipynb")
    exec(next(cell.source for cell in cells_of(path) if cell.id == "sentences"), vars(lesson))
    recording = {"version": 1} | {language: record(lesson, language) for language in MODELS}
    text = json.dumps(recording, ensure_ascii=False, separators=(",", ":"))
    write_atomically(DATA / "retrieval_scores.json", f"{text}\n".encode())


if __name__ == "__main__":
    main()
