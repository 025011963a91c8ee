"""Describe a statement by many overlapping patterns, from its exact words down to one word or its length.

A feature is a letter for its kind, and then the pattern as a person reads it. A rare wording thus borrows strength
from the vaguer patterns that it shares with common ones.
"""

import re
from collections import defaultdict
from collections.abc import Callable, Container, Iterable, Iterator, Sequence
from functools import cache
from itertools import chain, compress, count, groupby, islice, starmap
from typing import Any

import numpy as np
from scipy.sparse import csr_array, hstack, vstack

from ...arrays import Ints, numbered
from ...entities.mentions import NOUN_PHRASE, PEOPLE
from ...execution.workers import seldom_collected
from ...lang.lexicon import Lexicon
from ...logistic import feature_matrix
from ..statements import REFERRING, Context, Schema, Statements, slot
from .incidence import Incidence, with_ones

# Patterns of words, which can take the credit for a statement; and a word that stands near an argument.
PHRASE, WORD, NEAR = "p", "w", "v"
# What stands outside the arguments, which only refines a pattern; and the arguments' order and manner.
SETTING, GENERAL = "s", "g"
# Patterns of a dependency path, and a word on it.
PATH, PATH_WORD = "a", "b"
# What any relation's statements have in common: they are short, in words and in grammar, and skip no likelier name.
LENGTH, SKIPPED_NAME, STEP = "l", "n", "d"
# A word in an argument's own name, such as "university".
NAME = "i"

MAX_EXACT_TERMS, MAX_SHAPE_TERMS = 6, 5
LENGTHS = (1, 2, 3, 4, 6, 8, 11, 16)
UNPARSED_STEPS, MAX_STEPS = 6, 8
BATCH = 30_000  # contexts
ENDINGS = (1, 2, 3)
_LONGER = [[f"{LENGTH}{least} or more terms" for least in LENGTHS if length >= least] for length in range(17)]
_FURTHER = [[f"{STEP}{n + 1} or more steps" for n in range(steps)] for steps in range(MAX_STEPS + 1)]
_LISTING_ARCS = ("conj", "cj")
_NAME_WORD, _DIGIT = re.compile(r"\w+"), re.compile(r"\d")

# Takes a function, some batches and its other arguments, and yields its result for each batch.
MapBatches = Callable[..., Iterable[Any]]


def pattern_matrix(statements: Statements, known: Container[str]) -> tuple[Incidence, list[str]]:
    """Return a (statements, features) matrix of the `known` features that the statements have, and those features."""
    words = _word_features(statements.contexts, statements.schema, statements.lexicon)
    matrix, features = _side_by_side(
        _spread((list(filter(known.__contains__, one)) for one in descriptions), row)
        for descriptions, row in [(words, statements.context), *_paths_and_names(statements)]
    )
    return Incidence(matrix), features


def recurring_patterns(statements: Statements, map_batches: MapBatches) -> tuple[csr_array, list[str]]:
    """Return a boolean (statements, features) matrix and its features. Words that are seen once are left out."""
    return _side_by_side([_recurring_words(statements, map_batches), *starmap(_spread, _paths_and_names(statements))])


def _paths_and_names(statements: Statements) -> Iterator[tuple[Iterator[list[str]], Ints]]:
    """Yield the features of the distinct paths, and of each argument's names, and which a statement has."""
    if statements.paths:
        yield _path_features(dict.fromkeys(statements.paths), statements.lexicon), numbered(statements.paths)
    yield from (_name_features(statements, argument) for argument in range(statements.facts.shape[1]))


def _spread(descriptions: Iterable[list[str]], row: Ints) -> tuple[csr_array, list[str]]:
    matrix, features = feature_matrix(descriptions)
    return with_ones(matrix, bool)[row], features


def _side_by_side(parts: Iterable[tuple[csr_array, list[str]]]) -> tuple[csr_array, list[str]]:
    matrices, features = zip(*parts, strict=True)
    return hstack(matrices, format="csr"), list(chain.from_iterable(features))


def _recurring_words(statements: Statements, map_batches: MapBatches) -> tuple[csr_array, list[str]]:
    starts = range(0, len(statements.contexts), BATCH)
    repeats = np.bincount(statements.context, minlength=len(statements.contexts))
    batches = [statements.contexts[start : start + BATCH] for start in starts]
    results = map_batches(_describe_batch, batches, statements.schema, statements.lexicon)
    # The features' texts would fill the memory, so they are first counted by their hashes.
    described, seen = [], []
    for start, (columns, ends, text) in zip(starts, results, strict=True):
        names = text.decode().split("\n")
        hashes = np.fromiter(map(hash, names), np.int64)
        has_cost = np.array([name[0] in (LENGTH, SKIPPED_NAME) for name in names])
        recurs = np.bincount(columns, np.repeat(repeats[start : start + BATCH], np.diff(ends))) > 1
        seen += [hashes, hashes[recurs | has_cost]]
        described.append((csr_array((np.ones(len(columns), bool), columns, ends)), text, hashes))
    shared = _repeated(np.concatenate(seen))
    numbers: dict[str, int] = defaultdict(count().__next__)
    parts = []
    while described:
        matrix, text, hashes = described.pop(0)
        is_shared = shared[np.searchsorted(shared, hashes) % len(shared)] == hashes
        own = np.fromiter(map(numbers.__getitem__, compress(text.decode().split("\n"), is_shared.tolist())), np.int32)
        matrix = matrix[:, is_shared]
        parts.append(csr_array((matrix.data, own[matrix.indices], matrix.indptr), shape=(matrix.shape[0], len(shared))))
    return vstack(parts, format="csr")[statements.context], list(numbers)


def _repeated(values: Ints) -> Ints:
    values.sort()
    return np.unique(values[1:][values[1:] == values[:-1]])


@seldom_collected()
def _describe_batch(contexts: Sequence[Context], schema: Schema, lexicon: Lexicon) -> tuple[Ints, Ints, bytes]:
    """Return the indices of a sparse (contexts, features) matrix, and the features, one a line."""
    matrix, names = feature_matrix(_word_features(contexts, schema, lexicon))
    return matrix.indices, matrix.indptr, "\n".join(names).encode()


def _word_features(contexts: Iterable[Context], schema: Schema, lexicon: Lexicon) -> Iterator[list[str]]:
    names = [f"<{label}>" for label in sorted(schema.labels)]

    @cache
    def shape(term: str) -> str:
        is_content = term[0].isalnum() and term not in lexicon.function_words
        return "*" if is_content or term == "<NORP>" else term

    @cache
    def stem(term: str) -> str:
        return (
            lexicon.stem(term)
            if term[0].isalpha() and shape(term) == "*" and term.lower() not in lexicon.calendar
            else ""
        )

    @cache
    def beside(text: str) -> list[str]:
        return list(dict.fromkeys(filter(None, map(stem, text.split()))))

    filled = cache(lambda template: cache(template.format))  # Looking a feature up is quicker than spelling it.
    slots = cache(lambda order: (slot(order[0]), slot(order[-1])))
    for order, left, _, right, core, _, traits in contexts:
        first, last = slots(order)
        terms, before_words = core.split(), beside(left)
        longer = _LONGER[min(len(terms), len(_LONGER) - 1)]
        before, after = shape(left.rpartition(" ")[2] or "^"), shape(right.partition(" ")[0] or "$")
        features = [*longer, f"{GENERAL}{first} first", f"{GENERAL}{first} first, length {len(longer)}"]
        features += [f"{SETTING}{before} {first} …", f"{SETTING}… {last} {after}"]
        if "<" in core:
            features += [f"{SKIPPED_NAME}skips {name}" for name in names if name in terms]
        if traits == REFERRING:
            features.append(GENERAL + traits)
        if not left or left in lexicon.articles:
            features.append(f"{GENERAL}{first} leads")
        if len(terms) <= MAX_EXACT_TERMS:
            features.append(PHRASE + " ".join((first, *terms, last)))
        outline = [term for term, _ in islice(groupby(map(shape, terms)), MAX_SHAPE_TERMS + 1)]
        if len(outline) <= MAX_SHAPE_TERMS:
            pattern = " ".join((first, *outline, last))
            # Without a wildcard this is the exact pattern again, which so counts double.
            features += [PHRASE + pattern, f"{SETTING}{before} {pattern}", f"{SETTING}{pattern} {after}"]
        if terms:
            gap = "…" if len(terms) <= MAX_EXACT_TERMS else "… …"
            features += [f"{PHRASE}{first} {terms[0]} {gap} {last}", f"{PHRASE}{first} {gap} {terms[-1]} {last}"]
            features.append(f"{GENERAL}… {terms[-1]} {last}")
        if len(terms) > 1:
            features.append(f"{PHRASE}{first} {terms[0]} {terms[1]} … {last}")
            features.append(f"{PHRASE}{first} … {terms[-2]} {terms[-1]} {last}")
        if len(terms) > 2:
            features.append(f"{SETTING}{first} {outline[0]} … {shape(terms[-1])} {last}")
        words = list(filter(None, map(stem, terms)))
        features += map(filled(f"{WORD}… {{}}* …"), dict.fromkeys([*words, *before_words]))
        features += map(filled(f"{WORD}{first} … {{}}* … {last}"), dict.fromkeys(words))
        if words:
            features += [f"{WORD}{first} {words[0]}* … {last}", f"{WORD}{first} … {words[-1]}* {last}"]
            features += map(filled(f"{NEAR}{first} {{}}* {last}"), dict.fromkeys([words[0], *words[-2:]]))
        features += map(filled(f"{SETTING}{{}}* … {first} …"), before_words)
        features += map(filled(f"{SETTING}… {last} … {{}}*"), beside(right)[:1])
        yield features


def _path_features(paths: Iterable[str], lexicon: Lexicon) -> Iterator[list[str]]:
    """Yield the features of each path, such as `←nsubj shot →dobj`."""
    for path in paths:
        if len(path) <= 1:  # Not parsed, or parsed as two sentences.
            yield [*_FURTHER[UNPARSED_STEPS + len(path)], f"{PATH}no path{path}"]
            continue
        terms = [lexicon.stem(term) if n % 2 else term for n, term in enumerate(path.split(" "))]
        # Each member of a list has the path of the one that the rest is attached to.
        while len(terms) > 1 and terms[0][1:] in _LISTING_ARCS:
            del terms[:2]
        while len(terms) > 1 and terms[-1][1:] in _LISTING_ARCS:
            del terms[-2:]
        # A name and its description are equally near to the rest.
        arcs = [arc for arc in terms[::2] if arc[1:] not in (*_LISTING_ARCS, "appos", "app")]
        patterns = [f"[1] {' '.join(terms)} [2]", f"[1] {' * '.join(arcs) or '='} [2]"]
        patterns += [f"[1] {' '.join(terms[:2])} … [2]", f"[1] … {' '.join(terms[-2:])} [2]"]
        patterns += [f"[1] {arc} … [2]" for arc in arcs[:1]] + [f"[1] … {arc} [2]" for arc in arcs[-1:]]
        patterns += [f"… {arc} …" for arc in dict.fromkeys(arcs)]
        patterns += [f"… {' '.join(terms[n - 1 : n + 2])} …" for n in range(1, len(terms) - 1, 2)]
        words = (f"{PATH_WORD}… {word}* …" for word in dict.fromkeys(terms[1::2]))
        yield [*_FURTHER[min(len(arcs), MAX_STEPS)], *(PATH + pattern for pattern in patterns), *words]


def _name_features(statements: Statements, argument: int) -> tuple[Iterator[list[str]], Ints]:
    lexicon = statements.lexicon
    entities, row = np.unique(statements.facts[:, argument], return_inverse=True)
    # A person's name says nothing of their kind.
    is_silent = not statements.names or not PEOPLE.isdisjoint(statements.schema.types[argument])
    is_phrase = NOUN_PHRASE in statements.schema.types[argument]

    def features(entity: int) -> list[str]:
        words = [] if is_silent else _NAME_WORD.findall(_DIGIT.sub("0", statements.names[entity]))
        stems = (lexicon.stem(word) for word in words if len(word) > 1 and word not in lexicon.function_words)
        named = [f"{NAME}{slot(argument)} is named {word}*" for word in dict.fromkeys(stems)]
        # No label says what kind of thing a noun phrase is, but its last letters often do.
        endings = dict.fromkeys(
            word[-size:] for word in words[-1:] for size in ENDINGS if is_phrase and len(word) > size
        )
        return named + [f"{NAME}{slot(argument)} ends in -{ending}" for ending in endings]

    return map(features, entities.tolist()), row[statements.fact]


def legibility(feature: str) -> float:
    """How much a pattern tells a reader. Of two with like weights, the more exact takes the credit."""
    if feature[0] not in (PHRASE, WORD) or " * " in feature:
        return 0
    spelled_out = feature.count(" ") - feature.count("…")
    return max(spelled_out, 1) ** 2 * (1 if "…" in feature else 4)
