"""Number the things that mentions refer to, and look them up."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cached_property

import numpy as np

from ..arrays import Ints
from ..language.lexicon import Lexicon
from ..language.spelling import caseless
from .identity import containers
from .labels import NOUN_PHRASE
from .naming import best_spelling
from .table import FORM, Form, MentionTable
from .variants import Corrections, Thing, Variants


def count_forms(tables: Iterable[MentionTable], wanted: Callable[[Form], bool]) -> Counter[Form]:
    counts: Counter[Form] = Counter()
    for table in tables:
        for form, count in zip(table.forms, np.bincount(table.rows[:, FORM]).tolist(), strict=True):
            if wanted(form):
                counts[form] += count
    return counts


class Directory:
    """The entities that could be arguments, with their variants merged. `types` holds each argument's labels."""

    def __init__(
        self,
        tables: Sequence[MentionTable],
        types: Sequence[Sequence[str]],
        lexicon: Lexicon,
        corrections: Corrections | None = None,
    ) -> None:
        self._lexicon, self._types = lexicon, types
        labels = {label for listed in types for label in listed}
        counts = count_forms(tables, lambda form: form.label in labels)
        self._variants = variants = Variants(counts, types, lexicon, corrections or {})
        self._numbers: dict[Thing, int] = {}
        self._spellings: dict[int, Counter[str]] = defaultdict(Counter)
        self._entity_of_form: dict[Form, int] = {}
        for form, count in counts.items():
            entity = self._numbers.setdefault(variants.resolve(variants.mentioned(form)), len(self._numbers))
            self._entity_of_form[form] = entity
            self._spellings[entity][form.spelling] += count
        self.keys = [key for _, key in self._numbers]

    def entities(self, table: MentionTable) -> Ints:
        """Return the entity of each mention, or -1 where it cannot be an argument."""
        by_form = np.array([self._entity_of_form.get(form, -1) for form in table.forms], dtype=np.int32)
        return by_form[table.rows[:, FORM]]

    def find(self, name: str, argument: int) -> set[int]:
        """Return the entities that a user could mean by a name; failing any, those that stories use it for."""
        variants = self._variants
        kinds = {variants.kinds[label] for label in self._types[argument]}
        keys = {self._lexicon.fold(name), *(variants.named(name, kind)[1] for kind in kinds)}
        if NOUN_PHRASE in self._types[argument] and (variants.kinds[NOUN_PHRASE], caseless(name)) in self._numbers:
            keys = {caseless(name)}
        things = [(kind, key) for kind in kinds for key in keys]
        found = {self._numbers[full] for full in map(variants.resolve, things) if full in self._numbers}
        found |= {entity for thing in things for entity in self._by_town.get(thing, ())}
        return found or {entity for thing in things for entity in self._by_own_key.get(thing, ())}

    def name(self, entity: int) -> str:
        return best_spelling(self.keys[entity], self._spellings[entity], self._lexicon)

    def close_calls(self) -> Iterator[tuple[str, int, int]]:
        """Yield the short names that were only just merged, or only just not, with their entity and the fuller one."""
        variants = self._variants
        unresolved = (form for form in self._entity_of_form if form.key == form.own_key)
        spellings = {variants.mentioned(form): form.spelling for form in unresolved}
        for short, full in variants.close_calls:
            if short in spellings and (fuller := self._numbers.get(variants.resolve(full))) is not None:
                yield spellings[short], self._numbers[variants.resolve(short)], fuller

    def containment(self) -> Ints:
        """Return (pairs, 2): a place, and one that contains it."""
        pairs = [
            (inner, outer)
            for (kind, key), inner in self._numbers.items()
            for around in containers(key, self._lexicon)
            if (outer := self._numbers.get((kind, around), inner)) != inner
        ]
        return np.array(pairs, dtype=np.int32).reshape(-1, 2)

    @cached_property
    def _by_town(self) -> dict[Thing, set[int]]:
        entities = defaultdict(set)
        for (kind, key), entity in self._numbers.items():
            if town := key.rpartition(", ")[0]:
                entities[kind, town].add(entity)
        return entities

    @cached_property
    def _by_own_key(self) -> dict[Thing, set[int]]:
        entities = defaultdict(set)
        for form, entity in self._entity_of_form.items():
            entities[self._variants.kinds[form.label], form.own_key].add(entity)
        return entities
