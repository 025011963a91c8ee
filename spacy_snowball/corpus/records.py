"""A document, and how one is made of a record: a value of a JSON file, or a row of a table."""

import json
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import chain, islice, repeat
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

from ..errors import SnowballError
from .files import MAX_LINE_CHARACTERS, join_lines
from .sheets import NumberedRow, cell_text

if TYPE_CHECKING:
    from spacy.tokens import Span


class Entity(NamedTuple):
    """A labelled stretch of a text, in characters."""

    start: int
    end: int
    label: str


class LinkedEntity(NamedTuple):
    """Spans with one `id` are one entity. It is empty if the user gave none."""

    start: int
    end: int
    label: str
    id: str = ""


@dataclass(frozen=True, slots=True)
class Document:
    """One text. `spans` is None where the user marked no entities, and `fields` holds the record's other keys."""

    id: str
    text: str
    spans: tuple[Entity, ...] | None = None
    fields: Mapping[str, Any] = field(default_factory=dict)
    offset: int = 0  # of a passage, in the long document that it was cut from
    ids: Sequence[str] = ()  # of the spans, if any has one

    @property
    def linked_spans(self) -> list[LinkedEntity]:
        return [LinkedEntity(*span, key) for span, key in zip(self.spans or (), self.ids or repeat(""), strict=False)]


JSON_SUFFIXES = (".json", ".jsonl", ".ndjson")
DECODER = json.JSONDecoder(strict=False)
BLANK = re.compile(r"[\s\ufeff]*")  # Files joined with `cat` have byte-order marks inside.
OPENING = re.compile(r'\s*(\{\s*"|\[\s*\{|\[\s*\[?\s*".*"\s*\]?\s*[,\]])')


def looks_like_json(head: list[str]) -> bool:
    return OPENING.match("".join(head)) is not None


def read_json(path: Path, lines: Iterator[str]) -> Iterator[tuple[int, Any]]:
    """Yield each top-level value with the line on which it starts."""
    first = True
    for number, line in enumerate(lines, 1):
        try:
            value = DECODER.decode(line)
        except (ValueError, RecursionError) as error:
            if BLANK.fullmatch(line):
                continue
            # A first value that runs past its line shows that this is not JSON Lines.
            if first and getattr(error, "pos", 0) >= len(line.rstrip()):
                line = _whole(path, chain([line], lines))
            yield from _values(path, line, number)
        else:
            yield number, value
        first = False


def records_in(value: Any) -> list[Any]:
    """Return the items of an array, or of the one array of objects in a wrapper such as {"data": [...]}."""
    if isinstance(value, dict):
        arrays = [key for key, item in value.items() if isinstance(item, list) and item and isinstance(item[0], dict)]
        return value[arrays[0]] if len(arrays) == 1 and arrays[0] not in ("spans", "ents") else [value]
    return value if isinstance(value, list) else [value]


def _whole(path: Path, lines: Iterator[str]) -> str:
    if len(text := join_lines(lines, MAX_LINE_CHARACTERS)) > MAX_LINE_CHARACTERS:
        raise SnowballError(
            f"{path} is past the limit of {MAX_LINE_CHARACTERS:,} characters for JSON. "
            "Convert it to JSON Lines, which has no such limit, as in `jq -c '.[]'`."
        )
    return text


def _values(path: Path, text: str, first_line: int) -> Iterator[tuple[int, Any]]:
    line, start, end = first_line, 0, 0
    while (blank := BLANK.match(text, end)) and blank.end() < len(text):
        line += text.count("\n", start, blank.end())
        start = blank.end()
        try:
            value, end = DECODER.raw_decode(text, start)
        except json.JSONDecodeError as error:
            position = min(error.pos, len(text.rstrip()))
            line += text.count("\n", start, position)
            raise SnowballError(
                f"{path}, line {line}: not valid JSON ({error.msg.removesuffix(' at')}, near "
                f"{text[max(0, position - 30) : position + 30].strip()!r}). Correct the line or remove it."
            ) from None
        except (ValueError, RecursionError):
            raise SnowballError(f"{path}, line {line}: nested too deeply, or holds too long a number.") from None
        yield line, value


SURROGATE = re.compile("[\ud800-\udfff]")
MAX_NESTING = 100
MAX_TITLE_ROWS = 100


@dataclass(frozen=True, slots=True)
class Layout:
    """Where a record keeps its text and its entities."""

    text_field: str = "text"
    span_group: str | None = None


class NoTextColumnError(SnowballError):
    """A table has no header that names the column of texts."""


def json_documents(name: object, values: Iterator[tuple[int, Any]], layout: Layout) -> Iterator[Document]:
    head = list(islice(values, 2))
    for line, value in chain(head, values):
        # Only a file's sole object can be a wrapper: elsewhere, an inner array is a field, such as comments.
        if isinstance(value, dict) and (len(head) > 1 or _key(value, layout.text_field) is not None):
            yield to_document(value, f"{name}:{line}", layout)
            continue
        records = records_in(value)
        for number, record in enumerate(records, 1):
            place = f"{name}:{line}" if record is value else f"{name}:{line}[{number}]"
            if not isinstance(record, dict | str):
                raise SnowballError(f'{place}: {record!r:.60} is not a document. Write it as {{"text": "..."}}.')
            yield to_document(record if isinstance(record, dict) else {layout.text_field: record}, place, layout)


def table_documents(name: object, rows: Iterable[NumberedRow], layout: Layout) -> Iterator[Document]:
    filled = (row for row in rows if any(map(str.strip, row.cells)))
    header = _header(name, filled, layout.text_field)
    for line, cells in filled:
        if any(map(str.strip, cells[len(header) :])):
            raise SnowballError(
                f"{name}, line {line}: {len(cells)} cells under a header of {len(header)}. "
                "Put each text that holds the separator in quotes."
            )
        if [cell.strip().lower() for cell in cells] != header:
            # A column without a name is an index or a margin.
            record = {key: cell for key, cell in zip(header, cells + [""] * len(header), strict=False) if key}
            yield to_document(record, f"{name}:{line}", layout)


def to_document(record: dict[str, Any], place: str, layout: Layout) -> Document:
    """Use up the record. `place` names it in messages, and is its id if it has none."""
    if (text_key := _key(record, layout.text_field)) is None:
        raise SnowballError(
            f"{place}: no field is called {layout.text_field!r}; there are {list(record)!r:.200}. "
            "Name the one that holds the text with --text-field."
        )
    text = record.pop(text_key)
    if not isinstance(text, str | None):
        raise SnowballError(f"{place}: {text_key!r} holds {text!r:.60}. Make it one string, or use --text-field.")
    text = encodable(text or "")
    doc_id = cell_text(record.pop(_key(record, "id") or "id", None)).strip()
    spans = _pop_spans(record, place, layout.span_group)
    linked = {Entity(*one[:3]): one.id for one in sorted(_entity(span, text, place) for span in spans or ())}
    return Document(
        encodable(doc_id or place),
        text,
        None if spans is None else tuple(linked),
        record and _storable(record, place, MAX_NESTING),
        ids=tuple(linked.values()) if any(linked.values()) else (),
    )


def encodable(text: str) -> str:
    """Replace each half of an emoji, which JSON allows and UTF-8 does not, by one character, so offsets stay."""
    try:
        _ = text.isascii() or text.encode()
    except UnicodeEncodeError:
        return SURROGATE.sub("\ufffd", text)
    return text


def _key(keys: Iterable[str], name: str) -> str | None:
    return name if name in keys else next((key for key in keys if key.strip().lower() == name.lower()), None)


def _header(name: object, rows: Iterator[NumberedRow], text_field: str) -> list[str]:
    widest: list[str] = []
    for line, cells in islice(rows, MAX_TITLE_ROWS):
        header = [cell.strip().lower() for cell in cells]
        if (key := _key(header, text_field)) is not None:
            if header.count(key) > 1:
                raise SnowballError(f"{name}, line {line}: two columns are called {key!r}. Rename one.")
            return header
        widest = max(widest, cells, key=len)
    raise NoTextColumnError(
        f"{name}: no column is called {text_field!r}; the table starts with {[cell[:30] for cell in widest[:12]]}. "
        "Name the column of texts with --text-field, or add a header."
    )


def _pop_spans(record: dict[str, Any], place: str, group: str | None) -> list[Any] | None:
    spans = record.pop("spans", None)
    if isinstance(spans, str):
        try:
            spans = json.loads(spans.strip() or "null")
        except (ValueError, RecursionError):
            raise SnowballError(f"{place}: the spans {spans!r:.60} are not JSON. Write them with json.dumps.") from None
    if isinstance(spans, dict) and group is not None:  # As `Doc.to_json` writes them.
        spans = spans.get(group, [])
    elif (spans is None or isinstance(spans, dict)) and (spans == {} or "ents" in record):
        spans = record.pop("ents", None)
    if not isinstance(spans, list | None):
        raise SnowballError(f"{place}: the spans {spans!r:.60} are not a list. If they are groups, use --span-group.")
    return spans


def _entity(span: Any, text: str, place: str) -> LinkedEntity:
    values, given_id = span, None
    if isinstance(span, dict):
        values, given_id = (span.get("start"), span.get("end"), span.get("label")), span.get("kb_id")
    match values:
        case (int() | float() as start, int() | float() as end, str(label)) if label and start % 1 == end % 1 == 0:
            start, end = int(start), int(end)
        case _:
            raise SnowballError(f'{place}: {span!r:.100} is no span. Write {{"start": 0, "end": 7, "label": "ORG"}}.')
    if not 0 <= start < end <= len(text):
        problem = f"does not lie in the text, which has {len(text):,} characters"
    elif isinstance(span, dict) and span.get("text") not in (None, text[start:end]):
        problem = f"points at {text[start:end]!r:.60}"
    else:
        return LinkedEntity(start, end, encodable(label.strip()), encodable(cell_text(given_id)))
    raise SnowballError(f"{place}: the span {span!r:.100} {problem}. Count characters from 0, as Python's slices do.")


def _storable(value: Any, place: str, depth: int) -> Any:
    """Return the value as msgpack can store it."""
    if isinstance(value, str):
        return encodable(value)
    if not depth:
        raise SnowballError(f"{place}: a field is nested more than {MAX_NESTING} deep. Remove it.")
    if isinstance(value, dict):
        return {encodable(str(key)): _storable(item, place, depth - 1) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [_storable(item, place, depth - 1) for item in value]
    is_plain = isinstance(value, float | bytes | None) or (isinstance(value, int) and value.bit_length() <= 63)
    return value if is_plain else str(value)


def id_of(span: "Span") -> str:
    """Return the id that a linker or a ruler gave to a span."""
    return span.kb_id_ if span.kb_id_ not in ("", "NIL") else span.id_ or span[0].ent_id_
