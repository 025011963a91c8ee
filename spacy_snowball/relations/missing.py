"""Look for the user's names in the text, and say why a row is not there."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import replace
from difflib import get_close_matches
from itertools import permutations

from ..config import Rows
from ..entities.index import count_forms
from ..entities.normalize import normalizer
from ..errors import SnowballError
from ..lang.text import caseless, plain, straightened
from ..result import MissingSeed, Result
from .corpus import AnnotatedCorpus
from .occurrences import Occurrences
from .request import RunConfig

EXPLAINED = 20  # missing seeds


def labels_of(names: Iterable[str], corpus: AnnotatedCorpus) -> dict[str, Counter[str]]:
    """Return how often the text mentions each name under each label."""
    lexicon = corpus.lexicon
    by_key = defaultdict(set)
    labels: dict[str, Counter[str]] = {}
    for name in names:
        labels[name] = Counter()
        for label in ("", *lexicon.normalizers):
            by_key[normalizer(label, lexicon).key(name)].add(name)

    def names_of(own_key: str) -> set[str]:
        return by_key.get(own_key) or by_key.get(own_key.partition(",")[0]) or set()

    for form, count in count_forms(corpus.tables, lambda form: bool(names_of(form.own_key))).items():
        for name in names_of(form.own_key):
            labels[name][form.label] += count
    return labels


def in_text(names: Iterable[str], corpus: AnnotatedCorpus) -> set[str]:
    """Return those of the names that the text has at all, as entities or not."""
    unseen = {name: re.compile(r"\s+".join(map(re.escape, straightened(name).lower().split()))) for name in names}
    seen = set()
    for shard in range(len(corpus.tables)):
        text = (
            plain("\n\n".join(document.text for document in corpus.documents(shard)), corpus.lexicon).lower()
            if unseen
            else ""
        )
        for name, pattern in list(unseen.items()):
            if any(_is_whole_word(text, *found.span()) for found in pattern.finditer(text)):
                seen.add(name)
                del unseen[name]
    return seen


def explain_missing(rows: Rows, occurrences: Occurrences) -> dict[tuple[str, ...], str]:
    """Return the likely reason for each row that is no candidate."""
    missing = [tuple(row) for row in rows if not occurrences.rows_named(row)]
    if not missing:
        return {}
    index = occurrences.index
    unknown = {(cell, n) for row in missing[:EXPLAINED] for n, cell in enumerate(row) if not index.find(cell, n)}
    labels = labels_of({cell for cell, _ in unknown}, occurrences.corpus)
    written = in_text([cell for cell, seen in labels.items() if not seen], occurrences.corpus)

    def reason(row: tuple[str, ...]) -> str:
        if len(row) == 2 and occurrences.rows_named(row[::-1]):
            return "its columns seem to be swapped"
        for n, cell in enumerate(row):
            if (cell, n) not in unknown:
                continue
            if labels[cell]:
                wanted = "|".join(occurrences.schema.types[n])
                return f"{cell!r} is tagged as {labels[cell].most_common(1)[0][0]}, not {wanted}; see --types"
            if cell in written:
                return f"{cell!r} is in the text, but is not tagged as an entity"
            key = caseless(cell)
            close = get_close_matches(key, [other for other in index.keys if other[:1] == key[:1]], 1, 0.8)
            hint = f"; did you mean {index.name(index.keys.index(close[0]))!r}?" if close else ""
            return f"the text never has {cell!r} in that spelling{hint}"
        if any(f" {caseless(one)} " in f" {caseless(other)} " for one, other in permutations(row, 2)):
            return "one name is part of the other, and an argument that lies inside another is not paired with it"
        return f"the names are never in one sentence, within {occurrences.schema.max_gap} words of each other"

    # Each reason costs a search of the corpus.
    return {row: reason(row) if n < EXPLAINED else "the text does not state it" for n, row in enumerate(missing)}


def with_missing_seeds(result: Result, config: RunConfig, occurrences: Occurrences) -> Result:
    reasons = explain_missing(config.seeds.rows, occurrences)
    return replace(result, missing_seeds=[MissingSeed(cells=cells, reason=reason) for cells, reason in reasons.items()])


def refuse_swapped(config: RunConfig, occurrences: Occurrences) -> None:
    """A negative seed that the text lacks is no mistake, but one that it has the other way round probably is."""
    pairs = [row for row in config.negative_seeds if len(row) == 2 and not config.siblings]
    if swapped := [row for row in pairs if not occurrences.rows_named(row) and occurrences.rows_named(row[::-1])]:
        raise SnowballError(
            f"The negative seed {' / '.join(swapped[0])} is in the text only the other way round. Put the columns in "
            f"the seeds' order, or give them the seeds' header: {', '.join(config.seeds.columns)}."
        )


def _is_whole_word(text: str, start: int, end: int) -> bool:
    return not any(edge.isascii() and edge.isalnum() for edge in (text[start - 1 : start], text[end : end + 1]))
