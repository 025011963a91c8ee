"""Write a relation's table and its companions."""

from pathlib import Path

from ..candidates.schema import Schema
from .evidence import EVIDENCE, write_evidence
from .outcome import Outcome
from .peers import write_relationships
from .report import write_report
from .table import TABLE, write_table


def write_outcome(folder: Path, outcome: Outcome, schema: Schema, relationships: bool) -> None:
    write_table(folder / TABLE, outcome)
    write_evidence(folder / EVIDENCE, outcome)
    write_report(folder / "report.html", outcome)
    if relationships:
        write_relationships(folder / "relationships.jsonl", outcome, [labels[0] for labels in schema.types])
