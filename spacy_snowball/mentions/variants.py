"""Decide which of a corpus's names are variants of one another."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence

from ..language.lexicon import Lexicon
from .identity import identity
from .labels import PERSON, PLACE
from .table import Form

# A short name joins a full one if stories resolve it so this often, next to how often they leave it alone,
# and if that full name has this share of all that they resolve it to.
MERGE_SHARE, MERGE_MAJORITY = 0.2, 0.7
# A decision is a close call if the evidence is within this factor of what was needed.
CLOSE = 2

# A kind, which is the first argument that may have a mention's label, and a key.
Thing = tuple[int, str]
# The user's word that two names are, or are not, the same.
Corrections = Mapping[tuple[str, str], bool]


class Variants:
    """Merges a short name into the full name that stories mostly give it, and a town into "Town, Region"."""

    def __init__(
        self, counts: Counter[Form], types: Sequence[Sequence[str]], lexicon: Lexicon, corrections: Corrections
    ) -> None:
        self._types, self._lexicon = types, lexicon
        self.kinds = {label: kind for kind, labels in reversed(list(enumerate(types))) for label in labels}
        self.close_calls: list[tuple[Thing, Thing]] = []
        self._merged: dict[Thing, Thing] = {}
        corrected = [
            (self.named(one, kind), self.named(other, kind), same)
            for (one, other), same in corrections.items()
            for kind in sorted(set(self.kinds.values()))
        ]
        self._apart = {frozenset({one, other}) for one, other, same in corrected if not same}
        self._merge_short_names(counts)
        for one, other, same in corrected:
            if same and self.resolve(one) != self.resolve(other):
                self._merged[self.resolve(one)] = self.resolve(other)

    def named(self, name: str, kind: int) -> Thing:
        """Return the thing that a user's spelling names, before any merging."""
        label = next((label for label in (PLACE, PERSON) if label in self._types[kind]), "")
        return kind, identity(name, label, self._lexicon)

    def mentioned(self, form: Form) -> Thing:
        """Return the thing that a mention's story takes it for, unless the user has said otherwise."""
        kind = self.kinds[form.label]
        in_story, by_itself = (kind, form.key), (kind, form.own_key)
        return by_itself if self._are_apart(in_story, by_itself) else in_story

    def resolve(self, thing: Thing) -> Thing:
        while thing in self._merged:
            thing = self._merged[thing]
        return thing

    def _are_apart(self, one: Thing, other: Thing) -> bool:
        return bool(self._apart) and frozenset({one, other}) in self._apart

    def _merge_short_names(self, counts: Counter[Form]) -> None:
        alone, fuller = self._count_uses(counts)
        # The longest go first, so that a chain of shortenings ends at one name.
        for short in sorted(fuller, key=lambda thing: (-len(thing[1]), thing)):
            choices: Counter[Thing] = Counter()
            for full, count in fuller[short].items():
                choices[self.resolve(full)] += count
            full, count = choices.most_common(1)[0]
            if full == short or self._are_apart(short, full):
                continue
            needed = max(MERGE_SHARE * alone[short], MERGE_MAJORITY * choices.total())
            if count >= needed:
                self._merged[short] = full
            if alone[short] and 1 / CLOSE < count / needed < CLOSE:
                self.close_calls.append((short, full))

    def _count_uses(self, counts: Counter[Form]) -> tuple[Counter[Thing], dict[Thing, Counter[Thing]]]:
        """Return how often each name stands for itself, and how often for each fuller one."""
        alone: Counter[Thing] = Counter()
        fuller: dict[Thing, Counter[Thing]] = defaultdict(Counter)
        for form, count in counts.items():
            kind, key = thing = self.mentioned(form)
            if form.spelling and key == form.own_key:
                alone[thing] += count
            elif form.spelling:
                fuller[kind, form.own_key][thing] += count
            town = key.rpartition(", ")[0]
            if town and town not in self._lexicon.gazetteer.places and not self._are_apart((kind, town), thing):
                fuller[kind, town][thing] += count
        return alone, fuller
