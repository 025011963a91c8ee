"""Keep the results of pure functions on disk, under a digest of everything that they depend on."""

import hashlib
import os
import re
import time
import zlib
from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from stat import S_ISREG
from tempfile import NamedTemporaryFile
from typing import Any, TypeVar

import srsly

from .. import __version__

CHECKSUM_BYTES = 4
LINES_AT_ONCE = 10_000
MAX_BYTES = 10 * 10**9
# An entry that was used this lately may belong to a run that is still going.
SECONDS_IN_USE = 6 * 3600
_COMPUTED, _COPIES = re.compile(r"\w+\.[0-9a-f]{32}"), "copies-"

Stage = TypeVar("Stage", bound=Callable[..., Any])
# Each file's full path, size and time of change.
Stamps = Sequence[tuple[bytes, int, int]]


def digest(*parts: object) -> str:
    """Return a key for values whose `repr` is stable. Bytes count as they are."""
    hasher = hashlib.sha256()
    for part in parts:
        data = part if isinstance(part, bytes) else repr(part).encode()
        hasher.update(b"%d:%b" % (len(data), data))
    return hasher.hexdigest()[:32]


def digest_of_lines(lines: Sequence[str]) -> str:
    """Return a key for very many short texts, with no copy of them all."""
    batches = (lines[start : start + LINES_AT_ONCE] for start in range(0, len(lines), LINES_AT_ONCE))
    return digest(*(digest("\n".join(batch).encode()) for batch in batches))


def stage(*, version: int) -> Callable[[Stage], Stage]:
    """Mark a function whose results are cached. Raise its `version` whenever they change."""

    def marked(function: Stage) -> Stage:
        function.__dict__["version"] = version
        return function

    return marked


def stage_key(function: Callable[..., Any], *inputs: object) -> str:
    return f"{function.__name__}.{digest(__version__, function.__dict__.get('version'), *inputs)}"


def stamps(paths: Iterable[Path]) -> Stamps:
    """Return what shows that some files are unchanged, or nothing if one of them cannot be read again."""
    try:
        found = [(os.fsencode(path.absolute()), path.stat()) for path in paths]
    except OSError:
        return ()
    is_lasting = all(S_ISREG(stat.st_mode) for _, stat in found)
    return tuple((name, stat.st_size, stat.st_mtime_ns) for name, stat in found if is_lasting)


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
        with suppress(OSError):  # The cache may be read-only.
            os.utime(self._path(key))
        return srsly.msgpack_loads(data[CHECKSUM_BYTES:], use_list=False)

    def put(self, key: str, value: Any) -> None:
        """Store plain data and NumPy arrays."""
        data = srsly.msgpack_dumps(value)
        _write_whole(self._path(key), (_checksum(data), data))

    def note_copy(self, keys: Sequence[str], files: Stamps) -> None:
        """Record that the texts under some keys can be read again from these files."""
        if files and (key := _COPIES + digest(keys, files)) not in self:
            self.put(key, (keys, files))

    def prune(self, since: float) -> None:
        """Drop what was used least lately, and not `since`, until the rest fits. The only copy of a text stays."""
        # Another run may remove an entry at any moment, and will then prune in our place.
        with suppress(OSError):
            entries = {path.name: path.stat() for path in (self.folder / "entries").iterdir()}
            if (excess := sum(entry.st_size for entry in entries.values()) - MAX_BYTES) <= 0:
                return
            copied = set[str]()
            for keys, files in filter(None, map(self.get, self.keys_from(_COPIES))):
                if stamps(Path(os.fsdecode(name)) for name, *_ in files) == files:
                    copied.update(keys)
            for key in sorted(entries, key=lambda key: entries[key].st_mtime):
                if excess <= 0 or entries[key].st_mtime >= min(since, time.time() - SECONDS_IN_USE):
                    break
                if key in copied or _COMPUTED.match(key):
                    self._path(key).unlink()
                    excess -= entries[key].st_size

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
