"""Learn a table of facts from a pile of text and five example rows."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from .api import extract, learn
    from .errors import SnowballError
    from .pipeline.drawing import render
    from .pipeline.records import Relation, set_relations
    from .review.questions import Question
    from .review.session import Review

__version__ = "0.1.0"
__all__ = ["Question", "Relation", "Review", "SnowballError", "extract", "learn", "render", "set_relations"]

_MODULES = {
    "Question": "review.questions",
    "Relation": "pipeline.records",
    "Review": "review.session",
    "SnowballError": "errors",
    "extract": "api",
    "learn": "api",
    "render": "pipeline.drawing",
    "set_relations": "pipeline.records",
}


def __getattr__(name: str) -> Any:
    """spaCy imports this package for every pipeline, so each name is loaded only when it is used."""
    if name not in _MODULES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f".{_MODULES[name]}", __name__), name)
