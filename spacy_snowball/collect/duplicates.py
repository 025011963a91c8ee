"""Recognise a text that was seen before, word for word or nearly (MinHash with bands: Broder 1997)."""

import hashlib
import re
import zlib
from collections import defaultdict

import numpy as np
from numpy.typing import NDArray

from .dropped import Dropped

# Chinese and Japanese have no spaces, so each character counts as a word.
WORD = re.compile(r"[\u3040-\u9fff]|[^\W\u3040-\u9fff]+")
SHINGLE_WORDS = 3
MIN_SIMILARITY = 0.8
BANDS, BAND_ROWS = 20, 6  # Texts with a similarity of 0.8 share a band with a chance of 0.998.
CHUNK_SHINGLES = 4096
MULTIPLIERS = np.random.default_rng(0).integers(2**64, size=(BANDS * BAND_ROWS, 1), dtype=np.uint64) | np.uint64(1)


class Duplicates:
    def __init__(self) -> None:
        self.digests: set[bytes] = set()
        self.bands: defaultdict[tuple[int, bytes], list[NDArray[np.uint32]]] = defaultdict(list)

    def admit(self, text: str) -> None:
        """Remember the text, or raise Dropped. Case, spacing and punctuation do not count."""
        words = [word.encode() for word in WORD.findall(text.casefold())]
        if (digest := hashlib.sha256(b" ".join(words)).digest()) in self.digests:
            raise Dropped("exact duplicate")
        self.digests.add(digest)
        signature = _signature(words)
        bands = [self.bands[n, band.tobytes()] for n, band in enumerate(signature.reshape(BANDS, BAND_ROWS))]
        if any(np.mean(signature == other) >= MIN_SIMILARITY for band in bands for other in band):
            raise Dropped("near duplicate")
        for band in bands:
            band.append(signature)


def _signature(words: list[bytes]) -> NDArray[np.uint32]:
    """Return the least hash of any shingle, under each of the hash functions."""
    starts = range(max(1, len(words) - SHINGLE_WORDS + 1))
    shingles = np.array([zlib.crc32(b" ".join(words[n : n + SHINGLE_WORDS])) for n in starts], dtype=np.uint64)
    chunks = np.array_split(shingles, 1 + len(shingles) // CHUNK_SHINGLES)
    return (np.min([(MULTIPLIERS * chunk).min(axis=1) for chunk in chunks], axis=0) >> 32).astype(np.uint32)
