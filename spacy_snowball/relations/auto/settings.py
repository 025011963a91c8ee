"""What shapes the default learner's predictions. `configs/default.cfg` gives the reason for each value."""

from pydantic import NonNegativeFloat, NonNegativeInt, PositiveFloat

from ...config import Share
from ..learners.base import Thresholds


class PatternSettings(Thresholds):
    """Costs and margins are in log-odds, and spreads are the variances of weights before any learning."""

    min_confidence: Share = 0.5
    # What is expected of any relation
    length_cost: NonNegativeFloat = 0.13
    step_cost: NonNegativeFloat = 0.25
    skip_cost: NonNegativeFloat = 1.0
    two_way_cost: NonNegativeFloat = 1.0
    # What the seeds teach
    spread: PositiveFloat = 0.27
    path_spread: PositiveFloat = 0.15
    shared_spread: NonNegativeFloat = 0.25
    dimensions: NonNegativeInt = 30
    name_weight: NonNegativeFloat = 0.6
    stating_share: Share = 0.25
    usual_stance: Share = 0.4
    # From a ranking to a probability
    doubt: NonNegativeFloat = 5.2
    boldness: float = 1.6
    widest: PositiveFloat = 2.8
    seed_margin: float = 1.5
    seed_reach: PositiveFloat = 3.2
    # What other documents and the user's answers teach
    anchor_share: Share = 0.25
    anchor_share_without_key: Share = 0.1
    min_witness: Share = 0.3
    min_member: Share = 0.8
    clumping: PositiveFloat = 1.35
    most_witnessed: NonNegativeFloat = 1000
    correction: PositiveFloat = 2.2
    worth_of_an_answer: PositiveFloat = 2.0
    # What a meaning and its reader teach
    meaning_weight: NonNegativeFloat = 1.5
    reader_spread: PositiveFloat = 2.0
