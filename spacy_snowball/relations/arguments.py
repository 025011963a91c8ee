"""Work out from the seeds what kind of thing each argument is, and so what must be looked for."""

from collections import Counter
from collections.abc import Sequence

import regex

from ..config import Rows
from ..corpus.examples import Examples
from ..entities.codes import CODE, shape_of
from ..entities.mentions import NOUN_PHRASE, PEOPLE, PLACES, QUANTITIES, MentionSources
from ..entities.values import value_reader
from ..errors import SnowballError
from ..lang.lexicon import Lexicon
from ..progress import logger
from .corpus import AnnotatedCorpus
from .missing import EXPLAINED, in_text, labels_of
from .request import RunConfig
from .statements import Schema

# A second label is an argument's too if this many of its seeds, and this share, mostly have it.
SECOND_LABEL_SEEDS, SECOND_LABEL_SHARE = 2, 0.3


def settle_seeds(config: RunConfig, corpus: AnnotatedCorpus) -> tuple[Examples, Schema]:
    """Decide what only the corpus can show: the arguments' types, and whether a doubtful header is a row."""
    seeds, types = config.seeds, config.types
    if seeds.types and not types:  # A peer's seed file may name another tagger's labels: its LOC is spaCy's GPE.
        labels = labels_of((cell for row in seeds.rows for cell in row), corpus)
        if all(any(label in labels[row[n]] for row in seeds.rows) for n, label in enumerate(seeds.types)):
            types = ",".join(seeds.types)
    schema = require_schema(seeds.rows, corpus, Schema.parse(types) if types else None)
    if seeds.header_may_be_a_row:
        labels = labels_of(seeds.columns, corpus)
        fits = [not labels[cell].keys().isdisjoint(own) for cell, own in zip(seeds.columns, schema.types, strict=True)]
        if all(fits) and not schema.only_noun_phrases:  # Any header is noun phrases, so that proves nothing.
            return seeds.with_header_as_row(), schema
        if not "".join(seeds.columns).islower():
            logger.warning(f"{' / '.join(seeds.columns)} was taken for a header. If it is a seed, put one above it.")
    return seeds, schema


def vouched_names(rows: Rows, schema: Schema, corpus: AnnotatedCorpus) -> dict[str, str]:
    """Return the seeds' names that the text never has under their argument's labels, with the label that is due."""
    labels = labels_of((cell for row in rows for cell in row), corpus)

    def fit(cells: Sequence[str]) -> list[bool]:
        return [not labels[cell].keys().isdisjoint(own) for cell, own in zip(cells, schema.types, strict=True)]

    rows = [row for row in rows if not all(fit(row[::-1]))]  # Swapped columns are reported, not relabelled.
    return {
        cell: own[0]
        for row in rows
        for cell, own, fits in zip(row, schema.types, fit(row), strict=True)
        if not fits and own[0] not in QUANTITIES
    }


def sources_for(config: RunConfig, lexicon: Lexicon) -> MentionSources:
    """Return what must be looked for, going by the types that the user chose or else by the look of the seeds."""
    regexes = dict(config.regex)
    chosen = Schema.parse(config.types).types if config.types else ()
    has_values = False
    for n, cells in enumerate(zip(*config.seeds.rows, strict=True)):
        with_digits = [cell for cell in cells if any(map(str.isdigit, cell))]
        if 2 * sum(value_reader(lexicon).read(cell) is not None for cell in with_digits) >= len(cells):
            has_values = True
        elif not any(regex.fullmatch(given, cells[0]) for given in config.regex.values()) and (
            shape := shape_of(cells)
        ):
            label = chosen[n][0] if n < len(chosen) else CODE + str(n + 1) * (CODE in regexes)
            regexes |= {label: shape} if label.startswith(CODE) and label not in regexes else {}
    # Only a reader can tell which of all noun phrases are meant.
    has_nouns = (
        bool(config.meaning)
        and not config.terms
        and any(
            2 * sum(cell.islower() and cell[0].isalpha() for cell in cells) > len(cells)
            for cells in zip(*config.seeds.rows, strict=True)
        )
    )
    sources = MentionSources(
        span_group=config.span_group,
        terms=config.terms,
        regexes=tuple(regexes.items()),
        values=has_values,
        noun_phrases=has_nouns,
    )
    return sources.for_labels({label for labels in chosen for label in labels})


def require_schema(rows: Rows, corpus: AnnotatedCorpus, chosen: Schema | None = None) -> Schema:
    """Return the schema that the user chose, or else the seeds' own, or say what keeps them from having one."""
    if schema := chosen or infer_schema(rows, corpus):
        return schema
    names = untagged_column(rows, corpus)
    examples = ", ".join(map(repr, list(dict.fromkeys(names))[:3]))
    if len(rows[0]) > 2 and (position := list(zip(*rows, strict=True)).index(tuple(names))) >= 2:
        examples += f" (every column of the seeds is an argument, so remove column {position + 1} if it holds notes)"
    if not in_text(names[:EXPLAINED], corpus):
        raise SnowballError(f"The text never has {examples}, in those spellings. Choose seeds that it mentions.")
    raise SnowballError(
        f"{examples}: these are in the text, but are not entities. Say what the columns are with --meaning, "
        "or take any noun phrase with --types NP,NP. "
        "For a list of terms, pass --terms LABEL=FILE. For your own recogniser, pass --model."
    )


def untagged_column(rows: Rows, corpus: AnnotatedCorpus) -> Sequence[str]:
    """Return the first column in which no seed is an entity, or nothing."""
    labels = labels_of((cell for row in rows for cell in row), corpus)
    return next((column for column in zip(*rows, strict=True) if not any(labels[cell] for cell in column)), ())


def infer_schema(rows: Rows, corpus: AnnotatedCorpus) -> Schema | None:
    """Give each argument the label that its seeds mostly have, or return None if some argument's have none."""
    labels = labels_of((cell for row in rows for cell in row), corpus)
    types = []
    for column in zip(*rows, strict=True):
        shares: Counter[str] = Counter()
        winners: Counter[str] = Counter()
        for seen in filter(None, (labels[cell] for cell in set(column))):
            shares.update({label: count / seen.total() for label, count in seen.items()})
            winners[max(sorted(seen), key=lambda label: (label != NOUN_PHRASE, seen[label]))] += 1
        if not winners and not corpus.sources.noun_phrases:
            return None
        winners = winners or Counter([NOUN_PHRASE])
        first = max(sorted(winners), key=lambda label: (winners[label], shares[label]))
        least = max(SECOND_LABEL_SEEDS, SECOND_LABEL_SHARE * winners.total())
        # Taggers cannot tell a town from a region, but a person who is taken for a firm is only a mistake.
        seconds = [label for label in sorted(winners) if label != first and PEOPLE.isdisjoint({first, label})]
        types.append((first, *(label for label in seconds if winners[label] >= least or {first, label} <= PLACES)))
    return Schema(tuple(types))
