"""Cut the words that a reader must see out of a statement's sentence."""

import re
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ..arrays import Ints
from ..entities.mentions import FORM
from ..lang.lexicon import Lexicon
from ..lang.text import one_line
from .occurrences import Occurrences

SIDE_WORDS, SIDE_CHARACTERS = 12, 200
_WORD = re.compile(r"\S+")
_NEXT_WORD = re.compile(r"\s+(\w+)")


class Passage(NamedTuple):
    """The arguments with the words around them. A pronoun or description gives way to its name."""

    text: str
    names: tuple[str, ...]


def passages(occurrences: Occurrences, statements: Ints) -> list[Passage]:
    corpus, chosen = occurrences.corpus, occurrences.first[statements]
    found = {}
    for shard in np.unique(occurrences.shard[chosen]).tolist():
        documents, (rows, forms, _) = corpus.documents(shard), corpus.tables[shard]
        for n in chosen[occurrences.shard[chosen] == shard].tolist():
            mentions = zip(rows[occurrences.mentions[n], FORM], occurrences.entities[n].tolist(), strict=True)
            names = tuple(forms[form].spelling or occurrences.index.name(entity) for form, entity in mentions)
            text, sentence = documents[occurrences.document[n]].text, occurrences.sentence[n].tolist()
            found[n] = Passage(_cut(text, sentence, occurrences.spans[n].tolist(), names, corpus.lexicon), names)
    return [found[n] for n in chosen.tolist()]


def _cut(
    text: str, sentence: Sequence[int], spans: Sequence[Sequence[int]], names: Sequence[str], lexicon: Lexicon
) -> str:
    first, last = min(start for start, _ in spans), max(end for _, end in spans)
    before = [word.start() for word in _WORD.finditer(text, max(sentence[0], first - SIDE_CHARACTERS), first)]
    after = [word.end() for word in _WORD.finditer(text, last, min(sentence[1], last + SIDE_CHARACTERS))]
    done, pieces = min(before[-SIDE_WORDS:], default=first), []
    for (start, end), name in sorted(zip(spans, names, strict=True)):
        following = _NEXT_WORD.match(text, end)
        # "Her father" is possessive, and "married her in 1920" is not.
        owns = text[start:end].lower() in lexicon.possessives and following and following[1] not in lexicon.prepositions
        pieces += [text[done:start], name, lexicon.possessive_ending if owns else ""]
        done = end
    return one_line("".join(pieces) + text[done : max(after[:SIDE_WORDS], default=last)])
