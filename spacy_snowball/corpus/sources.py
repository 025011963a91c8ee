"""Find the files that the user's paths, folders and globs stand for."""

import glob
import os
from collections.abc import Container, Iterable, Iterator
from pathlib import Path

from ..errors import SnowballError
from .files import STANDARD_INPUT, suffix_of
from .notes import Notes

HIDDEN = (".", "~$", "__MACOSX")


def find_files(sources: Iterable[str | Path], suffixes: Container[str], notes: Notes) -> list[Path]:
    """Return each file once, in a stable order. One that is named is always taken; others need a known suffix."""
    seen: set[str] = set()

    def visit(path: Path, named: bool) -> Iterator[Path]:
        if (real := os.path.realpath(path)) in seen:
            return
        if not named and path.name.startswith(HIDDEN):
            notes.add("Hidden files and folders left out", path)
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
