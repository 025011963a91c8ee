"""What the user asks to be learned."""

from collections.abc import Sequence
from typing import Self

from ..config import STRATEGIES, ComponentConfig, ExtractOptions, Rows, TermLists
from ..corpus.examples import Examples, check_rows
from ..errors import SnowballError
from .meaning import named_by
from .statements import Schema


class RunConfig(ComponentConfig, ExtractOptions):
    """All that decides a relation's table, with the small files read. `run.json` holds it."""

    corpus: Sequence[str] = ()
    seeds: Examples
    negative_seeds: Rows = ()
    terms: TermLists = ()
    siblings: Sequence[str] = ()  # the folders of all the relations that were learned in the same run

    def checked(self) -> Self:
        """Refuse choices that do not go together, and let the meaning name the columns."""
        if not self.seeds.rows and not (self.meaning and self.types):
            raise SnowballError("Give some example rows as seeds, or else both a --meaning and the arguments' --types.")
        if not self.meaning and (self.reader or self.reader_model or self.reads):
            raise SnowballError("A reader needs a --meaning, such as '{person} was born in {place}'.")
        if self.meaning and self.strategy != STRATEGIES[0]:
            raise SnowballError(f"The strategy {self.strategy} cannot learn from a --meaning. Leave one of them out.")
        seeds = named_by(self.meaning, self.seeds)
        if self.types and len(Schema.parse(self.types).types) != len(seeds.columns):
            raise SnowballError(
                f"The types {self.types} are for {len(Schema.parse(self.types).types)} arguments, "
                f"but the {'seeds have' if seeds.rows else 'meaning has'} {len(seeds.columns)}."
            )
        negative_seeds = check_rows(self.negative_seeds, len(seeds.columns))
        return self.model_copy(update={"seeds": seeds, "negative_seeds": negative_seeds})
