"""Stored JSON, with a format version. Whatever an earlier release wrote is brought up to date as it is read."""

import json
import os
from collections import defaultdict
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar

from .errors import SnowballError

FORMAT = 3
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
        if model["combiner"][0] == "stack":
            _fold_stack(model)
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


def _fold_stack(model: Data) -> None:
    """A weighted sum of two linear scorers is one. Each had, by pattern, an expected weight and a learned one."""
    stack, scorers = model["combiner"][1], dict(model["scorers"])
    weights: dict[str, float] = defaultdict(float)
    intercept = stack["intercept"] - (0 if model["key"] is None else 0.5)
    for name, (of_expected, of_learned) in stack["weights"].items():
        intercept += of_learned * scorers[name]["intercept"]
        for feature, (expected, learned) in scorers[name]["weights"].items():
            kind = feature[0] if name == "surface" or feature[0] == "d" else "b" if feature[0] == "w" else "a"
            weights[kind + feature[1:]] += (
                expected if expected <= -40 else of_expected * expected + of_learned * learned
            )
    scorer = {name: scorers["surface"][name] for name in ("stances", "patterns", "features_of_patterns")}
    scorer |= {"weights": {feature: [weight, 0] for feature, weight in weights.items()}, "intercepts": [intercept, 0]}
    model["scorers"] = [("patterns", scorer)]
    kept = {name: stack[name] for name in ("promote_at", "min_confidence", "key_is_certain")}
    model["combiner"] = "rows", kept | {"worth_of_repeats": 0.3, "rivalry": 1}


def _from_format_2(data: Data) -> None:
    if "combiner" in (model := data.get("state") or {}):
        model["meaning"] = None
    if "request" in data:
        # How the paths were typed is not known, but an id must not give away more than the last part.
        sources = [one for name in ("corpus", "irrelevant", "expand") for one in data["request"].get(name, ())]
        typed = {
            one: os.path.relpath(one) if Path(one).is_relative_to(Path.cwd()) else Path(one).name
            for one in sources
            if Path(one).is_absolute()
        }
        data["typed"] = typed


_UPGRADES = (_from_format_1, _from_format_2)
