"""Read what the user says of each document: whether it is relevant and, if asked for, its answer keys."""

import json
import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import chain
from pathlib import Path
from typing import Any

from ..corpus.document import Document
from ..corpus.reading import read_corpus
from ..errors import SnowballError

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
