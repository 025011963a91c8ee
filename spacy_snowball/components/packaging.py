"""Save learned components on top of a pipeline, ready for `spacy.load` and `spacy package`."""

import re
from collections.abc import Collection, Mapping
from importlib.metadata import version
from pathlib import Path
from typing import Any, NamedTuple

from ..compute.pipelines import Pipeline
from .state import Learned

# The key in meta.json that names the stock pipeline which did the tagging.
TAGGED_BY = "snowball_tagged_by"


class Part(NamedTuple):
    """One of our components, as it is saved."""

    factory: str
    config: Mapping[str, Any]
    learned: Learned | None = None


def package_name(name: str) -> str:
    return re.sub(r"[^a-z0-9]+", "_", name.lower()).strip("_") or "relations"


def save_pipeline(
    path: Path, base: Pipeline, parts: Mapping[str, Part], *, name: str, description: str, without: Collection[str] = ()
) -> None:
    """Save `base`, less the components named in `without` and any of ours that it has, followed by `parts`."""
    nlp = base.fresh()  # The vocabulary of a pipeline that has seen the corpus would give it away.
    for component in list(nlp.component_names):
        if component in without or nlp.get_pipe_meta(component).factory.startswith("snowball_"):
            nlp.remove_pipe(component)
    for component, part in parts.items():
        added: Any = nlp.add_pipe(part.factory, component, config=dict(part.config))
        added.learned = part.learned
    meta = nlp.meta
    credit = f" Built on {nlp.lang}_{meta['name']} {meta['version']} ({meta['author']}, {meta['license']})."
    others = [needed for needed in meta.get("requirements", ()) if not needed.startswith("spacy-snowball")]
    meta.update(
        name=f"snowball_{package_name(name)}",
        version="0.1.0",
        description=description + (credit if meta["license"] else ""),
        requirements=[*others, f"spacy-snowball>={version('spacy-snowball')}"],
        performance={},
        **dict.fromkeys(("author", "email", "url", "license"), ""),
        **{TAGGED_BY: base.name if base.is_stock else ""},
    )
    nlp.to_disk(path)
