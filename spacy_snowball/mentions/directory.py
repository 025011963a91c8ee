"""Number the things that mentions refer to, merging the variants of each name."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import cached_property

import numpy as np

from ..arrays import Ints
from ..language.lexicon import Lexicon
from .identity import containers, identity
from .labels import PERSON, PLACE
from .table import FORM, Form, MentionTable

# A spelling is common if it has this share of the commonest one's mentions.
COMMON_SHARE = 0.05
# A short name joins a full one if stories resolve it so this often, next to how often they leave it alone.
MERGE_SHARE, MERGE_MAJORITY = 0.2, 0.7

# The first argument that may have a mention's label, and a key.
Thing = tuple[int, str]
# The user's word that two names are, or are not, the same.
Corrections = Mapping[tuple[str, str], bool]


def count_forms(tables: Iterable[MentionTable], wanted: Callable[[Form], bool]) -> Counter[Form]:
    counts: Counter[Form] = Counter()
    for table in tables:
        for form, count in zip(table.forms, np.bincount(table.rows[:, FORM]).tolist(), strict=True):
            if wanted(form):
                counts[form] += count
    return counts


class Directory:
    """The entities that could be arguments. `types` holds each argument's labels."""

    def __init__(
        self,
        tables: Sequence[MentionTable],
        types: Sequence[Sequence[str]],
        lexicon: Lexicon,
        corrections: Corrections | None = None,
    ) -> None:
        self._lexicon, self._types = lexicon, types
        self._kind = {label: n for n, labels in reversed(list(enumerate(types))) for label in labels}
        counts = count_forms(tables, lambda form: form.label in self._kind)
        self._apart = {self._keys(one, other) for (one, other), same in (corrections or {}).items() if not same}
        self._close_calls: list[tuple[Thing, Thing]] = []
        self._merged = self._variants(counts)
        for (one, other), same in (corrections or {}).items():
            for kind in set(self._kind.values()) if same else ():
                first, second = (self._resolve((kind, self._key(name, kind))) for name in (one, other))
                if first != second:
                    self._merged[first] = second
        self._numbers: dict[Thing, int] = {}
        self._spellings: dict[int, Counter[str]] = defaultdict(Counter)
        self._entity_of_form: dict[Form, int] = {}
        for form, count in counts.items():
            entity = self._numbers.setdefault(self._resolve(self._thing(form)), len(self._numbers))
            self._entity_of_form[form] = entity
            self._spellings[entity][form.spelling] += count
        self.keys = [key for _, key in self._numbers]

    def entities(self, table: MentionTable) -> Ints:
        """Return the entity of each mention, or -1 where it cannot be an argument."""
        by_form = np.array([self._entity_of_form.get(form, -1) for form in table.forms], dtype=np.int32)
        return by_form[table.rows[:, FORM]]

    def find(self, name: str, argument: int) -> set[int]:
        """Return the entities that a user could mean by a name."""
        kinds = {self._kind[label] for label in self._types[argument]}
        keys = {self._lexicon.fold(name), *(self._key(name, kind) for kind in kinds)}
        things = [self._resolve((kind, key)) for kind in kinds for key in keys]
        found = {self._numbers[thing] for thing in things if thing in self._numbers}
        for key in keys:
            found |= {self._numbers[thing] for thing in self._towns.get(key, ()) if thing[0] in kinds}
        return found or {n for key in keys for kind in kinds for n in self._by_own_key.get((kind, key), ())}

    def name(self, entity: int) -> str:
        """Return the fullest of an entity's common spellings."""
        spellings: Counter[str] = Counter()
        for spelling, count in self._spellings[entity].items():
            spellings[spelling.removesuffix("'s").rstrip(" ,")] += count
        del spellings[""]
        most = max(spellings.values(), default=0)
        common = [spelling for spelling, count in spellings.items() if count >= COMMON_SHARE * most]
        is_well_known = self.keys[entity] in self._lexicon.gazetteer.places

        def fullness(spelling: str) -> tuple[object, ...]:
            words = [word for word in spelling.split() if word.lower() not in self._lexicon.definite_articles]
            is_heading = spelling.isupper() and "." not in spelling
            return not is_heading, 0 if is_well_known else len(words), spellings[spelling], spelling

        return max(common, key=fullness, default=self.keys[entity])

    def close_calls(self) -> Iterator[tuple[str, int, int]]:
        """Yield the short names that were only just merged, or only just not, with their entity and the fuller one."""
        spellings = {self._thing(form): form.spelling for form in self._entity_of_form if form.key == form.own_key}
        for short, full in self._close_calls:
            if short in spellings and (number := self._numbers.get(self._resolve(full))) is not None:
                yield spellings[short], self._numbers[self._resolve(short)], number

    def containment(self) -> Ints:
        """Return (pairs, 2): a place, and one that contains it."""
        pairs = [
            (inner, outer)
            for (kind, key), inner in self._numbers.items()
            for around in containers(key, self._lexicon)
            if (outer := self._numbers.get((kind, around), inner)) != inner
        ]
        return np.array(pairs, dtype=np.int32).reshape(-1, 2)

    def _variants(self, counts: Counter[Form]) -> dict[Thing, Thing]:
        """Merge a short name into the full name that stories mostly give it, and a town into "Town, Region"."""
        alone: Counter[Thing] = Counter()
        fuller: dict[Thing, Counter[Thing]] = defaultdict(Counter)
        for form, count in counts.items():
            kind, key = thing = self._thing(form)
            if form.spelling and key == form.own_key:
                alone[thing] += count
            elif form.spelling:
                fuller[kind, form.own_key][thing] += count
            town = key.rpartition(", ")[0]
            if town and town not in self._lexicon.gazetteer.places and self._keys(town, key) not in self._apart:
                fuller[kind, town][thing] += count
        self._merged = {}
        for short in sorted(fuller, key=lambda thing: (-len(thing[1]), thing)):
            choices: Counter[Thing] = Counter()
            for full, count in fuller[short].items():
                choices[self._resolve(full)] += count
            full, count = choices.most_common(1)[0]
            needed = max(MERGE_SHARE * alone[short], MERGE_MAJORITY * choices.total())
            if full != short and frozenset({short[1], full[1]}) not in self._apart:
                if count >= needed:
                    self._merged[short] = full
                if alone[short] and 1 / 2 < count / needed < 2:
                    self._close_calls.append((short, full))
        return self._merged

    def _thing(self, form: Form) -> Thing:
        kept_apart = self._apart and frozenset({form.key, form.own_key}) in self._apart
        return self._kind[form.label], form.own_key if kept_apart else form.key

    def _resolve(self, thing: Thing) -> Thing:
        while thing in self._merged:
            thing = self._merged[thing]
        return thing

    def _key(self, name: str, kind: int) -> str:
        label = next((label for label in (PLACE, PERSON) if label in self._types[kind]), "")
        return identity(name, label, self._lexicon)

    def _keys(self, one: str, other: str) -> frozenset[str]:
        return frozenset(identity(name, PLACE, self._lexicon) for name in (one, other))

    @cached_property
    def _towns(self) -> dict[str, list[Thing]]:
        towns = defaultdict(list)
        for thing in self._numbers:
            towns[thing[1].rpartition(", ")[0]].append(thing)
        return towns

    @cached_property
    def _by_own_key(self) -> dict[Thing, set[int]]:
        entities = defaultdict(set)
        for form, entity in self._entity_of_form.items():
            entities[self._kind[form.label], form.own_key].add(entity)
        return entities
