"""Mark the facts that the user's seeds and answers call true or false."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Self

from ..arrays import Bools
from ..errors import SnowballError
from ..output.answers import Answer, yes_or_no
from .missing import explain_missing
from .occurrences import Occurrences
from .request import RunConfig


@dataclass(frozen=True, kw_only=True)
class Supervision:
    """The user's word, from seeds and answers."""

    true: Bools  # (facts,)
    false: Bools  # (facts,)
    answered: Bools  # (facts,): known only from an answer
    # (occurrences,): of the very rows that the user called true, and false
    affirmed: Bools
    denied: Bools
    patterns: Mapping[str, bool]

    @classmethod
    def of(cls, occurrences: Occurrences, config: RunConfig, answers: Sequence[Answer]) -> Self:
        of_rows, facts_of = occurrences.of_rows, occurrences.facts_of
        seeds, negatives = of_rows(config.seeds.rows), of_rows(config.negative_seeds)
        rows = yes_or_no(answers, "row")
        yes, no = (of_rows(row for row in rows if rows[row] == said) for said in (True, False))
        if not seeds.any() and not config.meaning:
            reasons = explain_missing(config.seeds.rows[:10], occurrences)
            listed = "".join(f"\n  {' / '.join(row)}: {reason}" for row, reason in reasons.items())
            raise SnowballError(f"No seed was found as {occurrences.schema} in one sentence.{listed}")
        if both := occurrences.fact[seeds & negatives].tolist():
            raise SnowballError(f"{occurrences.spell(both[0])} is both a seed and a negative seed. Remove it from one.")
        denied = no | (negatives & ~yes)
        affirmed = (seeds | yes) & ~denied
        if not (true := facts_of(affirmed)).any() and not config.meaning:
            raise SnowballError("The answers deny every seed. Change the seeds, or those answers.")
        return cls(
            true=true,
            false=facts_of(denied) & ~true,
            answered=facts_of(yes | no) & ~facts_of(seeds),
            affirmed=affirmed,
            denied=denied,
            patterns={text: is_right for (text,), is_right in yes_or_no(answers, "pattern").items()},
        )
