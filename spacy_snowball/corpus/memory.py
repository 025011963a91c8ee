"""Tell the texts that a Python caller passes from names of files, and make documents of them."""

import glob
import os
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import partial
from pathlib import Path
from typing import Any

from ..errors import SnowballError
from ..progress import Notes
from .files import suffix_of
from .reading import SUFFIXES, checked, corpus_files, read_corpus, record_of
from .records import Document, Layout, to_document

# One or more names of files; or strings, Docs or records; or a DataFrame.
Corpus = str | os.PathLike | Iterable[Any]
LONGEST_NAME = 1000
_KEPT = ("id", "spans", "ents")


class Texts:
    """Documents in memory. One with no id of its own gets its label in a DataFrame or Series, or else its position."""

    def __init__(self, items: Iterable[tuple[object, Any]]) -> None:
        self._items = items

    def read(self, *, text_field: str | None = None, span_group: str | None = None) -> Iterator[Document]:
        layout, notes = Layout(text_field or "text", span_group), Notes()
        documents = (("the corpus", _document(item, str(label), layout)) for label, item in self._items)
        return checked(documents, notes, "There is no text in the corpus.")


def files_or_texts(corpus: Corpus) -> list[str] | Texts:
    if hasattr(corpus, "isna"):  # pandas
        table: Any = corpus
        table = table.astype(object).where(table.notna(), None)
        return Texts(zip(table.index, table.to_dict("records") if table.ndim == 2 else table, strict=True))
    is_single = isinstance(corpus, str | os.PathLike | Mapping) or hasattr(corpus, "user_data")
    items: Sequence[Any] = [corpus] if is_single else list(corpus)  # type: ignore[arg-type]
    if all(_is_file(item) or _could_be_a_name(item) for item in items):
        return list(map(os.fspath, items))
    for item in items:
        # A text such as "-" or "." names a file too, but nobody means it so among other texts.
        if isinstance(item, os.PathLike) or (_is_file(item) and any(map(str.isalnum, item))):
            other = next(other for other in items if not (_is_file(other) or _could_be_a_name(other)))
            raise SnowballError(
                f"{os.fspath(item)!r} is a file or folder, but {other!r:.60} is not. Pass only files, as Paths, "
                'or only texts, as records such as {"text": "..."}.'
            )
    return Texts(enumerate(items))


def _is_file(item: object) -> bool:
    if not _is_short_line(item):
        return isinstance(item, os.PathLike)
    name = os.path.expanduser(str(item))  # noqa: PTH111
    return os.path.exists(name) or ("/" in name and any(glob.iglob(name)))  # noqa: PTH110, PTH207


def _could_be_a_name(item: object) -> bool:
    """A name that is mistyped should be reported as that."""
    return _is_short_line(item) and (" " not in str(item) or suffix_of(Path(str(item))) in SUFFIXES)


def _is_short_line(item: object) -> bool:
    return isinstance(item, str) and len(item) < LONGEST_NAME and item.isprintable()


def _document(item: Any, label: str, layout: Layout) -> Document:
    if hasattr(item, "user_data"):  # a Doc
        return to_document(record_of(item, layout.span_group), label, Layout())
    if isinstance(item, str | None):
        return to_document({"text": item}, label, Layout())
    if not isinstance(item, Mapping):
        raise SnowballError(f"Document {label} is {item!r:.60}, but must be a string, a Doc or a record.")
    wanted = (layout.text_field.lower(), *_KEPT)
    return to_document(
        {str(key): value if str(key).strip().lower() in wanted else None for key, value in item.items()}, label, layout
    )


def documents_of(
    corpus: Sequence[str] | Texts, *, text_field: str | None = None, span_group: str | None = None
) -> Iterator[Document]:
    read = corpus.read if isinstance(corpus, Texts) else partial(read_corpus, corpus)
    return read(text_field=text_field, span_group=span_group)


def files_of(corpus: Sequence[str] | Texts) -> Iterator[Path]:
    """Yield the files that hold the whole corpus, if some do."""
    if not isinstance(corpus, Texts) and "-" not in corpus:
        yield from corpus_files(corpus, Notes())
