"""A result as Python users get it: with DataFrames, its pipeline, and a way to save it."""

from collections.abc import Callable
from dataclasses import astuple, dataclass, fields
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Literal, Self

from ..errors import SnowballError, require_extra
from ..result import PatternSummary, Result
from .folder import check_output, replacing
from .report import render_template
from .table import tabulated

if TYPE_CHECKING:
    from pandas import DataFrame
    from spacy.language import Language

ROWS_DISPLAYED = 10


@dataclass(frozen=True, kw_only=True, repr=False)
class Outcome(Result):
    write: Callable[[Path], None]  # into an empty folder
    _load: Callable[[], "Language"]
    _has_model: bool

    @classmethod
    def of(
        cls, result: Result, write: Callable[[Path], None], load: Callable[[], "Language"], has_model: bool = True
    ) -> Self:
        values = {field.name: getattr(result, field.name) for field in fields(Result)}
        return cls(**values, write=write, _load=load, _has_model=has_model)

    @cached_property
    def pipeline(self) -> "Language":
        """The spaCy pipeline that finds such rows in other text."""
        return self._load()

    def save(self, output: str | Path) -> None:
        """Write the folder that the command would."""
        check_output(Path(output), writes_model=self._has_model)
        with replacing(Path(output)) as scratch:
            self.write(scratch)

    def to_pandas(self, what: Literal["rows", "evidence", "patterns"] = "rows") -> "DataFrame":
        """Return a line for each row, as in table.csv, for each mention, or for each pattern."""
        require_extra("pandas", "to_pandas", "pandas")
        from pandas import DataFrame

        if what == "rows":
            header, lines = tabulated(self)
        elif what == "evidence":
            header = (*self.columns, "confidence", "sentence", "doc_id", "sentence_start", "spans", "pattern", "scores")
            lines = (
                (*row.cells, *(getattr(mention, name) for name in header[len(self.columns) :]))
                for row in self.rows
                for mention in row.evidence
            )
        elif what == "patterns":
            header, lines = [field.name for field in fields(PatternSummary)], map(astuple, self.patterns)
        else:
            raise SnowballError(f"to_pandas gives 'rows', 'evidence' or 'patterns', not {what!r}.")
        return DataFrame(list(lines), columns=list(header))

    def _repr_html_(self) -> str:
        return render_template("notebook.html", result=self, rows=self.rows[:ROWS_DISPLAYED])
