"""Read what the user gives for roles: the classes, each document's relevance, and any answer keys."""

import json
import re
import unicodedata
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import chain
from pathlib import Path
from typing import Any

from ..corpus.reading import read_corpus
from ..corpus.records import Document
from ..corpus.tables import read_rows
from ..errors import SnowballError
from .patterns import WORDS

Keys = Mapping[str, Sequence[Sequence[str]]]  # each role's entities, and each entity's accepted mentions

TRUTHS = dict.fromkeys(("true", "yes", "y", "1", "1.0", "relevant"), True) | dict.fromkeys(
    ("false", "no", "n", "0", "0.0", "irrelevant"), False
)
KEYS_EXAMPLE = '{"product": ["the heaters"]}'
FOLDER = re.compile(r"(ir|(?:not|non)[-_ ]?)?relevant", re.IGNORECASE)


@dataclass(frozen=True, slots=True)
class Mark:
    relevant: bool
    keys: Keys | None = None


def truth(value: object) -> bool | None:
    return TRUTHS.get(str(value).strip().lower())


def read_marked(
    sources: Sequence[str], irrelevant: Sequence[str] = (), *, keys: bool = False, text_field: str | None = None
) -> Iterator[tuple[Document, Mark]]:
    """Yield each document, stripped of its fields, and its mark. `roles` is looked at only with `keys`."""
    groups: dict[bool | None, list[str]] = {True: [], False: [*irrelevant], None: []}
    for source in chain.from_iterable(map(_parts, sources)):
        named = FOLDER.fullmatch(Path(source).name.partition(".")[0])
        groups[not named[1] if named else True if irrelevant else None].append(source)
    ids: set[str] = set()
    for default, group in groups.items():
        for document in read_corpus(group, text_field=text_field) if group else ():
            doc_id = document.id
            while doc_id in ids:
                doc_id += "#2"
            ids.add(doc_id)
            yield replace(document, id=doc_id, spans=None, fields={}), _mark(document, default, keys)


def read_gold(path: Path) -> tuple[dict[str, Keys], dict[str, Keys]]:
    """Return each document's `roles` keys and its `optional` ones. One that is marked irrelevant needs neither."""
    gold, optional = {}, {}
    for document in read_corpus([path]):
        keys = read_keys(document)
        if keys is not None or truth(_field(document, "relevant")) is False:
            gold[document.id], optional[document.id] = keys or {}, read_keys(document, "optional") or {}
    if not any(gold.values()):
        raise SnowballError(f"No document of {path} has a `roles` field, such as {KEYS_EXAMPLE}.")
    return gold, optional


def read_keys(document: Document, field: str = "roles") -> Keys | None:
    """Return None if the document has no such field. A lone string may stand for a list of one."""
    value = _field(document, field)
    try:
        roles = json.loads(value or "null") if isinstance(value, str) else value
        return roles if roles is None else as_keys(roles)
    except (ValueError, TypeError, AttributeError):
        raise SnowballError(
            f"In the document {document.id!r}, {field!r} is {value!r:.80}. "
            f"Give the texts that fill each role, as in {KEYS_EXAMPLE}."
        ) from None


def as_keys(roles: Mapping[str, Any]) -> Keys:
    def listed(value: Any) -> list[Any]:
        return [item for item in ([value] if isinstance(value, str) else value or ()) if item]

    return {role: [list(map(str.strip, listed(entity))) for entity in listed(found)] for role, found in roles.items()}


def _parts(source: str) -> list[str]:
    """Return the folders `relevant` and `irrelevant`, if the source holds just those."""
    children = [path for path in sorted(Path(source).glob("[!.]*")) if source and path.is_dir()]
    is_split = len(children) == 2 and all(FOLDER.fullmatch(path.name) for path in children)
    return list(map(str, children)) if is_split else [source]


def _mark(document: Document, default: bool | None, with_keys: bool) -> Mark:
    keys = read_keys(document) if with_keys else None
    if (value := _field(document, "relevant")) not in (None, ""):
        relevant = truth(value)
    else:
        relevant = any(keys.values()) if default is None and keys is not None else default
    if relevant is None:
        problem = "has no `relevant` field" if value in (None, "") else f"has {value!r:.40} as `relevant`"
        raise SnowballError(
            f"The document {document.id!r} {problem}. Mark each document true or false, or keep them in two folders "
            "called relevant and irrelevant, or name the irrelevant ones with --irrelevant."
        )
    return Mark(relevant, {} if with_keys and keys is None and not relevant else keys)


def _field(document: Document, name: str) -> Any:
    return next((document.fields[key] for key in document.fields if key.strip().lower() == name), None)


EXAMPLE = "class,extract,words\nproduct,yes,toys helmets heaters\nmaker,no,company manufacturer importer"


@dataclass(frozen=True, slots=True)
class Classes:
    """Example nouns or entity types for each class. Those in `roles` are to be filled."""

    words: Mapping[str, Sequence[str]]
    roles: Sequence[str]

    def __post_init__(self) -> None:
        if not self.roles:
            raise SnowballError(f"None of the classes {list(self.words)} is a role. Put yes under `extract` for one.")
        for name in (*self.roles, *self.words):
            if not self.words.get(name) or isinstance(self.words[name], str):
                raise SnowballError(f"The class {name!r} has no list of example words. Give it about ten nouns.")


def read_classes(path: Path) -> Classes:
    """Without an `extract` column every class is a role. A class may take several rows, and its words several cells."""
    header, *rows = read_rows(path) or [[]]
    header = [cell.lower() for cell in header]
    if not {"class", "words"} <= set(header):
        raise SnowballError(f"{path} needs the columns class and words, but has {header}. For example:\n{EXAMPLE}")
    word_columns = [n for n in range(header.index("words"), len(header)) if header[n] in ("words", "")]
    words: dict[str, list[str]] = {}
    extracted: dict[str, bool] = {}
    for row in rows:
        name = row[header.index("class")]
        mark = row[header.index("extract")] if "extract" in header else "yes"
        if not name:
            raise SnowballError(f"{path}: the row {row} names no class. Fill in its first cell.")
        if (extract := truth(mark)) is None or extracted.setdefault(name, extract) != extract:
            raise SnowballError(f"{path}: `extract` is {mark!r} for {name!r}. Give each class either yes or no.")
        words.setdefault(name, []).extend(word for n in word_columns for word in re.findall(r"[^\s,;|]+", row[n]))
    return Classes(words, [name for name in words if extracted[name]])


AFTER_HEAD = re.compile(rf",\s|[(\[]|\s(?:--?|[–—]|{'|'.join(WORDS['after_head'] + WORDS['relative_pronouns'])})\s")


NOT_IN_HEAD = re.compile(rf"{WORDS['possessive_marker']}\b|\.")


def head_noun(phrase: str) -> str:
    """Return the last word before any preposition, comma or bracket, without case or possessive."""
    plain = " ".join(unicodedata.normalize("NFKC", phrase).casefold().replace("’", "'").split())
    parts = (re.findall(r"\w+", NOT_IN_HEAD.sub("", part)) for part in AFTER_HEAD.split(plain))
    return next((words[-1] for words in parts if words), "")


def key_heads(keys: Keys, role: str) -> set[str]:
    return {head_noun(mention) for entity in keys.get(role, ()) for mention in entity}
