"""Stored JSON, with a format version. Whatever an earlier release wrote is brought up to date as it is read."""

import json
from collections.abc import Callable
from typing import Any, TypeVar

from .errors import SnowballError

FORMAT = 2
Data = dict[str, Any]
Loaded = TypeVar("Loaded")


def encode(**data: Any) -> bytes:
    # Unlike srsly's, the standard library's JSON keeps floats exact.
    return json.dumps({"format": FORMAT, **data}).encode()


def decode(stored: bytes, load: Callable[[Data], Loaded], name: object) -> Loaded:
    """Return what `load` makes of the data. `name` says in a message where it is from."""
    try:
        data = json.loads(stored)
        if data["format"] <= FORMAT:
            for upgrade in _UPGRADES[data["format"] - 1 :]:
                upgrade(data)
            return load(data)
    except SnowballError:
        raise
    except (ValueError, LookupError, TypeError) as error:
        raise SnowballError(f"{name} is damaged ({error!r}). Learn again: any answers will be kept.") from error
    raise SnowballError(
        f"{name} was saved in format {data['format']}, but this version reads formats up to {FORMAT}. "
        "Upgrade spacy-snowball."
    )


_READ_AS_VALUES = frozenset({"DATE", "MONEY", "PERCENT", "QUANTITY", "CARDINAL"})


def _from_format_1(data: Data) -> None:
    if sources := data.get("request", {}).pop("sources", None):
        data["request"] |= {"span_group": sources["span_group"], "terms": sources["terms"]}
    model = data.get("state") or {}
    if "combiner" in model:
        model["symmetric"] = False
        model["sources"]["values"] = not _READ_AS_VALUES.isdisjoint(
            label for labels in model["types"] for label in labels
        )
        name, combiner = model["combiner"]
        if name in ("single", "union", "intersection"):
            combiner = {"thresholds": combiner}
        combiner |= combiner.pop("settings", {}) | {"learners": [learner for learner, _ in model["scorers"]]}
        model["combiner"] = f"spacy_snowball.{name}.v1", combiner
        model["scorers"] = [
            (
                learner,
                f"spacy_snowball.{learner}.v1",
                {k: v for k, v in scorer.items() if k not in ("language", "names")},
            )
            for learner, scorer in model["scorers"]
        ]


_UPGRADES = (_from_format_1,)
