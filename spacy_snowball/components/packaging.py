"""Make a pipeline ready for `spacy package`."""

import re
from importlib.metadata import version
from pathlib import Path

from spacy.language import Language

REQUIREMENT = f"spacy-snowball>={version('spacy-snowball')}"


def package_name(name: str) -> str:
    return re.sub(r"[^a-z0-9]+", "_", name.lower()).strip("_") or "relations"


def save_pipeline(nlp: Language, path: Path, name: str, description: str) -> None:
    """Save under a name of its own. `nlp` must be freshly loaded, or its vocabulary would give the corpus away."""
    base = f"{nlp.lang}_{nlp.meta['name']} {nlp.meta['version']} ({nlp.meta['author']}, {nlp.meta['license']})"
    nlp.meta.update(
        name=f"snowball_{package_name(name)}",
        version="0.1.0",
        description=f"{description} Built on {base}." if nlp.meta["license"] else description,
        requirements=[*nlp.meta.get("requirements", ()), REQUIREMENT],
        performance={},
        **dict.fromkeys(("author", "email", "url", "license"), ""),
    )
    nlp.to_disk(path)
