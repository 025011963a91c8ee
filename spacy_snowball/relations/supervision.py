"""Find the user's rows in the text, or say why they are not there."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from difflib import get_close_matches
from itertools import permutations
from typing import Self

import regex

from ..arrays import Bools
from ..config import STRATEGIES, ComponentConfig, ExtractOptions, Rows, TermLists
from ..corpus.examples import Examples, check_rows
from ..entities.codes import CODE, shape_of
from ..entities.index import count_forms
from ..entities.mentions import NOUN_PHRASE, PEOPLE, PLACES, QUANTITIES, MentionSources
from ..entities.normalize import normalizer
from ..entities.values import value_reader
from ..errors import SnowballError
from ..lang.lexicon import Lexicon
from ..lang.text import caseless, plain, straightened
from ..output.answers import Answer, yes_or_no
from ..progress import logger
from ..result import MissingSeed, Result
from .corpus import AnnotatedCorpus
from .meaning import named_by
from .occurrences import Occurrences
from .statements import Schema

# A second label is an argument's too if this many of its seeds, and this share, mostly have it.
SECOND_LABEL_SEEDS, SECOND_LABEL_SHARE = 2, 0.3
EXPLAINED = 20  # missing seeds


class RunConfig(ComponentConfig, ExtractOptions):
    """All that decides a relation's table, with the small files read. `run.json` holds it."""

    corpus: Sequence[str] = ()
    seeds: Examples
    negative_seeds: Rows = ()
    terms: TermLists = ()
    siblings: Sequence[str] = ()  # the folders of all the relations that were learned in the same run

    def checked(self) -> Self:
        """Refuse choices that do not go together, and let the meaning name the columns."""
        if not self.seeds.rows and not (self.meaning and self.types):
            raise SnowballError("Give some example rows as seeds, or else both a --meaning and the arguments' --types.")
        if not self.meaning and (self.reader or self.reader_model or self.reads):
            raise SnowballError("A reader needs a --meaning, such as '{person} was born in {place}'.")
        if self.meaning and self.strategy != STRATEGIES[0]:
            raise SnowballError(f"The strategy {self.strategy} cannot learn from a --meaning. Leave one of them out.")
        seeds = named_by(self.meaning, self.seeds)
        if self.types and len(Schema.parse(self.types).types) != len(seeds.columns):
            raise SnowballError(
                f"The types {self.types} are for {len(Schema.parse(self.types).types)} arguments, "
                f"but the {'seeds have' if seeds.rows else 'meaning has'} {len(seeds.columns)}."
            )
        negative_seeds = check_rows(self.negative_seeds, len(seeds.columns))
        return self.model_copy(update={"seeds": seeds, "negative_seeds": negative_seeds})


@dataclass(frozen=True, kw_only=True)
class Supervision:
    """The user's word, from seeds and answers."""

    true: Bools  # (facts,)
    false: Bools  # (facts,)
    answered: Bools  # (facts,): known only from an answer
    # (occurrences,): of the very rows that the user called true, and false
    affirmed: Bools
    denied: Bools
    patterns: Mapping[str, bool]

    @classmethod
    def of(cls, occurrences: Occurrences, config: RunConfig, answers: Sequence[Answer]) -> Self:
        of_rows, facts_of = occurrences.of_rows, occurrences.facts_of
        seeds, negatives = of_rows(config.seeds.rows), of_rows(config.negative_seeds)
        rows = yes_or_no(answers, "row")
        yes, no = (of_rows(row for row in rows if rows[row] == said) for said in (True, False))
        if not seeds.any() and not config.meaning:
            reasons = explain_missing(config.seeds.rows[:10], occurrences)
            listed = "".join(f"\n  {' / '.join(row)}: {reason}" for row, reason in reasons.items())
            raise SnowballError(f"No seed was found as {occurrences.schema} in one sentence.{listed}")
        if both := occurrences.fact[seeds & negatives].tolist():
            raise SnowballError(f"{occurrences.spell(both[0])} is both a seed and a negative seed. Remove it from one.")
        denied = no | (negatives & ~yes)
        affirmed = (seeds | yes) & ~denied
        if not (true := facts_of(affirmed)).any() and not config.meaning:
            raise SnowballError("The answers deny every seed. Change the seeds, or those answers.")
        return cls(
            true=true,
            false=facts_of(denied) & ~true,
            answered=facts_of(yes | no) & ~facts_of(seeds),
            affirmed=affirmed,
            denied=denied,
            patterns={text: is_right for (text,), is_right in yes_or_no(answers, "pattern").items()},
        )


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


def _is_whole_word(text: str, start: int, end: int) -> bool:
    return not any(edge.isascii() and edge.isalnum() for edge in (text[start - 1 : start], text[end : end + 1]))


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
