"""The replaceable parts, under versioned names in spaCy's registry.

Another package adds one with a decorator, and lists it under the entry point `spacy_snowball_learners`,
`spacy_snowball_combiners` or `spacy_snowball_normalizers`.
"""

from typing import Any

import catalogue
import thinc

from .errors import SnowballError


def _create(name: str) -> catalogue.Registry:
    created = catalogue.create("spacy", name, entry_points=True)
    # spaCy's registry inherits from thinc's, so this is `spacy.registry.NAME` without the cost of importing spaCy.
    setattr(thinc.registry, name, created)
    return created


learners = _create("snowball_learners")
combiners = _create("snowball_combiners")
normalizers = _create("snowball_normalizers")


def look_up(parts: catalogue.Registry, name: str) -> Any:
    try:
        return parts.get(name)
    except catalogue.RegistryError:
        raise SnowballError(
            f"{name!r} is not among the {parts.namespace[-1]}: {', '.join(sorted(parts.get_all()))}. "
            "Check the name, and install the package that registers it."
        ) from None
