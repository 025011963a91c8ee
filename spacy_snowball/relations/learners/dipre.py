"""DIPRE, the baseline: literal patterns, and no scores (Brin 1998)."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import takewhile
from typing import Any, NamedTuple, Self

import numpy as np
from pydantic import NonNegativeInt, PositiveInt

from ... import registry
from ...arrays import Bools
from ...config import Share
from ..statements import Context, Statements, describe
from .base import Learner, Pattern, RoundState, Scorer, Scores, Thresholds

EDGE = "¶"  # stands for an empty side, which is where the sentence begins or ends


class DipreSettings(Thresholds):
    promote_at: Share = 1.0
    min_confidence: Share = 1.0
    characters: PositiveInt = 10  # of each side
    min_support: PositiveInt = 2  # distinct true facts behind a pattern
    min_specificity: NonNegativeInt = 0  # t: support times specificity must be more


def _common_beginning(texts: Sequence[str]) -> str:
    return "".join(column[0] for column in takewhile(lambda column: len(set(column)) == 1, zip(*texts, strict=False)))


class Template(NamedTuple):
    """The characters that must stand before, between and after the arguments."""

    order: tuple[int, ...]
    prefix: str
    middle: str
    suffix: str

    @classmethod
    def shared_by(cls, contexts: Sequence[Context], characters: int) -> Self:
        """Return all that some contexts with one order and one middle have in common."""
        prefix = _common_beginning([(context.left or EDGE)[::-1] for context in contexts])[:characters][::-1]
        suffix = _common_beginning([context.right or EDGE for context in contexts])[:characters]
        return cls(contexts[0].order, prefix, contexts[0].middle, suffix)

    @property
    def specificity(self) -> int:
        """A side with nothing in common still has the break before or after a word."""
        return max(len(self.prefix), 1) * len(self.middle) * max(len(self.suffix), 1)

    def fits(self, context: Context) -> bool:
        return (
            (context.order, context.middle) == (self.order, self.middle)
            and (context.left or EDGE).endswith(self.prefix)
            and (context.right or EDGE).startswith(self.suffix)
        )

    def __str__(self) -> str:
        return describe(self.order, self.prefix and f"…{self.prefix}", self.middle, self.suffix and f"{self.suffix}…")


class DipreScorer(Scorer):
    def __init__(self, support: dict[Template, int]) -> None:
        self.support = support
        self.patterns = [Pattern(str(template), 1.0, facts) for template, facts in support.items()]
        self._by_middle: dict[str, list[tuple[int, Template]]] = {}
        for number, template in enumerate(support):
            self._by_middle.setdefault(template.middle, []).append((number, template))

    def score(self, statements: Statements) -> Scores:
        pattern = np.full(len(statements.contexts), -1)
        for row, context in enumerate(statements.contexts):
            if templates := self._by_middle.get(context.middle):
                pattern[row] = next((number for number, template in templates if template.fits(context)), -1)
        score = (pattern[statements.context] >= 0).astype(float)
        return Scores.from_probabilities(score, pattern[statements.context])

    def to_data(self) -> dict[str, Any]:
        return {"templates": [[list(order), *texts, facts] for (order, *texts), facts in self.support.items()]}

    @classmethod
    def from_data(cls, data: dict[str, Any]) -> Self:
        return cls({Template(tuple(order), *texts): facts for order, *texts, facts in data["templates"]})


class Example(NamedTuple):
    context: Context
    fact: int


@registry.learners("spacy_snowball.dipre.v1")
class DipreLearner(Learner):
    scorer_class, settings_class = DipreScorer, DipreSettings

    def learn(self, state: RoundState) -> tuple[DipreScorer, Scores]:
        groups = defaultdict(list)
        for example in self._examples(state.true):
            groups[example.context.order, example.context.middle].append(example)
        denied = self._examples(state.false & state.given)
        scorer = DipreScorer(
            {
                template: facts
                for group in groups.values()
                for template, facts in self._generalise(group)
                if not any(template.fits(example.context) for example in denied)
            }
        )
        return scorer, scorer.score(self.statements)

    def _examples(self, facts: Bools) -> list[Example]:
        table = self.statements
        chosen = facts[table.fact]
        return [Example(table.contexts[c], f) for c, f in zip(table.context[chosen], table.fact[chosen], strict=True)]

    def _generalise(self, group: list[Example]) -> Iterator[tuple[Template, int]]:
        """Yield the group's pattern or, if that is too vague, those of its parts."""
        support = len({example.fact for example in group})
        if support < self.settings.min_support:
            return
        template = Template.shared_by([example.context for example in group], self.settings.characters)
        if support * template.specificity > self.settings.min_specificity:
            yield template, support
            return
        # Brin splits on the next character of the URL. We have none, and take the next one of the shorter side.
        parts = defaultdict(list)
        for example in group:
            before, after = example.context.left[::-1], example.context.right
            shorter = min(len(template.prefix), len(template.suffix))
            parts[(before if len(template.prefix) == shorter else after)[: shorter + 1]].append(example)
        if len(parts) > 1:
            for part in parts.values():
                yield from self._generalise(part)
