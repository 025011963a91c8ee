"""Let (Oswald, Kennedy) share its evidence with (Lee Harvey Oswald, John F. Kennedy)."""

from collections import defaultdict

import numpy as np

from ..arrays import Ints
from ..mentions.directory import Directory

MAX_KIN = 50


def merge_kindred(facts: Ints, directory: Directory) -> Ints:
    """Return, for each fact, the first one whose names all end alike and contain, or are contained in, its own.

    A surname alone is ambiguous, but two of them in one sentence seldom are. Common nouns have no kin: "heart
    failure" is not any "failure".
    """
    words = {entity: directory.keys[entity].split() or [""] for entity in np.unique(facts).tolist()}
    is_name = {entity: directory.name(entity)[:1].isupper() for entity in words}
    families: dict[tuple[object, ...], list[tuple[int, list[set[str]]]]] = defaultdict(list)
    kin = np.arange(len(facts))
    for n, fact in enumerate(facts.tolist()):
        family = families[tuple(words[entity][-1] if is_name[entity] else entity for entity in fact)]
        names = [set(words[entity]) for entity in fact]
        for other, other_names in family[:MAX_KIN]:
            if all(mine <= theirs or theirs <= mine for mine, theirs in zip(names, other_names, strict=True)):
                kin[n] = kin[other]
                break
        family.append((n, names))
    return kin
