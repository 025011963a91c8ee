"""Turn the sentences around some mentions into one list of terms, in which each name is its label."""

import re
from collections.abc import Sequence
from functools import cache
from itertools import chain
from typing import NamedTuple

import numpy as np

from ..arrays import Bools, Ints, first_of_each
from ..corpus.records import Document
from ..entities.mentions import (
    DOCUMENT,
    END,
    FORM,
    NOUN_PHRASE,
    QUANTITIES,
    SENTENCE_END,
    SENTENCE_START,
    START,
    Form,
    sentence_numbers,
)
from ..entities.segment import POSSESSIVE
from ..lang.lexicon import Lexicon
from ..lang.text import any_of, is_sentence_case, one_line, plain, terms, without_tickers
from .statements import Schema

# A start, an end, and the one term that stands for that stretch of text.
_Name = tuple[int, int, str]


class Wording(NamedTuple):
    """The arrays are (mentions, 2): where in `terms` each possible argument starts and ends, and its sentence."""

    terms: list[str]
    spans: Ints
    sentences: Ints


def read_wording(
    documents: Sequence[Document], rows: Ints, forms: Sequence[Form], wanted: Bools, schema: Schema, lexicon: Lexicon
) -> Wording:
    """`rows` are all the mentions of some sentences, and `wanted` marks those that could be arguments."""
    text, spans, bounds = _joined(documents, rows, lexicon)
    text = without_tickers(text, lexicon, keep=spans.tolist())
    term_for = {label: _term_for(label, schema) for label in {form.label for form in forms}}
    labels = [form.spelling and term_for[form.label] for form in forms]
    named = zip(*spans.T.tolist(), map(labels.__getitem__, rows[:, FORM].tolist()), strict=True)
    names = _outermost([*_names_like_cues(text, bounds, lexicon), *(name for name in named if name[2])])
    spans, bounds = spans[wanted], bounds[wanted]
    cuts = np.unique(np.concatenate([spans, bounds, np.array([name[:2] for name in names], int).reshape(-1, 2)]))

    pieces: list[Sequence[str]] = []
    covered, by_start, offsets = 0, {name[0]: name for name in names}, cuts.tolist()
    for start, end in zip(offsets, [*offsets[1:], len(text)], strict=True):
        if start in by_start:
            _, covered, label = by_start[start]
            pieces.append((label,))
        else:
            pieces.append(terms(text[start:end]) if start >= covered else ())
    pronouns = spans[np.array([not form.spelling for form in forms])[rows[wanted, FORM]]]
    possessive_ends = {end for start, end in pronouns.tolist() if text[start:end].lower() in lexicon.possessives}
    for n in np.searchsorted(cuts, list(possessive_ends)).tolist():  # "Her father" reads as "Ada's father" does.
        pieces[n] = (POSSESSIVE, *pieces[n])
    position = np.cumsum([0, *map(len, pieces)])
    return Wording(
        list(chain.from_iterable(pieces)), *(position[np.searchsorted(cuts, one)] for one in (spans, bounds))
    )


def _joined(documents: Sequence[Document], rows: Ints, lexicon: Lexicon) -> tuple[str, Ints, Ints]:
    """Return the sentences as one plain text, and the offsets in it of each mention and of its sentence."""
    sentence = sentence_numbers(rows)
    first = first_of_each(sentence)
    numbers, starts = rows[first, DOCUMENT].tolist(), rows[first, SENTENCE_START]
    ends = np.maximum.reduceat(np.maximum(rows[:, END], rows[:, SENTENCE_END]), first)
    texts = {n: plain(documents[n].text, lexicon) for n in set(numbers)}
    text = "\n".join([texts[n][a:b] for n, a, b in zip(numbers, starts.tolist(), ends.tolist(), strict=True)])
    shift = (np.cumsum(ends - starts + 1) - 1 - ends)[sentence, None]
    return text, rows[:, [START, END]] + shift, np.column_stack([starts, ends])[sentence] + shift


def _term_for(label: str, schema: Schema) -> str:
    """Return nothing for a mention that stays words."""
    is_words = label == NOUN_PHRASE and not schema.only_noun_phrases
    return "" if is_words or (label in QUANTITIES and label not in schema.labels) else f"<{one_line(label)}>"


def _outermost(names: Sequence[_Name]) -> list[_Name]:
    """Of names with one start, keep the last. Of others that overlap, keep the first."""
    kept: list[_Name] = []
    for name in sorted({name[0]: name for name in names}.values()):
        if not kept or name[0] >= kept[-1][1]:
            kept.append(name)
    return kept


def _names_like_cues(text: str, bounds: Ints, lexicon: Lexicon) -> list[_Name]:
    """Find the likes of "May" and "Will". As terms they keep their capital, and so hedge nothing."""
    found = _capitalised_cues(lexicon).finditer(text)
    cues = [cue for cue in found if not text[cue.start() - 1 : cue.start()].isalnum()]
    sentences = bounds[np.searchsorted(bounds[:, 1], [cue.end() for cue in cues])].tolist()
    return [(*cue.span(), cue[0]) for cue, (a, b) in zip(cues, sentences, strict=True) if is_sentence_case(text[a:b])]


@cache
def _capitalised_cues(lexicon: Lexicon) -> re.Pattern[str]:
    return re.compile(rf"{any_of(map(str.capitalize, lexicon.lower_case_cues))}\b")
