"""Register the components. spaCy imports this for every pipeline, so the work is imported only when one is made."""

from collections.abc import Callable
from typing import Any

from spacy.language import Language
from spacy.pipeline import Pipe
from spacy.util import registry

from ..config import ComponentConfig

_SCORER = "spacy_snowball.relations_scorer.v1"


@registry.scorers(_SCORER)
def make_relations_scorer() -> Callable[..., dict[str, Any]]:
    from .records import score_relations

    return score_relations


@Language.factory("snowball_names", requires=["doc.ents"], assigns=["doc.ents", "doc.spans"])
def make_names(nlp: Language, name: str, language_additions: str = "") -> Pipe:
    from .names import SnowballNames

    return SnowballNames(nlp, name, language_additions)


@Language.factory("snowball_candidates", requires=["doc.ents"], assigns=["doc._.relation_candidates"])
def make_candidates(nlp: Language, name: str, types: str | None = None, span_group: str = "") -> Pipe:
    from .relations import SnowballCandidates

    return SnowballCandidates(nlp, name, types, span_group)


def _relations_factory(stage: str = "") -> Callable[..., Pipe]:
    """Register `snowball_relations`, or the component that runs one learner as a stage."""
    factory = f"snowball_{stage or 'relations'}"

    @Language.factory(
        factory,
        requires=["doc._.relation_candidates" if stage else "doc.ents"],
        assigns=["doc._.relations", "doc._.relation_candidates"],
        default_config=ComponentConfig.among({"strategy": stage or None}).model_dump()
        | {"scorer": {"@scorers": _SCORER}},
        default_score_weights={"snowball_f": 1.0, "snowball_p": 0.0, "snowball_r": 0.0, "snowball_per_type": None},
    )
    def make(
        nlp: Language,
        name: str,
        label: str,
        meaning: str | list,
        strategy: str,
        key: str,
        types: str | None,
        symmetric: bool,
        regex: dict,
        span_group: str,
        min_confidence: float | None,
        settings: dict,
        language_additions: str,
        scorer: Callable | None,
    ) -> Pipe:
        from .relations import SnowballLearner, SnowballRelations

        label = label or ("" if stage or name == factory else name.upper())
        return (SnowballLearner if stage else SnowballRelations)(nlp, name, ComponentConfig.among(locals()), scorer)

    return make


make_relations, make_vs, make_smt = _relations_factory(), _relations_factory("vs"), _relations_factory("smt")


@Language.factory("snowball_roles", requires=["token.dep"], assigns=["doc.spans"])
def make_roles(nlp: Language, name: str, spans_key: str = "roles", min_confidence: float | None = None) -> Pipe:
    from .roles import SnowballRoles

    return SnowballRoles(nlp, name, spans_key, min_confidence)
