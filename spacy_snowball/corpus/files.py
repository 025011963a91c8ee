"""Find the user's files and open them, compressed or not, within the limits."""

import bz2
import glob
import gzip
import io
import lzma
import math
import os
import re
import sys
import zlib
from collections.abc import Callable, Container, Iterable, Iterator
from contextlib import contextmanager, nullcontext
from itertools import chain, islice
from pathlib import Path
from typing import Any, BinaryIO

from ..errors import SnowballError
from ..progress import Notes

STANDARD_INPUT = Path("-")
DECOMPRESSORS: dict[str, Callable[..., Any]] = {".gz": gzip.open, ".bz2": bz2.open, ".xz": lzma.open}
PEEK_LINES, PEEK_CHARACTERS = 100, 1_000_000

MAX_DOCUMENT_CHARACTERS = 20_000_000
MAX_LINE_CHARACTERS = 200_000_000
# Text shrinks about fivefold, so a limit that grows with the file passes any real corpus and stops a bomb early.
MAX_EXPANSION = 200
EXPANSION_ALLOWANCE = 100_000_000
PROBE_BYTES = 200_000
SAMPLE_BYTES = 1 << 23
_WORD_OF_ANOTHER_SCRIPT = re.compile(rb"[\xc0-\xff]{4}")


def suffix_of(path: Path) -> str:
    """Return the suffix that names the format: ".csv" for "News.CSV.gz"."""
    return (Path(path.stem) if _is_compressed(path) else path).suffix.lower()


def read_lines(path: Path) -> Iterator[str]:
    """Yield the lines with their own line ends."""
    number = size = 0
    with _opened(path) as binary:
        limit = math.inf
        if _is_compressed(path):
            limit = _expansion_limit(path)
            _probe(path)
        buffered = io.BufferedReader(binary, SAMPLE_BYTES)  # type: ignore[type-var]
        file = io.TextIOWrapper(buffered, encoding=encoding_of(buffered.peek()), newline="")
        try:
            while line := file.readline(MAX_LINE_CHARACTERS + 1):
                number += 1
                size += len(line)
                if size > limit:
                    check_expansion(path, size)
                if len(line) > MAX_LINE_CHARACTERS:
                    raise SnowballError(
                        f"{path}, line {number}: longer than the limit of {MAX_LINE_CHARACTERS:,} characters. "
                        "Save the corpus as JSON Lines, with one document a line."
                    )
                if (
                    number == 1 and line.count("\0") > 1
                ):  # An archive, or UTF-16 without its mark, decodes into nonsense.
                    raise _not_text(path, 1, 0)
                yield line.removeprefix("\ufeff") if number == 1 else line
        except UnicodeDecodeError as error:
            number += len(error.object[: error.start + 1].splitlines())
            raise _not_text(path, number, error.object[error.start]) from None
        finally:
            file.detach().detach()  # Standard input stays open.


def encoding_of(sample: bytes) -> str:
    """Return UTF-8, UTF-16 by its mark, or Windows-1252. Garbled text is worse than an error, so the last must fit."""
    if sample.isascii():
        return "utf-8"
    from bs4 import UnicodeDammit

    could_be_western = sample.decode(errors="ignore").isascii() and not _WORD_OF_ANOTHER_SCRIPT.search(sample)
    allowed = ["utf-8", "windows-1252"] if could_be_western else ["utf-8"]
    found = UnicodeDammit(sample, user_encodings=allowed).original_encoding or ""
    return found if found in allowed or found.startswith("utf-16") else "utf-8"


def read_bytes(path: Path) -> bytes:
    """Return the content of a file in a binary format."""
    with _opened(path) as file:
        if not _is_compressed(path):
            return file.read()
        data = bytearray()
        while chunk := file.read(1 << 20):
            data += chunk
            check_expansion(path, len(data))
        return bytes(data)


def join_lines(lines: Iterator[str], limit: int) -> str:
    """Join the lines, but stop once past the limit: the caller then refuses the text."""
    text = io.StringIO()
    for line in lines:
        text.write(line)
        if text.tell() > limit:
            break
    return text.getvalue()


def peek(lines: Iterator[str]) -> tuple[list[str], Iterator[str]]:
    """Return enough of the first lines to see the format, and all the lines."""
    head, size = [], 0
    for line in islice(lines, PEEK_LINES):
        head.append(line)
        if (size := size + len(line)) > PEEK_CHARACTERS:
            break
    return head, chain(head, lines)


def check_expansion(path: Path, size: int) -> None:
    """Refuse a file that has grown to `size` on being decompressed, if that is past the limit."""
    if size > (limit := _expansion_limit(path)):
        raise SnowballError(
            f"{path} decompresses to more than its limit of {limit:,} bytes ({EXPANSION_ALLOWANCE:,} plus "
            f"{MAX_EXPANSION} times its size). If it really is that large, give it as uncompressed text."
        )


def _probe(path: Path) -> None:
    """Read ahead while the file expands like a bomb, since reaching the limit line by line could take minutes."""
    size = 0
    with path.open("rb") as raw, DECOMPRESSORS[path.suffix.lower()](raw) as file:
        while size > MAX_EXPANSION * (raw.tell() - PROBE_BYTES) and (chunk := file.read(1 << 20)):
            size += len(chunk)
            check_expansion(path, size)


def _expansion_limit(path: Path) -> int:
    return EXPANSION_ALLOWANCE + MAX_EXPANSION * path.stat().st_size


def _is_compressed(path: Path) -> bool:
    return path.suffix.lower() in DECOMPRESSORS


@contextmanager
def _opened(path: Path) -> Iterator[BinaryIO]:
    opener = DECOMPRESSORS.get(path.suffix.lower(), open)
    try:
        with nullcontext(sys.stdin.buffer) if path == STANDARD_INPUT else opener(path, "rb") as file:
            yield file
    except (OSError, EOFError, lzma.LZMAError, zlib.error) as error:
        if reason := getattr(error, "strerror", None):
            raise SnowballError(f"Cannot read {path}: {reason.lower()}. Check the path.") from None
        raise SnowballError(f"{path} is damaged, or is no {path.suffix} file ({error}). Copy it again.") from None


def _not_text(path: Path, line: int, byte: int) -> SnowballError:
    return SnowballError(
        f"{path}, line {line}: not text in UTF-8, UTF-16 or Windows-1252 (byte 0x{byte:02x}). "
        "Save the file as UTF-8, unpack it if it is an archive, or give it the suffix of its format."
    )


HIDDEN = (".", "~$", "__MACOSX")
# In an output folder: the names that the last run wrote, one a line. Only those are ever removed.
MANIFEST = ".snowball_outputs"


def is_cache(folder: Path) -> bool:
    return (folder / "entries").is_dir() and (folder / ".gitignore").is_file()


def find_files(sources: Iterable[str | Path], suffixes: Container[str], notes: Notes) -> list[Path]:
    """Return each file once, in a stable order. One that is named is always taken; others need a known suffix."""
    seen: set[str] = set()

    def visit(path: Path, named: bool) -> Iterator[Path]:
        if (real := os.path.realpath(path)) in seen:
            return
        if not named and path.name.startswith(HIDDEN):
            notes.add("Hidden files and folders left out", path)
        elif not named and ((path / MANIFEST).exists() or is_cache(path)):
            notes.add("Folders left out, as spacy-snowball wrote them", path)
        elif path != STANDARD_INPUT and path.is_dir():
            seen.add(real)
            for child in sorted(path.iterdir()):
                yield from visit(child, named=False)
        elif named or (path.is_file() and suffix_of(path) in suffixes):
            seen.add(real)
            yield path
        else:
            notes.add("Files left out, as their format is not one that can be read", path)

    try:
        return [file for source in sources for path, named in _matches(source) for file in visit(path, named)]
    except OSError as error:
        raise SnowballError(f"Cannot read {error.filename}: {error.strerror}. Check the path.") from None


def _matches(source: str | Path) -> list[tuple[Path, bool]]:
    path = Path(os.path.expanduser(source))  # noqa: PTH111
    if source and (path == STANDARD_INPUT or path.exists()):
        return [(path, True)]
    if source and (matches := sorted(map(Path, glob.glob(str(path), recursive=True)))):  # noqa: PTH207
        return [(match, bool(path.suffix) and match.suffix == path.suffix) for match in matches]
    raise SnowballError(f"No file or folder matches {str(source)!r}. Check the path, which starts from {Path.cwd()}.")
