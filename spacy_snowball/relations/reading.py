"""Put a corpus's statements to a reader, within a budget of questions."""

from collections.abc import Sequence

import numpy as np

from ..arrays import Bools, Floats, Ints, best_in_group, first_of_each
from ..corpus.examples import default_columns
from ..errors import SnowballError
from ..progress import logger
from ..reader.base import Reader, ReaderQuestion
from .meaning import Meaning
from .occurrences import Occurrences
from .passages import Passage, passages
from .statements import Verdicts

STATEMENTS_OF_A_SEED, MOST_SEEDS = 3, 10
# A reader that denies every one of so many seeds could only spoil what they teach.
SEEDS_TO_OVERRULE = 3
# The bar lies this far from 0 towards the reader's usual verdict on a seed.
SHARE_OF_A_SEEDS_VERDICT = 0.4
# Follow-up questions are put where a verdict is at most this far under the bar.
NEARLY = 1.0
# A column is no longer checked if, of at least so many names, under this share are not of its kind.
ENOUGH_NAMES, FEW_MISFITS = 30, 0.1
# Nor is it checked unless this share of the seeds pass: a reader can say nothing of a column called "value".
MOST_SEEDS_FIT = 0.75
CHECKS_OF_A_NAME = 3


class Reading:
    """A verdict is the reader's on the meaning, less what it has against the direction or the names."""

    def __init__(self, occurrences: Occurrences, meaning: Meaning, reader: Reader, most: int | None) -> None:
        self.meaning, self.is_set_aside = meaning, False
        self._occurrences, self._reader, self._most = occurrences, reader, most
        table = occurrences.statements
        self._entities = table.facts[table.fact]
        self._asked: dict[ReaderQuestion, float] = {}
        self._forward, self._backward = np.full((2, len(table)), np.nan)
        self._kinds = np.full((table.facts.shape[1], table.facts.max(initial=0) + 1), np.nan)
        self._times_checked = np.zeros(self._kinds.shape, dtype=int)
        self.is_read = np.zeros(len(table), dtype=bool)

    @property
    def verdicts(self) -> Verdicts:
        said = self._forward - self.meaning.bar
        if self.meaning.has_direction:
            said = np.fmin(said, 2 * (self._forward - self._backward))
        misfit = np.zeros(len(said))
        for column in self.meaning.checked_columns:
            misfit += np.fmin(self._kinds[column] - self.meaning.bar, 0)[self._entities[:, column]]
        return Verdicts(said + misfit, misfit, self.meaning.words)

    @property
    def affordable(self) -> int:
        """How many more statements can be read, even if each needs every follow-up question."""
        cost = len(self.meaning.sentences) * (1 + self.meaning.has_direction) + len(self.meaning.checked_columns)
        return len(self.is_read) if self._most is None else (self._most - len(self._asked)) // cost

    def describe(self) -> str:
        if self.is_set_aside:
            return f"{self._reader.describe()}: not used, as it denies the seeds"
        read, affirmed = self.is_read.sum(), (self.verdicts.said > 0).sum()
        note = f"{len(self._asked):,} questions on {read:,} statements, of which it affirmed {affirmed:,}"
        if unanswered := np.isnan(list(self._asked.values())).sum():
            note += f"; {unanswered:,} replies were unreadable"
        return f"{self._reader.describe()}: {note}"

    def read(self, statements: Ints) -> None:
        shown = self._judge(statements)

        def still_likely() -> dict[int, Passage]:
            said = self.verdicts.said
            return {n: passage for n, passage in shown.items() if said[n] > -NEARLY}

        for column in self.meaning.checked_columns:
            self._check_names(column, still_likely())
        if self.meaning.has_direction:
            likely = still_likely()
            self._backward[list(likely)] = self._states(list(map(_swapped, likely.values())))

    def drop_idle_checks(self) -> None:
        """Where an argument's label already picks names of the right kind, the questions are better spent elsewhere."""

        def is_idle(column: int) -> bool:
            said = self._kinds[column][~np.isnan(self._kinds[column])]
            return len(said) >= ENOUGH_NAMES and np.mean(said < 0) < FEW_MISFITS

        self._update(checked_columns=[column for column in self.meaning.checked_columns if not is_idle(column)])

    def calibrate(self, seeds: Bools, likelihood: Floats) -> None:
        """See what the reader makes of rows that are known to be true, and ask only what it can answer about those."""
        named = [n for n, column in enumerate(self.meaning.columns) if column != default_columns(n + 1)[n]]
        self._update(has_direction=self._occurrences.schema.has_two_ways, checked_columns=named)
        best = self._judge_seeds(seeds, likelihood)
        affirmed = {n: passage for n, passage in best.items() if self._forward[n] > 0}
        if 2 * len(affirmed) < len(best):
            self._warn_of_denial([best[n] for n in best if n not in affirmed], len(best))
        if not affirmed:
            return
        forward = self._forward[list(affirmed)]
        self._update(bar=round(SHARE_OF_A_SEEDS_VERDICT * float(np.median(forward)), 2))
        if self.meaning.has_direction:
            self._backward[list(affirmed)] = backward = self._states(list(map(_swapped, affirmed.values())))
            self._update(has_direction=bool(np.mean(backward > forward - NEARLY) < 0.5))

        def suits_the_seeds(column: int) -> bool:
            self._check_names(column, affirmed)
            said = self._kinds[column, self._entities[list(affirmed), column]]
            return bool(np.mean(said > self.meaning.bar) >= MOST_SEEDS_FIT)

        self._update(checked_columns=list(filter(suits_the_seeds, named)))

    def _judge_seeds(self, seeds: Bools, likelihood: Floats) -> dict[int, Passage]:
        """Read each seed's likeliest statements, and return the one that the reader likes best."""
        fact = self._occurrences.statements.fact
        stated = np.flatnonzero(seeds[fact])
        stated = stated[np.argsort(-likelihood[stated], kind="stable")]
        facts = fact[stated][first_of_each(fact[stated])][:MOST_SEEDS]
        chosen = np.array([n for one in facts for n in stated[fact[stated] == one][:STATEMENTS_OF_A_SEED]], dtype=int)
        shown = self._judge(chosen)
        best = best_in_group(self._forward, fact, len(seeds), chosen[~np.isnan(self._forward[chosen])])[facts]
        return {n: shown[n] for n in best.tolist() if n >= 0}

    def _warn_of_denial(self, denied: Sequence[Passage], seeds: int) -> None:
        is_pair = len(self.meaning.columns) == 2
        is_reversed = is_pair and 2 * (self._states(list(map(_swapped, denied))) > 0).sum() > seeds
        self.is_set_aside = bool(is_reversed) or len(denied) == seeds >= SEEDS_TO_OVERRULE
        cause = (
            "It affirms them the other way round, so the meaning is probably reversed."
            if is_reversed
            else "The meaning is probably miswritten, or no one sentence states those seeds."
        )
        claim, outcome = self.meaning.claims(denied[0].names)[0], " It is not used." * self.is_set_aside
        logger.warning(f"The reader denies {len(denied)} of {seeds} seeds, such as {claim!r} {cause}{outcome}")

    def _judge(self, statements: Ints) -> dict[int, Passage]:
        shown = passages(self._occurrences, statements)
        self._forward[statements], self.is_read[statements] = self._states(shown), True
        return dict(zip(statements.tolist(), shown, strict=True))

    def _check_names(self, column: int, shown: dict[int, Passage]) -> None:
        """Ask about each name in one passage a round, and a few in all: "treatment" is a drug in some."""
        by_name = {self._entities[n, column]: shown[n] for n in sorted(shown, key=self._forward.__getitem__)}
        times = self._times_checked[column]
        due = [entity for entity in by_name if times[entity] < CHECKS_OF_A_NAME]
        said = self._ask(
            [ReaderQuestion(by_name[n].text, self.meaning.kind_claim(column, by_name[n].names[column])) for n in due]
        )
        before = np.where(times[due], self._kinds[column, due], said)
        self._kinds[column, due] = before + np.nan_to_num(said - before) / (times[due] + 1)
        times[due] += 1

    def _states(self, shown: Sequence[Passage]) -> Floats:
        """Return the reader's log-odds for the meaning's best sentence."""
        questions = [ReaderQuestion(text, claim) for text, names in shown for claim in self.meaning.claims(names)]
        return np.fmax.reduce(self._ask(questions).reshape(len(shown), len(self.meaning.sentences)), axis=1)

    def _ask(self, questions: Sequence[ReaderQuestion]) -> Floats:
        new = [question for question in dict.fromkeys(questions) if question not in self._asked]
        if new := new[: None if self._most is None else self._most - len(self._asked)]:
            self._asked.update(zip(new, self._reader.ask(new).tolist(), strict=True))
            if np.isnan(list(self._asked.values())).all():
                raise SnowballError(f"The reader {self._reader.name} answers with neither yes nor no.")
        return np.array([self._asked.get(question, np.nan) for question in questions], dtype=float)

    def _update(self, **calibration: object) -> None:
        self.meaning = self.meaning.model_copy(update=calibration)


def _swapped(passage: Passage) -> Passage:
    return passage._replace(names=passage.names[::-1])
