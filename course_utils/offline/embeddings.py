"""An embedder that matches words. It knows nothing of meaning: "cab" is far from "taxi"."""

import math
import zlib
from collections import Counter, defaultdict

from langchain_core.embeddings import Embeddings

from course_utils.offline.words import terms

DIMENSIONS = 1024


class WordEmbeddings(Embeddings):
    """Hashes each keyword to a slot of a unit vector, so texts that share words lie close."""

    def embed_query(self, text: str) -> list[float]:
        weights: defaultdict[int, float] = defaultdict(float)
        # A text with no keyword still needs a direction, or its cosine is undefined.
        for term, count in Counter(terms(text) or [""]).items():
            weights[zlib.crc32(term.encode()) % DIMENSIONS] += 1 + math.log(count)
        vector, length = [0.0] * DIMENSIONS, math.hypot(*weights.values())
        # Multiples of 1/2048 add up exactly in 32 bits, so every processor ranks near-ties alike.
        for slot, weight in weights.items():
            vector[slot] = round(weight / length * 2048) / 2048
        return vector

    def embed_documents(self, texts: list[str]) -> list[list[float]]:
        return [self.embed_query(text) for text in texts]
