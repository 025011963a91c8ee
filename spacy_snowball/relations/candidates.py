"""Find every tuple of mentions that could state the relation, with the words around it."""

from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np

from ..arrays import Bools, Ints, numbered, pair_codes, spread
from ..corpus.records import Document
from ..entities.mentions import (
    DOCUMENT,
    END,
    FORM,
    NOUN_PHRASE,
    START,
    Form,
    MentionTable,
    sentence_numbers,
)
from ..entities.segment import POSSESSIVE
from ..errors import SnowballError
from ..execution.cache import stage
from ..lang.lexicon import Lexicon
from . import clauses
from .statements import REFERRING, SIDE_TERMS, Context, Contexts, Schema, slot
from .wording import Wording, read_wording

# Only overlapping spans can crowd so many into the reach of one argument.
MAX_NEIGHBOURS = 100
MAX_LINK_OF_NOUN_PHRASES = 4


class Tuples(NamedTuple):
    """`mentions` is (statements, arguments), into a `MentionTable`; `context` is (statements,), into `contexts`."""

    mentions: Ints
    context: Ints
    contexts: Sequence[str]  # packed


@stage(version=2)
def build_shard(
    documents: Sequence[Document], table: MentionTable, schema: Schema, lexicon: Lexicon
) -> tuple[Any, ...]:
    """Return the shard's `Tuples`."""
    # (arguments, mentions): whether each could be that argument
    fits = np.array([[form.label in own for form in table.forms] for own in schema.types], bool)[:, table.rows[:, FORM]]
    chosen = np.flatnonzero(_in_promising_sentence(table.rows, fits, schema))
    if not len(chosen):
        return np.zeros((0, len(schema.types)), np.int32), np.zeros(0, np.int32), []
    wanted = np.logical_or.reduce(fits[:, chosen])
    wording = read_wording(documents, table.rows[chosen], table.forms, wanted, schema, lexicon)
    chosen = chosen[wanted]
    pairing = _Pairing(table.rows[chosen], table.forms, wording)
    tuples = pairing.tuples(fits[:, chosen], schema, documents)
    contexts = list(pairing.contexts(tuples, lexicon))
    if schema.only_noun_phrases:
        kept = [n for n, context in enumerate(Contexts(contexts)) if _links_directly(context)]
        tuples, contexts = tuples[kept], [contexts[n] for n in kept]
    return chosen[tuples].astype(np.int32), numbered(contexts), list(dict.fromkeys(contexts))


def _links_directly(context: Context) -> bool:
    """Nearly every sentence has several noun phrases, and they relate only to their neighbours or across a list."""
    linking = context.core.split()
    return 0 < len(linking) <= MAX_LINK_OF_NOUN_PHRASES and f"<{NOUN_PHRASE}>" not in linking


def _in_promising_sentence(rows: Ints, fits: Bools, schema: Schema) -> Bools:
    """Mark the mentions whose sentence has something for every argument, so that no other is tokenised."""
    sentence = sentence_numbers(rows)
    needed = map(schema.types.count, schema.types)
    return np.all([np.bincount(sentence, one)[sentence] >= n for one, n in zip(fits, needed, strict=True)], axis=0)


class _Pairing:
    """The mentions that could be arguments, in the text's order. A tuple is a row of indices into them."""

    def __init__(self, rows: Ints, forms: Sequence[Form], wording: Wording) -> None:
        self._rows, self._wording, form = rows, wording, rows[:, FORM]
        self._labels = np.array([f"<{one.label}>" for one in forms], object)[form]
        self._key = numbered(one.key for one in forms)[form]
        self._thing = numbered((one.key, one.legal_form) for one in forms)[form]
        self._refers = np.array([not one.spelling for one in forms])[form]
        sentence = pair_codes(*wording.sentences.T)
        self._first_of_sentence = np.searchsorted(sentence, sentence)
        self._end_of_sentence = np.searchsorted(sentence, sentence, side="right")

    def tuples(self, fits: Bools, schema: Schema, documents: Sequence[Document]) -> Ints:
        """Return each way to fill the arguments, in the schema's order, from mentions within reach of the first."""
        starts, ends = self._wording.spans.T
        beyond = np.minimum(np.searchsorted(starts, ends + schema.max_gap, side="right"), self._end_of_sentence)
        if len(crowded := np.flatnonzero(beyond - np.arange(len(beyond)) > MAX_NEIGHBOURS + 1)):
            raise SnowballError(
                f"Document {documents[self._rows[crowded[0], DOCUMENT]].id!r} has over {MAX_NEIGHBOURS} entities "
                f"within {schema.max_gap} words of each other. Remove the spans that overlap."
            )
        found = []
        for leader in range(1 if schema.symmetric else len(fits)):
            filled = np.flatnonzero(fits[leader])[:, None]
            others = [argument for argument in range(len(fits)) if argument != leader]
            for argument in others:
                which, near = spread(filled[:, 0] + 1, beyond[filled[:, 0]])
                is_possible = fits[argument, near] & self._are_apart(filled[which], near[:, None]).all(axis=1)
                filled = np.column_stack([filled[which], near])[is_possible]
            found.append(filled[:, np.argsort([leader, *others])])
        tuples = np.concatenate(found)
        tuples = tuples[~self._is_roundabout(tuples)]
        return tuples[np.argsort(tuples.min(axis=1), kind="stable")]

    def contexts(self, tuples: Ints, lexicon: Lexicon) -> Iterator[str]:
        terms, spans, sentences = self._wording
        ordered = np.sort(tuples, axis=1)
        bounds, outer = sentences[ordered[:, 0]], ordered[:, [0, -1]]
        offsets = (spans[ordered] - bounds[:, :1, None]).reshape(-1, 2 * tuples.shape[1])
        columns = (bounds, tuples.argsort(axis=1), offsets, self._labels[outer], self._refers[outer].any(axis=1))
        for (start, end), *rest in zip(*(column.tolist() for column in columns), strict=True):
            yield _context(terms[start:end], lexicon, *rest)

    def _are_apart(self, ones: Ints, others: Ints) -> Bools:
        start, end = self._rows[:, START], self._rows[:, END]
        overlap = (start[ones] < end[others]) & (start[others] < end[ones])
        return ~overlap & (self._thing[ones] != self._thing[others])

    def _is_roundabout(self, tuples: Ints) -> Bools:
        """Does a pronoun stand for an argument, though the sentence has a more direct mention of it?"""
        first, last = tuples.min(axis=1, keepdims=True), tuples.max(axis=1, keepdims=True)
        following = np.array([*self._wording.terms, ""], object)[self._wording.spans[tuples, 1]]
        # "Acme, based in Oslo, said it" adds nothing to the name, but "Ada met Anne, her aunt" does.
        adds_nothing = (tuples == last) & (following != POSSESSIVE)
        since, key = np.where(adds_nothing, self._first_of_sentence[tuples], first), self._key[tuples]
        by_key = np.sort(pair_codes(self._key, np.arange(len(self._key))))
        alike = np.searchsorted(by_key, pair_codes(key, last)) - np.searchsorted(by_key, pair_codes(key, since))
        arguments = ((key[:, :, None] == key[:, None, :]) & (tuples < last)[:, None, :]).sum(axis=2)
        return (self._refers[tuples] & (alike > arguments)).any(axis=1)


def _context(
    sentence: list[str], lexicon: Lexicon, order: list[int], offsets: list[int], labels: list[str], refers: bool
) -> str:
    """Pack a context. `offsets` are each argument's start and end, in order, and `labels` are the outer two's."""
    middle = sentence[offsets[1] : offsets[2]]
    for n in range(1, len(order) - 1):
        middle += [slot(order[n]), *sentence[offsets[2 * n + 1] : offsets[2 * n + 2]]]
    before, after = clauses.beside(sentence, min(offsets[0], len(sentence) - 1), offsets[-1], lexicon)
    left, right = before[-SIDE_TERMS:], after[:SIDE_TERMS]
    core = clauses.core(middle, labels[0], labels[1], lexicon)
    stance = clauses.stance(before, core, right, lexicon)
    is_paired = clauses.paired_respectively(sentence, offsets[1] - 1, offsets[-1] - 1, lexicon)
    if is_paired is not None:
        stance = stance if is_paired else clauses.DETACHED
    traits = REFERRING if refers else ""
    return Contexts.pack(order, " ".join(left), " ".join(middle), " ".join(right), " ".join(core), stance, traits)
