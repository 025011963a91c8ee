"""Count a corpus's phrases and lower-case words, from which its names are worked out."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import Any

from ..corpus.document import Document
from ..language.lexicon import Lexicon
from ..language.spelling import plain
from .phrases import Phrase, capitals_tell, find_phrases
from .sentences import sentence_starts

SAMPLES = 3


@dataclass(slots=True)
class Census:
    """In how many documents each phrase stands, and about how many have each lower-case word."""

    phrases: Counter[Phrase] = field(default_factory=Counter)
    words: Counter[str] = field(default_factory=Counter)

    def add(self, counted: dict[str, Any]) -> None:
        for text, opens, count, _ in counted["phrases"]:
            self.phrases[Phrase(text, opens)] += count
        self.words.update(counted["words"])


def take_census(documents: Sequence[Document], lexicon: Lexicon) -> dict[str, Any]:
    """Count one shard, and note a few places where a tagger could be shown each phrase."""
    counts: Counter[Phrase] = Counter()
    words: Counter[str] = Counter()
    samples: dict[Phrase, list[tuple[int, int, int]]] = {}
    for number, document in enumerate(documents):
        if not capitals_tell(document):
            continue
        text = plain(document.text)
        words.update(set(text.split()))
        found = find_phrases(text, sentence_starts(text, lexicon), lexicon)
        places = {phrase: (number, start, end) for phrase, start, end in found}
        counts.update(places.keys())
        short_forms = _outer_words(phrase.text for phrase in places)
        for phrase, place in places.items():
            # The document itself says what its short forms stand for.
            if phrase.text not in short_forms and len(kept := samples.setdefault(phrase, [])) < SAMPLES:
                kept.append(place)
    return {
        "left_to_tagger": [n for n, doc in enumerate(documents) if doc.spans is None and not capitals_tell(doc)],
        "phrases": [(*phrase, count, samples.get(phrase, ())) for phrase, count in counts.items()],
        "words": {word: count for word, count in sorted(words.items()) if word.islower() and word.isalpha()},
    }


def _outer_words(phrases: Iterable[str]) -> set[str]:
    return {words[end] for words in map(str.split, phrases) if len(words) > 1 for end in (0, -1)}
