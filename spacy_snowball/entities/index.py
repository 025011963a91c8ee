"""Number the entities that mentions refer to, with the variants of a name merged, and look them up."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import cached_property

import numpy as np

from ..arrays import Ints
from ..lang.lexicon import Lexicon
from ..lang.text import caseless
from .mentions import FORM, ID_PREFIX, NOUN_PHRASE, PEOPLE, Form, MentionTable
from .normalize import Normalizer, normalizer

# A short name joins a full one if stories resolve it so this often, next to how often they leave it alone,
# and if that full name has this share of all that they resolve it to.
MERGE_SHARE, MERGE_MAJORITY = 0.2, 0.7
# Many people share a surname, so it stands for one of them everywhere only after this many mentions.
WELL_KNOWN_PERSON = 10
# A decision is a close call if the evidence is within this factor of what was needed.
CLOSE = 2
# A kind, which is the first argument that may have a mention's label, and a key.
EntityKey = tuple[int, str]
# The user's word that two names are, or are not, the same.
Corrections = Mapping[tuple[str, str], bool]


def count_forms(tables: Iterable[MentionTable], wanted: Callable[[Form], bool]) -> Counter[Form]:
    counts: Counter[Form] = Counter()
    for table in tables:
        for form, count in zip(
            table.forms, np.bincount(table.rows[:, FORM], minlength=len(table.forms)).tolist(), strict=True
        ):
            if count and wanted(form):
                counts[form] += count
    return counts


class EntityIndex:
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
        self._spellings: dict[int, Counter[str]] = defaultdict(Counter)
        self._names: dict[int, str] = {}
        self._normalizers: dict[int, Normalizer] = {}
        self._entity_of_form: dict[Form, int] = {}
        things = {form: variants.resolve(variants.mentioned(form)) for form in counts}
        self._numbers = {thing: number for number, thing in enumerate(sorted({*things.values()}))}
        for form, count in sorted(counts.items()):
            entity = self._numbers[things[form]]
            self._entity_of_form[form] = entity
            self._normalizers.setdefault(entity, normalizer(form.label, lexicon))
            self._spellings[entity][form.spelling] += count
        self.keys = [key for _, key in self._numbers]
        self.people = {entity for form, entity in self._entity_of_form.items() if form.label in PEOPLE}

    def entities(self, table: MentionTable) -> Ints:
        """Return the entity of each mention, or -1 where it cannot be an argument."""
        by_form = np.array([self._entity_of_form.get(form, -1) for form in table.forms], dtype=np.int32)
        return by_form[table.rows[:, FORM]]

    def find(self, name: str, argument: int) -> set[int]:
        """Return the entities that a user could mean by a name; failing any, those that stories use it for."""
        variants = self._variants
        kinds = {variants.kinds[label] for label in self._types[argument]}
        keys = {variants.named(name, kind)[1] for kind in kinds}
        keys |= {variants.qualified(self._lexicon.fold(name), self._lexicon.legal_form_group(name)), ID_PREFIX + name}
        if NOUN_PHRASE in self._types[argument] and (variants.kinds[NOUN_PHRASE], caseless(name)) in self._numbers:
            keys = {caseless(name)}
        things = [(kind, key) for kind in kinds for key in keys]
        found = {self._numbers[full] for full in map(variants.resolve, things) if full in self._numbers}
        found |= {entity for thing in things for entity in self._by_town.get(thing, ())}
        return found or {entity for thing in things for entity in self._by_own_key.get(thing, ())}

    def knows(self, name: str) -> bool:
        return any(self.find(name, argument) for argument in range(len(self._types)))

    def name(self, entity: int) -> str:
        if entity not in self._names:
            self._names[entity] = self._normalizers[entity].display(self.keys[entity], self._spellings[entity])
        return self._names[entity]

    def marked(self, entity: int, prefix: str) -> str:
        """Return the entity's value or the user's id for it, whichever has this prefix, or nothing."""
        return self.keys[entity].removeprefix(prefix) if self.keys[entity].startswith(prefix) else ""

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
            for around in self._normalizers[inner].containers(key)
            if (outer := self._numbers.get((kind, around), inner)) != inner
        ]
        return np.array(pairs, dtype=np.int32).reshape(-1, 2)

    @cached_property
    def _by_town(self) -> dict[EntityKey, set[int]]:
        entities = defaultdict(set)
        for (kind, key), entity in self._numbers.items():
            if town := key.rpartition(", ")[0]:
                entities[kind, town].add(entity)
        return entities

    @cached_property
    def _by_own_key(self) -> dict[EntityKey, set[int]]:
        entities = defaultdict(set)
        for form, entity in self._entity_of_form.items():
            entities[self._variants.kinds[form.label], form.own_key].add(entity)
        return entities


class Variants:
    """Merges a short name into the full name that stories mostly give it, and a town into "Town, Region"."""

    def __init__(
        self, counts: Counter[Form], types: Sequence[Sequence[str]], lexicon: Lexicon, corrections: Corrections
    ) -> None:
        self._types, self._lexicon = types, lexicon
        self.kinds = {label: kind for kind, labels in reversed(list(enumerate(types))) for label in labels}
        self.close_calls: list[tuple[EntityKey, EntityKey]] = []
        self._merged: dict[EntityKey, EntityKey] = {}
        self._usual_forms = _usual_legal_forms(counts)
        corrected = [
            (self.named(one, kind), self.named(other, kind), same)
            for (one, other), same in corrections.items()
            for kind in sorted(set(self.kinds.values()))
        ]
        self._apart = {frozenset({one, other}) for one, other, same in corrected if not same}
        self._people = {self.mentioned(form) for form in counts if form.label in PEOPLE}
        self._merge_short_names(counts)
        for one, other, same in corrected:
            if same and self.resolve(one) != self.resolve(other):
                self._merged[self.resolve(one)] = self.resolve(other)

    def named(self, name: str, kind: int) -> EntityKey:
        """Return the thing that a user's spelling names, before any merging."""
        label = next((label for label in self._lexicon.normalizers if label in self._types[kind]), "")
        return kind, self.qualified(normalizer(label, self._lexicon).key(name), self._lexicon.legal_form_group(name))

    def qualified(self, key: str, legal_form: str) -> str:
        """Tell "Talmor AG" from "Talmor Inc". The bare name goes with the form that the corpus uses most."""
        return f"{key} {legal_form}" if legal_form and self._usual_forms.get(key, legal_form) != legal_form else key

    def mentioned(self, form: Form) -> EntityKey:
        """Return the thing that a mention's story takes it for, unless the user has said otherwise."""
        kind = self.kinds[form.label]
        in_story, by_itself = (kind, self.qualified(form.key, form.legal_form)), (kind, form.own_key)
        return by_itself if self._are_apart(in_story, by_itself) else in_story

    def resolve(self, thing: EntityKey) -> EntityKey:
        while thing in self._merged:
            thing = self._merged[thing]
        return thing

    def _are_apart(self, one: EntityKey, other: EntityKey) -> bool:
        return bool(self._apart) and frozenset({one, other}) in self._apart

    def _merge_short_names(self, counts: Counter[Form]) -> None:
        alone, fuller = self._count_uses(counts)
        # The longest go first, so that a chain of shortenings ends at one name.
        for short in sorted(fuller, key=lambda thing: (-len(thing[1]), thing)):
            choices: Counter[EntityKey] = Counter()
            for full, count in fuller[short].items():
                choices[self.resolve(full)] += count
            count, full = max((count, full) for full, count in choices.items())
            if full == short or self._are_apart(short, full):
                continue
            needed = max(MERGE_SHARE * alone[short], MERGE_MAJORITY * choices.total())
            if full in self._people and alone[short]:
                needed = max(needed, WELL_KNOWN_PERSON)
            if count >= needed:
                self._merged[short] = full
            if alone[short] and 1 / CLOSE < count / needed < CLOSE:
                self.close_calls.append((short, full))

    def _count_uses(self, counts: Counter[Form]) -> tuple[Counter[EntityKey], dict[EntityKey, Counter[EntityKey]]]:
        """Return how often each name stands for itself, and how often for each fuller one."""
        alone: Counter[EntityKey] = Counter()
        fuller: dict[EntityKey, Counter[EntityKey]] = defaultdict(Counter)
        for form, count in counts.items():
            kind, key = thing = self.mentioned(form)
            if form.spelling and (form.key == form.own_key or key == form.own_key):
                alone[thing] += count
            elif form.spelling and not key.startswith(ID_PREFIX):
                fuller[kind, form.own_key][thing] += count
            town = key.rpartition(", ")[0]
            if town and town not in self._lexicon.gazetteer.places and not self._are_apart((kind, town), thing):
                fuller[kind, town][thing] += count
        return alone, fuller


def _usual_legal_forms(counts: Counter[Form]) -> dict[str, str]:
    uses: Counter[tuple[str, str]] = Counter()
    for form, count in counts.items():
        if form.legal_form:
            uses[form.key, form.legal_form] += count
    return dict(sorted(uses, key=lambda named: (uses[named], named)))
