"""Make documents fit to be read: cut the very long ones, and leave out those that a tagger would misread."""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace

from ..errors import SnowballError
from ..progress import Notes
from .records import Document

# Longer than any article: this is a book, or many texts in one file.
LONG_DOCUMENT = 100_000
# A heading stays with what follows it.
SHORTEST_PASSAGE, LONGEST_PASSAGE = 200, 20_000
_BLANK_LINE, _LINE_END = re.compile(r"\n[^\S\n]*\n\s*"), re.compile(r"""[.!?]["')]?[^\S\n]*\n\s*""")


def passages(documents: Iterable[Document]) -> Iterator[Document]:
    """Cut at blank lines, so that each text in a file has its own topic and bears witness by itself."""
    for document in documents:
        if len(text := document.text) <= LONG_DOCUMENT or document.spans is not None:
            yield document
            continue
        for start, end in _cut(text, _BLANK_LINE, 0, len(text)):
            for first, last in _cut(text, _LINE_END, start, end) if end - start > LONGEST_PASSAGE else [(start, end)]:
                yield replace(document, text=text[first:last], offset=first)


def _cut(text: str, separator: re.Pattern[str], start: int, end: int) -> Iterator[tuple[int, int]]:
    for found in separator.finditer(text, start, end):
        if found.start() - start >= SHORTEST_PASSAGE and found.end() < end:
            yield start, found.end()
            start = found.end()
    yield start, end


def readable(documents: Iterable[Document], fault_of: Callable[[str], str], tagger: str) -> Iterator[Document]:
    """Leave out the unmarked documents in which `fault_of` finds one. If they are most of the text, refuse."""
    notes, characters = Notes(), Counter[str]()
    for document in documents:
        fault = fault_of(document.text) if document.spans is None else ""
        characters[fault] += len(document.text)
        if fault:
            notes.add(f"Documents left out, as they {fault}", document.id)
        else:
            yield document
    if characters and (fault := characters.most_common(1)[0][0]):
        raise SnowballError(
            f"Most of the documents {fault}, which {tagger} would misread. Pass a pipeline that was trained on such "
            "text as --model, or give the names as spans or with --terms."
        )
    notes.log()
