"""Keep the results of pure functions on disk, under a digest of everything that they depend on."""

import hashlib
import os
import zlib
from collections.abc import Iterable, Mapping, Sequence
from functools import cache
from pathlib import Path
from tempfile import NamedTemporaryFile
from typing import Any

import srsly

CHECKSUM_BYTES = 4
_CACHED_CODE = ("execution", "lang", "entities", "relations", "roles")


def digest(*parts: object) -> str:
    """Return a key for values whose `repr` is stable. Bytes count as they are."""
    hasher = hashlib.sha256(_code_digest())
    for part in parts:
        data = part if isinstance(part, bytes) else repr(part).encode()
        hasher.update(b"%d:%b" % (len(data), data))
    return hasher.hexdigest()[:32]


@cache
def _code_digest() -> bytes:
    """Any change to the code or data that fills the cache gives new keys, whether or not the version changes."""
    package = Path(__file__).parent.parent
    files = (
        path for folder in _CACHED_CODE for path in (package / folder).rglob("*") if path.suffix in (".py", ".toml")
    )
    return hashlib.sha256(b"".join(path.read_bytes() for path in sorted(files))).digest()


class Cache:
    """A folder of msgpack files. Each is written whole or not at all, so runs can share the folder, or be killed."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        if not (folder / "entries").is_dir():
            (folder / "entries").mkdir(parents=True, exist_ok=True)
            if not (folder / ".gitignore").exists():
                (folder / ".gitignore").write_text("/.gitignore\n/entries/\n")

    def __contains__(self, key: str) -> bool:
        return self._path(key).is_file()

    def keys_from(self, prefix: str) -> list[str]:
        return sorted(path.name for path in (self.folder / "entries").glob(f"{prefix}*"))

    def get(self, key: str) -> Any:
        """Return what was stored, with lists as tuples, or None if it is missing or damaged."""
        try:
            data = memoryview(self._path(key).read_bytes())
        except FileNotFoundError:
            return None
        if len(data) <= CHECKSUM_BYTES or data[:CHECKSUM_BYTES] != _checksum(data[CHECKSUM_BYTES:]):
            return None
        return srsly.msgpack_loads(data[CHECKSUM_BYTES:], use_list=False)

    def put(self, key: str, value: Any) -> None:
        """Store plain data and NumPy arrays."""
        data = srsly.msgpack_dumps(value)
        _write_whole(self._path(key), (_checksum(data), data))

    def _path(self, key: str) -> Path:
        return self.folder / "entries" / key


def _checksum(data: bytes | memoryview) -> bytes:
    return zlib.crc32(data).to_bytes(CHECKSUM_BYTES)


def _write_whole(path: Path, chunks: Iterable[bytes]) -> None:
    with NamedTemporaryFile(dir=path.parent, prefix=".part-", delete=False) as file:
        try:
            file.writelines(chunks)
            file.close()
            os.replace(file.name, path)  # noqa: PTH105
        finally:
            Path(file.name).unlink(missing_ok=True)


# A document's number in its shard, then whatever else is needed to put the question.
Query = tuple[int, ...]


class Memo:
    """What is known on one `topic`. `texts` holds, by shard, the digest of each document's text.

    A shard's answers are filed under its first and last text. Any corpus that has either finds them, however it is cut.
    """

    def __init__(self, cache: Cache, topic: str, texts: Mapping[int, Sequence[str]]) -> None:
        self._cache, self._topic, self._texts = cache, topic, texts
        self._known: dict[str, dict[Query, Any]] = {text: {} for shard in texts.values() for text in shard}
        for key in cache.keys_from(topic):
            if any(text in self._known for text in key.split("-")[1:]):
                for text, answers in cache.get(key) or ():
                    self._known.get(text, {}).update(answers)

    def unanswered(self, shard: int, questions: Iterable[Query]) -> list[Query]:
        return [question for question in dict.fromkeys(questions) if question[1:] not in self._about(shard, question)]

    def answer(self, shard: int, question: Query) -> Any:
        return self._about(shard, question)[question[1:]]

    def add(self, shard: int, questions: Iterable[Query], answers: Iterable[Any]) -> None:
        for question, answer in zip(questions, answers, strict=True):
            self._about(shard, question)[question[1:]] = answer
        texts = self._texts[shard]
        entry = [(text, list(self._known[text].items())) for text in texts if self._known[text]]
        self._cache.put(f"{self._topic}-{texts[0]}-{texts[-1]}", entry)

    def _about(self, shard: int, question: Query) -> dict[Query, Any]:
        return self._known[self._texts[shard][question[0]]]
