"""Score a table against gold. Rows that the user gave are left out on both sides, since nothing found them."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from ..language.lexicon import Lexicon
from .gold import Gold
from .outcome import Row

LEVELS = range(11)


@dataclass(frozen=True, slots=True, kw_only=True)
class Score:
    """A share of nothing is None."""

    right: int
    judged: int
    wanted: int

    @property
    def precision(self) -> float | None:
        return self.right / self.judged if self.judged else None

    @property
    def recall(self) -> float | None:
        return self.right / self.wanted if self.wanted else None

    @property
    def f1(self) -> float | None:
        return 2 * self.right / (self.judged + self.wanted) if self.wanted else None


@dataclass(frozen=True, slots=True, kw_only=True)
class Scores:
    """`listed` is the Ideal metric over every gold key, and `levels` over those seen at least so many times."""

    plain: Score
    listed: Score
    levels: Mapping[int, Score]

    def lines(self) -> list[tuple[str, int | None, Score]]:
        """Return each score with its metric and its level of occurrence."""
        return [
            ("plain", None, self.plain),
            ("ideal", None, self.listed),
            *(("ideal", level, score) for level, score in self.levels.items()),
        ]


def score_table(
    rows: Sequence[Row], gold: Gold, given: Sequence[Sequence[str]], key: int, occurrences: Mapping[str, int]
) -> Scores:
    keys = gold.columns[key].keys
    given_keys = {keys[row] for cells in given for row in gold.columns[key].find(cells[key])}
    verdicts = _best_row_is_right(rows, gold, key)

    def ideal(wanted: set[str], seen: set[str]) -> Score:
        judged = (wanted - given_keys) & verdicts.keys()
        return Score(right=sum(verdicts[k] for k in judged & seen), judged=len(judged), wanted=len(wanted - given_keys))

    def seen_at_least(times: int) -> set[str]:
        return {name for name, count in occurrences.items() if count >= times}

    # As in the paper, a value that the corpus never puts beside its key is wrong.
    levels = {level: ideal(seen_at_least(level), seen_at_least(1)) for level in LEVELS}
    return Scores(
        plain=_plain_score(without_given(rows, given, gold.lexicon), gold, given),
        listed=ideal(set(keys), set(keys)),
        levels={level: score for level, score in levels.items() if score.wanted},
    )


def without_given(rows: Sequence[Row], given: Sequence[Sequence[str]], lexicon: Lexicon) -> Sequence[Row]:
    """Go by the names, not by `round`: that a fuller name is a seed's is the learner's guess, and may be wrong."""
    own = Gold(given, lexicon, similarity=1)
    return [row for row in rows if not own.find(row.cells)] if given else rows


def _plain_score(rows: Sequence[Row], gold: Gold, given: Sequence[Sequence[str]]) -> Score:
    """Take the gold as complete. A fact found twice counts once."""
    known = {fact for cells in given for fact in gold.find(cells)}
    wanted = len(set(gold.facts) - known)
    right = wrong = 0
    for row in rows:
        facts = gold.find(row.cells)
        if new := facts - known:
            known.add(min(new))
            right += 1
        elif not facts:
            wrong += 1
    return Score(right=right, judged=right + wrong, wanted=wanted)


def _best_row_is_right(rows: Sequence[Row], gold: Gold, key: int) -> dict[str, bool]:
    """Judge the most confident row about each gold key. Any gold row with that key will do."""
    column = gold.columns[key]
    verdicts: dict[str, bool] = {}
    for row in sorted(rows, key=lambda row: -row.confidence):
        for name in {column.keys[number] for number in column.find(row.cells[key])} - verdicts.keys():
            verdicts[name] = any(fact[key] == name for fact in gold.find(row.cells))
    return verdicts
