"""What a row says, in the user's words: "{person} was born in {place}"."""

import re
from collections.abc import Sequence
from dataclasses import replace

from ..config import Settings
from ..corpus.examples import Examples, default_columns
from ..errors import SnowballError

_SLOT = re.compile(r"\{([^{}]*)\}")


class Meaning(Settings):
    """Sentences of which any one makes a row true, and how a reader's verdicts on them are to be taken."""

    sentences: Sequence[str]
    columns: Sequence[str]
    bar: float = 2.0  # Readers say yes too readily: these log-odds of theirs are even odds.
    has_direction: bool = False  # The reader must like a claim better than its reverse.
    checked_columns: Sequence[int] = ()  # The reader must find that a name is what its column is called.

    def claims(self, names: Sequence[str]) -> list[str]:
        filling = dict(zip(map(_folded, self.columns), names, strict=True))
        filled = (_SLOT.sub(lambda slot: filling[_folded(slot[1])], one).strip() for one in self.sentences)
        return [claim if claim.endswith(".") else claim + "." for claim in filled]

    def kind_claim(self, column: int, name: str) -> str:
        kind = _folded(self.columns[column])
        return f"{name} is {'an' if kind[0] in 'aeiou' else 'a'} {kind}."

    @property
    def words(self) -> list[str]:
        return [word for one in self.sentences for word in re.findall(r"\w+", _SLOT.sub(" ", one).lower())]


def named_by(sentences: Sequence[str], seeds: Examples) -> Examples:
    """Check that each sentence has each column. Seeds without a header get the names, in the first one's order."""
    if not sentences:
        return seeds
    first = tuple({_folded(name): name.strip() for name in _SLOT.findall(sentences[0])}.values())
    is_named = set(map(_folded, first)) <= set(map(_folded, seeds.columns))
    if (not is_named and seeds.columns == default_columns(len(first))) or not seeds.columns:
        seeds = replace(seeds, columns=first)
    columns = list(map(_folded, seeds.columns))
    for sentence in sentences:
        slots = list(map(_folded, _SLOT.findall(sentence)))
        if unknown := [slot for slot in slots if slot not in columns]:
            problem = f"has {{{unknown[0]}}}, which is no column of the seeds"
        elif len(columns) < 2 or not all(columns):
            problem = "must name two or more arguments, as in '{person} was born in {place}'"
        elif unused := [column for column in columns if column not in slots]:
            problem = f"leaves out {{{unused[0]}}}"
        elif len(set(columns)) < len(columns):
            problem = "cannot tell two columns of one name apart"
        elif "${" in sentence:
            problem = "has '${', which spaCy would take for a variable"
        else:
            continue
        listed = ", ".join(f"{{{column}}}" for column in seeds.columns)
        raise SnowballError(f"The meaning {sentence!r} {problem}." + f" The columns are {listed}." * bool(seeds.rows))
    return replace(seeds, header_may_be_a_row=False)


def _folded(name: str) -> str:
    return " ".join(name.replace("_", " ").casefold().split())
