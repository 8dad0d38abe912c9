"""Record a real model's vectors for lesson 12: `python data/sources/record_memory_vectors.py`.

It needs the `local` extra, and downloads the model the first time.
"""

import json
from pathlib import Path

from course_utils.local.embeddings import LocalEmbeddings

MODEL = "Xenova/all-MiniLM-L6-v2"
RECORDING = Path(__file__).resolve().parent.parent / "memory_vectors.json"
TEXTS = [
    "I live in Chengdu.",
    "I collect old maps.",
    "I prefer a window seat.",
    "I am allergic to peanuts.",
    "I get seasick on boats.",
    "Which seat do I prefer?",
    "Is there any food I must avoid?",
    "Would a river cruise suit me?",
    "What is the exchange rate today?",
]


def record(path: Path) -> None:
    vectors = LocalEmbeddings(MODEL).embed_documents(TEXTS)
    rounded = {
        text: [round(number, 4) for number in vector]
        for text, vector in zip(TEXTS, vectors, strict=True)
    }
    recording = {"version": 1, "model": MODEL, "vectors": rounded}
    path.write_text(json.dumps(recording) + "\n", encoding="utf-8", newline="\n")


if __name__ == "__main__":
    record(RECORDING)
