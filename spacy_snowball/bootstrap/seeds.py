"""Find the user's example rows in the text, or say why they are not there."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from difflib import get_close_matches

from ..candidates.collection import Collection
from ..candidates.schema import Schema
from ..candidates.sightings import Sightings
from ..errors import SnowballError
from ..language.spelling import caseless, plain
from ..mentions.directory import count_forms
from ..mentions.identity import identity
from ..mentions.labels import NOUN_PHRASE, PERSON, PLACE

Rows = Sequence[Sequence[str]]
# A second label is an argument's too if this many of its seeds, and this share, mostly have it.
SECOND_LABEL_SEEDS, SECOND_LABEL_SHARE = 2, 0.3


def check_rows(rows: Iterable[Sequence[str]], width: int | None = None) -> list[tuple[str, ...]]:
    """Return rows of `width` names each. Without a width they are the seeds, of which there must be some."""
    checked = [(row,) if isinstance(row, str) else tuple(row) for row in rows]
    if width is None and not checked:
        raise SnowballError("There are no seeds. Give a few true rows, such as ('Microsoft', 'Redmond').")
    for row in checked:
        expected = width or max(len(checked[0]), 2)
        if len(row) != expected or not all(isinstance(cell, str) and cell.strip() for cell in row):
            raise SnowballError(f"Each example must have {expected} names, but one is {row!r}.")
    return checked


def require_schema(rows: Rows, collection: Collection, chosen: Schema | None = None) -> Schema:
    """Return the schema that the user chose, or else the seeds' own, or say what keeps them from having one."""
    if chosen and len(chosen.types) != len(rows[0]):
        raise SnowballError(
            f"The types {chosen} are for {len(chosen.types)} arguments, but the seeds have {len(rows[0])}."
        )
    if schema := chosen or infer_schema(rows, collection):
        return schema
    names = untagged_column(rows, collection)
    examples = ", ".join(map(repr, list(dict.fromkeys(names))[:3]))
    if not in_text(names, collection):
        raise SnowballError(f"The text never has {examples}, in those spellings. Choose seeds that it mentions.")
    raise SnowballError(
        f"{examples}: these are in the text, but are not entities. For noun phrases, name the type NP, as in "
        "--types NP,NP. For a list of terms, pass --terms LABEL=FILE. For your own recogniser, pass --model."
    )


def untagged_column(rows: Rows, collection: Collection) -> Sequence[str]:
    """Return the first column in which no seed is an entity, or nothing."""
    labels = labels_of((cell for row in rows for cell in row), collection)
    return next((column for column in zip(*rows, strict=True) if not any(labels[cell] for cell in column)), ())


def labels_of(names: Iterable[str], collection: Collection) -> dict[str, Counter[str]]:
    """Return how often the text mentions each name under each label."""
    lexicon = collection.lexicon
    by_key = defaultdict(set)
    labels: dict[str, Counter[str]] = {}
    for name in names:
        labels[name] = Counter()
        for label in ("", PLACE, PERSON):
            by_key[identity(name, label, lexicon)].add(name)

    def names_of(own_key: str) -> set[str]:
        return by_key.get(own_key) or by_key.get(own_key.partition(",")[0]) or set()

    for form, count in count_forms(collection.tables, lambda form: bool(names_of(form.own_key))).items():
        for name in names_of(form.own_key):
            labels[name][form.label] += count
    return labels


def infer_schema(rows: Rows, collection: Collection) -> Schema | None:
    """Give each argument the label that its seeds mostly have, or return None if some argument's have none."""
    labels = labels_of((cell for row in rows for cell in row), collection)
    types = []
    for column in zip(*rows, strict=True):
        shares: Counter[str] = Counter()
        winners: Counter[str] = Counter()
        for seen in filter(None, (labels[cell] for cell in set(column))):
            shares.update({label: count / seen.total() for label, count in seen.items()})
            winners[max(sorted(seen), key=lambda label: (label != NOUN_PHRASE, seen[label]))] += 1
        if not winners:
            return None
        first = max(sorted(winners), key=lambda label: (winners[label], shares[label]))
        least = max(SECOND_LABEL_SEEDS, SECOND_LABEL_SHARE * winners.total())
        types.append((first, *sorted(label for label in winners if label != first and winners[label] >= least)))
    return Schema(tuple(types))


def in_text(names: Iterable[str], collection: Collection) -> set[str]:
    """Return those of the names that the text has at all, as entities or not."""
    unseen = {name: re.compile(r"\s+".join(map(re.escape, plain(name).lower().split()))) for name in names}
    seen = set()
    for shard in range(len(collection.tables)):
        text = plain("\n\n".join(document.text for document in collection.documents(shard))).lower() if unseen else ""
        for name, pattern in list(unseen.items()):
            if any(_is_whole_word(text, *found.span()) for found in pattern.finditer(text)):
                seen.add(name)
                del unseen[name]
    return seen


def explain_missing(rows: Rows, sightings: Sightings) -> dict[tuple[str, ...], str]:
    """Return the likely reason for each row that is no candidate."""
    missing = [tuple(row) for row in rows if not sightings.of_row(row).any()]
    if not missing:
        return {}
    directory = sightings.directory
    unknown = {(cell, n) for row in missing for n, cell in enumerate(row) if not directory.find(cell, n)}
    labels = labels_of({cell for cell, _ in unknown}, sightings.collection)
    written = in_text([cell for cell, seen in labels.items() if not seen], sightings.collection)

    def reason(row: tuple[str, ...]) -> str:
        if len(row) == 2 and sightings.of_row(row[::-1]).any():
            return "its columns seem to be swapped"
        for n, cell in enumerate(row):
            if (cell, n) not in unknown:
                continue
            if labels[cell]:
                wanted = "|".join(sightings.schema.types[n])
                return f"{cell!r} is tagged as {labels[cell].most_common(1)[0][0]}, not {wanted}; see --types"
            if cell in written:
                return f"{cell!r} is in the text, but is not tagged as an entity"
            key = caseless(cell)
            close = get_close_matches(key, [other for other in directory.keys if other[:1] == key[:1]], 1, 0.8)
            hint = f"; did you mean {directory.name(directory.keys.index(close[0]))!r}?" if close else ""
            return f"the text never has {cell!r} in that spelling{hint}"
        return f"the names are never in one sentence, within {sightings.schema.max_gap} words of each other"

    return {row: reason(row) for row in missing}


def _is_whole_word(text: str, start: int, end: int) -> bool:
    return not any(edge.isascii() and edge.isalnum() for edge in (text[start - 1 : start], text[end : end + 1]))
