"""Describe a statement by many overlapping patterns, from its exact words down to one word or its length.

A feature is a letter for its kind, and then the pattern as a person reads it. A rare wording thus borrows strength
from the vaguer patterns that it shares with common ones.
"""

from collections.abc import Callable, Iterable, Sequence
from functools import cache
from itertools import groupby

from ...lang.lexicon import Lexicon
from ..statements import Context, slot

# Patterns of words, which can take the credit for a statement.
PHRASE, WORD = "p", "w"
# A pattern with its neighbours, which only refines it.
SETTING = "s"
# What any relation's statements have in common: they are short, in words and in grammar, and skip no likelier name.
LENGTH, SKIPPED_NAME, STEP = "l", "n", "d"
GENERAL = "g"

MAX_EXACT_TERMS, MAX_SHAPE_TERMS = 6, 5
LENGTHS = (1, 2, 3, 4, 6, 8, 11, 16)
UNPARSED_STEPS, MAX_STEPS = 6, 8
_LONGER = [[f"{LENGTH}{least} or more terms" for least in LENGTHS if length >= least] for length in range(17)]
_FURTHER = [[f"{STEP}{n + 1} or more steps" for n in range(steps)] for steps in range(MAX_STEPS + 1)]


def surface_features(contexts: Iterable[Context], names: Sequence[str], lexicon: Lexicon) -> Iterable[list[str]]:
    """Yield the features of each context. `names` are the terms, such as `<ORG>`, of the arguments' like."""
    shape, stem = _shaper(lexicon), cache(lexicon.stem)
    for order, left, _, right, core, _, traits in contexts:
        first, last = slot(order[0]), slot(order[-1])
        terms = core.split()
        shapes = list(map(shape, terms))
        longer = _LONGER[min(len(terms), len(_LONGER) - 1)]
        features = [*longer, f"{GENERAL}{first} first", f"{GENERAL}{first} first, length {len(longer)}"]
        features += [f"{SKIPPED_NAME}skips {name}" for name in names if name in terms]
        if traits:
            features.append(GENERAL + traits)
        if len(terms) <= MAX_EXACT_TERMS:
            features.append(PHRASE + " ".join((first, *terms, last)))
        outline = [term for term, _ in groupby(shapes)]
        if len(outline) <= MAX_SHAPE_TERMS:
            pattern = " ".join((first, *outline, last))
            before, after = shape(left.rpartition(" ")[2] or "^"), shape(right.partition(" ")[0] or "$")
            # Without a wildcard this is the exact pattern again, which so counts double.
            features += [PHRASE + pattern, f"{SETTING}{before} {pattern}", f"{SETTING}{pattern} {after}"]
        if terms:
            gap = "…" if len(terms) <= MAX_EXACT_TERMS else "… …"
            features += [f"{PHRASE}{first} {terms[0]} {gap} {last}", f"{PHRASE}{first} {gap} {terms[-1]} {last}"]
        if len(terms) > 1:
            features.append(f"{PHRASE}{first} {terms[0]} {terms[1]} … {last}")
            features.append(f"{PHRASE}{first} … {terms[-2]} {terms[-1]} {last}")
        if len(terms) > 2:
            features.append(f"{SETTING}{first} {shapes[0]} … {shapes[-1]} {last}")
        for word in dict.fromkeys([stem(term) for term, kind in zip(terms, shapes, strict=True) if kind == "*"]):
            features += [f"{WORD}… {word}* …", f"{WORD}{first} … {word}* … {last}"]
        yield features


def path_features(paths: Iterable[str], lexicon: Lexicon) -> Iterable[list[str]]:
    """Yield the features of each path, such as `←nsubj shot →dobj`."""
    for path in paths:
        if len(path) <= 1:  # Not parsed, or parsed as two sentences.
            yield [*_FURTHER[UNPARSED_STEPS + len(path)], f"{GENERAL}no path{path}"]
            continue
        terms = [lexicon.stem(term) if n % 2 else term for n, term in enumerate(path.split(" "))]
        # The members of a list, and a name and its description, are equally near to the rest.
        arcs = [arc for arc in terms[::2] if arc[1:] not in ("conj", "appos", "cj", "app")]
        features = [*_FURTHER[min(len(arcs), MAX_STEPS)], f"{PHRASE}[1] {' '.join(terms)} [2]"]
        features.append(f"{PHRASE}[1] {' * '.join(arcs) or '='} [2]")
        features += [f"{PHRASE}[1] {' '.join(terms[:2])} … [2]", f"{PHRASE}[1] … {' '.join(terms[-2:])} [2]"]
        features += [f"{PHRASE}[1] {arc} … [2]" for arc in arcs[:1]] + [f"{PHRASE}[1] … {arc} [2]" for arc in arcs[-1:]]
        features += [f"{SETTING}… {arc} …" for arc in dict.fromkeys(arcs)]
        features += [f"{WORD}… {word}* …" for word in dict.fromkeys(terms[1::2])]
        features += [f"{PHRASE}… {' '.join(terms[n - 1 : n + 2])} …" for n in range(1, len(terms) - 1, 2)]
        yield features


def precision(feature: str) -> float:
    """How much a pattern tells a reader. Of two with like weights, the more exact takes the credit."""
    if feature[0] not in (PHRASE, WORD):
        return 0
    spelled_out = feature.count(" ") - feature.count("…") - feature.count(" * ")
    return max(spelled_out, 1) ** 2 * (1 if "…" in feature or "*" in feature else 4)


def _shaper(lexicon: Lexicon) -> Callable[[str], str]:
    @cache
    def shape(term: str) -> str:
        is_content = term[0].isalnum() and term not in lexicon.function_words
        return "*" if is_content or term == "<NORP>" else term

    return shape
