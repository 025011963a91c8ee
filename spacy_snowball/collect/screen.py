"""Decide which documents to keep: by address, size, language and likeness to earlier ones."""

import hashlib
import re
import zlib
from collections import defaultdict
from typing import Any
from urllib.parse import unquote

import numpy as np
from numpy.typing import NDArray

from ..errors import SnowballError, require_extra
from .settings import Filters
from .transport import Dropped, Url


class Screen:
    """Each check raises Dropped, with the reason."""

    def __init__(self, filters: Filters) -> None:
        self.filters = filters
        self.sites = [Url.typed(site) for site in filters.sites]
        self.language = LanguageFilter(filters.language) if filters.language else None
        self.duplicates = Duplicates()

    def check_url(self, url: Url) -> None:
        if self.sites and not any(_lies_in(url, site) for site in self.sites):
            raise Dropped("other site")
        self._check_words(str(url))

    def check_record(self, record: dict[str, Any]) -> None:
        address = str(record.get("url") or record["id"])
        if self.sites:
            self.check_url(Url.parse(address))
        self._check_words(address)
        size = len(record["text"].encode())
        if size < max(self.filters.min_bytes, 1):
            raise Dropped("text too short")
        if size > self.filters.max_bytes:
            raise Dropped("text too long")
        if self.language and not self.language.passes(record["text"]):
            raise Dropped("other language")
        self.duplicates.admit(record["text"])

    def _check_words(self, address: str) -> None:
        if any(word.casefold() in unquote(address).casefold() for word in self.filters.url_words if word):
            raise Dropped("excluded word in URL")


class LanguageFilter:
    SAMPLE_CHARACTERS, SURE = 3000, 0.9

    def __init__(self, code: str) -> None:
        require_extra("collect", "--language", "py3langid")
        from py3langid.langid import MODEL_FILE, LanguageIdentifier

        self._code = re.split("[-_]", code.lower())[0]
        self._identifier = LanguageIdentifier.from_model_file(MODEL_FILE, norm_probs=True)
        if self._code not in self._identifier.nb_classes:
            raise SnowballError(f"The language {code!r} cannot be recognised. Give a code such as en.")

    def passes(self, text: str) -> bool:
        """A text that is surely in no language, such as a table, passes."""
        ranked = self._identifier.rank(text[: self.SAMPLE_CHARACTERS])
        return ranked[0][0] == self._code or sum(probability for _, probability in ranked[:3]) < self.SURE


def _lies_in(url: Url, site: Url) -> bool:
    return f".{url.site}".endswith(f".{site.site}") and url.target.startswith(site.target)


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
