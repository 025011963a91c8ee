"""Find every tuple of mentions that could state the relation, with the words around it."""

import re
from collections.abc import Iterator, Sequence
from functools import cache
from itertools import groupby, pairwise
from typing import Any, NamedTuple

import numpy as np

from ..arrays import Bools, Ints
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
    MentionTable,
)
from ..entities.segment import POSSESSIVE
from ..errors import SnowballError
from ..execution.cache import stage
from ..lang.lexicon import Lexicon
from ..lang.text import any_of, is_sentence_case, plain, terms, without_tickers
from . import clauses
from .statements import REFERRING, SIDE_TERMS, Context, Schema, slot

# Only overlapping spans can crowd so many into the reach of one argument.
MAX_NEIGHBOURS = 100
MAX_LINK_OF_NOUN_PHRASES = 4


class Tuples(NamedTuple):
    """`mentions` is (statements, arguments), into a `MentionTable`; `context` is (statements,), into `contexts`."""

    mentions: Ints
    context: Ints
    contexts: Sequence[Context]


class _Placed(NamedTuple):
    """A mention, as terms `start` to `end` of its sentence, and as characters of its text."""

    row: int
    start: int
    end: int
    form: Form
    first_character: int
    end_character: int


@stage(version=1)
def build_shard(
    documents: Sequence[Document], table: MentionTable, schema: Schema, lexicon: Lexicon
) -> tuple[Any, ...]:
    """Return the shard's `Tuples`."""
    contexts: dict[Context, int] = {}
    found: list[int] = []
    rows = np.flatnonzero(_in_promising_sentence(table, schema))
    numbered = zip(rows.tolist(), table.rows[rows].tolist(), strict=True)
    for document, in_document in groupby(numbered, key=lambda mention: mention[1][DOCUMENT]):
        mentions = list(in_document)
        spans = [row[START : END + 1] for _, row in mentions]
        text = without_tickers(plain(documents[document].text, lexicon), lexicon, keep=spans)
        for _, in_sentence in groupby(mentions, key=lambda mention: mention[1][SENTENCE_START]):
            sentence, placed = _read_sentence(text, list(in_sentence), table.forms, schema, lexicon)
            for arguments in _tuples(sentence, placed, schema, documents[document].id):
                context = _context(sentence, arguments, lexicon)
                if schema.only_noun_phrases and not _links_directly(context):
                    continue
                found += [*(argument.row for argument in arguments), contexts.setdefault(context, len(contexts))]
    columns = np.array(found, dtype=np.int32).reshape(-1, len(schema.types) + 1)
    return columns[:, :-1].copy(), columns[:, -1].copy(), list(contexts)


def _links_directly(context: Context) -> bool:
    """Nearly every sentence has several noun phrases, and they relate only to their neighbours or across a list."""
    linking = context.core.split()
    return 0 < len(linking) <= MAX_LINK_OF_NOUN_PHRASES and f"<{NOUN_PHRASE}>" not in linking


def _in_promising_sentence(table: MentionTable, schema: Schema) -> Bools:
    """Mark the mentions whose sentence has something for every argument, so that no other is tokenised."""
    sentence = np.cumsum(np.diff(table.rows[:, [DOCUMENT, SENTENCE_START]], axis=0, prepend=-1).any(axis=1))
    promising = np.ones(len(sentence), dtype=bool)
    for labels in set(schema.types):
        fits = np.array([form.label in labels for form in table.forms], dtype=bool)[table.rows[:, FORM]]
        promising &= np.bincount(sentence, weights=fits)[sentence] >= schema.types.count(labels)
    return promising


def _read_sentence(
    text: str, mentions: list[tuple[int, list[int]]], forms: Sequence[Form], schema: Schema, lexicon: Lexicon
) -> tuple[list[str], list[_Placed]]:
    """Return the sentence's terms, in which each name is its label, and the mentions that could be arguments."""
    labels = schema.labels
    bounds = mentions[0][1][SENTENCE_START], mentions[0][1][SENTENCE_END]
    names = _names_like_cues(text, *bounds, lexicon)  # by start: an end, and the one term that stands for the stretch
    wanted, possessives = [], set()
    for row, (_, start, end, _, _, number) in mentions:
        form = forms[number]
        is_wanted = form.label in labels
        is_words = form.label == NOUN_PHRASE and not schema.only_noun_phrases
        if form.spelling and not is_words and (is_wanted or form.label not in QUANTITIES):
            names[start] = end, f"<{form.label}>"
        if is_wanted:
            wanted.append((row, start, end, form))
            if not form.spelling and text[start:end].lower() in lexicon.possessives:
                possessives.add(end)
    cuts = {*bounds, *names, *(end for end, _ in names.values())}
    cuts.update(offset for _, start, end, _ in wanted for offset in (start, end))
    sentence: list[str] = []
    position, covered = {}, 0
    for start, end in pairwise(sorted(cuts)):
        position[start] = len(sentence)
        if start in possessives:  # "Her father" reads as "Ada's father" does.
            sentence.append(POSSESSIVE)
        if start >= covered and start in names:
            covered, label = names[start]
            sentence.append(label)
        elif start >= covered:
            sentence += terms(text[start:end])
    position[max(cuts)] = len(sentence)
    return sentence, [
        _Placed(row, position[start], position[end], form, start, end) for row, start, end, form in wanted
    ]


def _names_like_cues(text: str, start: int, end: int, lexicon: Lexicon) -> dict[int, tuple[int, str]]:
    """Find the likes of "May" and "Will". As terms they keep their capital, and so hedge nothing."""
    cues = _capitalised_cues(lexicon).finditer(text, start, end)
    found = {cue.start(): (cue.end(), cue[0]) for cue in cues if not text[cue.start() - 1 : cue.start()].isalnum()}
    return found if found and is_sentence_case(text[start:end]) else {}


@cache
def _capitalised_cues(lexicon: Lexicon) -> re.Pattern[str]:
    return re.compile(rf"{any_of(map(str.capitalize, lexicon.lower_case_cues))}\b")


def _tuples(sentence: list[str], placed: list[_Placed], schema: Schema, document: str) -> Iterator[tuple[_Placed, ...]]:
    """Yield each way to fill the arguments, in the schema's order, from mentions within reach of the first."""
    reach = schema.max_gap
    for n, first in enumerate(placed):
        near = [other for other in placed[n + 1 : n + MAX_NEIGHBOURS + 2] if other.start - first.end <= reach]
        if len(near) > MAX_NEIGHBOURS:
            raise SnowballError(
                f"Document {document!r} has over {MAX_NEIGHBOURS} entities within {reach} words of each other. "
                "Remove the spans that overlap."
            )
        for argument, labels in enumerate(schema.types[: 1 if schema.symmetric else None]):
            if near and first.form.label in labels:
                filled: list[tuple[_Placed, ...]] = [()]
                for other, other_labels in enumerate(schema.types):
                    options = [first] if other == argument else [m for m in near if m.form.label in other_labels]
                    filled = [(*some, m) for some in filled for m in options if all(_apart(m, s) for s in some)]
                around = placed[max(n - MAX_NEIGHBOURS, 0) : n + len(near) + 1]
                yield from (some for some in filled if not _is_roundabout(some, around, sentence))


def _is_roundabout(arguments: tuple[_Placed, ...], placed: list[_Placed], sentence: list[str]) -> bool:
    """Does a pronoun stand for an argument, though the sentence has a more direct mention of it?"""
    rows = [one.row for one in arguments]
    for pronoun in (one for one in arguments if not one.form.spelling):
        # "Acme, based in Oslo, said it" adds nothing to the name, but "Ada met Anne, her aunt" does.
        adds_nothing = pronoun.row == max(rows) and sentence[pronoun.end : pronoun.end + 1] != [POSSESSIVE]
        others = (one.row for one in placed if one.form.key == pronoun.form.key and one.row not in rows)
        if any(row < max(rows) and (adds_nothing or row > min(rows)) for row in others):
            return True
    return False


def _apart(one: _Placed, other: _Placed) -> bool:
    overlap = one.first_character < other.end_character and other.first_character < one.end_character
    return not overlap and (one.form.key, one.form.legal_form) != (other.form.key, other.form.legal_form)


def _context(sentence: list[str], arguments: tuple[_Placed, ...], lexicon: Lexicon) -> Context:
    order = tuple(sorted(range(len(arguments)), key=lambda n: arguments[n].row))
    first, last = arguments[order[0]], arguments[order[-1]]
    middle, resume = [], first.end
    for inner in order[1:-1]:
        middle += [*sentence[resume : arguments[inner].start], slot(inner)]
        resume = arguments[inner].end
    middle += sentence[resume : last.start]
    before, after = clauses.beside(sentence, min(first.start, len(sentence) - 1), last.end, lexicon)
    left, right = before[-SIDE_TERMS:], after[:SIDE_TERMS]
    core = clauses.core(middle, f"<{first.form.label}>", f"<{last.form.label}>", lexicon)
    stance = clauses.stance(before, core, right, lexicon)
    is_paired = clauses.paired_respectively(sentence, first.end - 1, last.end - 1, lexicon)
    if is_paired is not None:
        stance = stance if is_paired else clauses.DETACHED
    traits = REFERRING if not (first.form.spelling and last.form.spelling) else ""
    return Context(order, " ".join(left), " ".join(middle), " ".join(right), " ".join(core), stance, traits)
