"""The strategies that users choose from, and the parts that a saved model may name."""

from ..candidates.table import Candidates
from ..learners.dipre import DipreLearner, DipreScorer
from ..learners.protocol import Scorer
from ..learners.smt import SMTLearner, SMTScorer
from ..learners.vs import VSLearner, VSScorer
from ..learners.weighted import PathScorer, SurfaceScorer
from .combiner import Combiner
from .loop import Strategy
from .mixture import Mixture
from .settings import Settings
from .stacking import Stack
from .voting import Intersection, Single, Union

SCORERS: dict[str, type[Scorer]] = {
    scorer.name: scorer for scorer in (SurfaceScorer, PathScorer, VSScorer, SMTScorer, DipreScorer)
}
COMBINERS: dict[str, type[Combiner]] = {
    combiner.name: combiner for combiner in (Stack, Single, Union, Intersection, Mixture)
}


STRATEGIES = ("auto", "vs", "smt", "union", "intersection", "mixture", "dipre")


def published_strategy(name: str, candidates: Candidates, settings: Settings) -> Strategy:
    """Build vs, smt, dipre, union, intersection or mixture."""
    if name == "vs":
        return Strategy({name: VSLearner(candidates, settings.vs)}, Single({name: settings.vs}))
    if name == "smt":
        return Strategy({name: SMTLearner(candidates, settings.smt)}, Single({name: settings.smt}))
    if name == "dipre":
        return Strategy({name: DipreLearner(candidates, settings.dipre)}, Single({name: settings.dipre}))
    combiners: dict[str, Combiner] = {
        "union": Union({"vs": settings.vs, "smt": settings.smt}),
        "intersection": Intersection({"vs": settings.vs, "smt": settings.smt}),
        "mixture": Mixture({"vs": 0.5, "smt": 0.5}, settings.mixture),
    }
    combiner = combiners[name]
    return Strategy({"vs": VSLearner(candidates, settings.vs), "smt": SMTLearner(candidates, settings.smt)}, combiner)
