"""Register the components. spaCy imports this for every pipeline, so the work is imported only when one is made."""

from collections.abc import Callable
from typing import Any

from spacy.language import Language
from spacy.pipeline import Pipe
from spacy.util import registry

_ASSIGNS = ["doc._.relations", "doc._.relation_candidates"]
_LEARNING = {"label": "", "key": "auto", "types": None, "span_group": "", "min_confidence": None}
_SCORED = {"scorer": {"@scorers": "spacy_snowball.relations_scorer.v1"}}
_SCORE_WEIGHTS = {"snowball_f": 1.0, "snowball_p": 0.0, "snowball_r": 0.0, "snowball_per_type": None}


@registry.scorers("spacy_snowball.relations_scorer.v1")
def make_relations_scorer() -> Callable[..., dict[str, Any]]:
    from .scoring import score_relations

    return score_relations


@Language.factory("snowball_names", requires=["doc.ents"], assigns=["doc.ents", "doc.spans"])
def make_names(nlp: Language, name: str, language_additions: str = "") -> Pipe:
    from .names import SnowballNames

    return SnowballNames(nlp, name, language_additions=language_additions)


@Language.factory(
    "snowball_relations",
    requires=["doc.ents"],
    assigns=_ASSIGNS,
    default_config={"strategy": "auto", **_LEARNING, **_SCORED},
    default_score_weights=_SCORE_WEIGHTS,
)
def make_relations(
    nlp: Language,
    name: str,
    strategy: str,
    label: str,
    key: str,
    types: str | None,
    span_group: str,
    min_confidence: float | None,
    scorer: Callable | None,
) -> Pipe:
    from .relations import SnowballRelations

    label = label or ("" if name == "snowball_relations" else name.upper())
    return SnowballRelations(nlp, name, strategy, label, key, types, span_group, min_confidence, scorer)


@Language.factory(
    "snowball_candidates",
    requires=["doc.ents"],
    assigns=["doc._.relation_candidates"],
    default_config={"types": None, "span_group": ""},
)
def make_candidates(nlp: Language, name: str, types: str | None, span_group: str) -> Pipe:
    from .stages import SnowballCandidates

    return SnowballCandidates(nlp, name, types=types, span_group=span_group)


def _learner_factory(strategy: str) -> Callable[..., Pipe]:
    @Language.factory(
        f"snowball_{strategy}",
        requires=["doc._.relation_candidates"],
        assigns=_ASSIGNS,
        default_config=_LEARNING | _SCORED,
        default_score_weights=_SCORE_WEIGHTS,
    )
    def make_learner(
        nlp: Language,
        name: str,
        label: str,
        key: str,
        types: str | None,
        span_group: str,
        min_confidence: float | None,
        scorer: Callable | None,
    ) -> Pipe:
        from .stages import SnowballLearner

        return SnowballLearner(nlp, name, strategy, label, key, types, span_group, min_confidence, scorer)

    return make_learner


make_vs, make_smt = _learner_factory("vs"), _learner_factory("smt")


@Language.factory(
    "snowball_roles",
    requires=["token.dep"],
    assigns=["doc.spans"],
    default_config={"spans_key": "roles", "min_confidence": None},
)
def make_roles(nlp: Language, name: str, spans_key: str, min_confidence: float | None) -> Pipe:
    from .roles import SnowballRoles

    return SnowballRoles(nlp, name, spans_key=spans_key, min_confidence=min_confidence)
