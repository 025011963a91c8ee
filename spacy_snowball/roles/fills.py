"""Write fills and patterns for people: `fills.csv`, `patterns.csv`, the evidence and the report."""

import csv
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path

from ..corpus.records import Document
from ..corpus.sheets import restore
from ..errors import SnowballError
from ..output.report import REPORT, write_report
from ..output.table import EVIDENCE, write_csv, write_evidence
from ..result import Evidence, PatternSummary, Result, Row, at_work
from .model import MIN_CONFIDENCE, Fill, RoleModel, plausibility
from .phrases import Parsed
from .ranking import RolePattern

FILLS = "fills.csv"
PATTERNS = "patterns.csv"
ROLES = "roles.txt"  # so that a role without a single fill is still scored
COLUMNS = ("doc_id", "role", "text")
PATTERN_COLUMNS = ("text", "role", "rlogf", "affinity", "strength", "extractions", "relevant", "kind", "source")


def evidence_of_fill(fill: Fill, document: Document, parsed: Parsed) -> Evidence:
    sentence = parsed.sentences[fill.sentence]
    return Evidence(
        doc_id=document.id,
        sentence=document.text[sentence.start : sentence.end],
        sentence_start=sentence.start,
        spans=((fill.start, fill.end),),
        confidence=fill.confidence,
        pattern=fill.pattern,
        scores={},
    )


def fill_roles(
    model: RoleModel,
    documents: Iterable[tuple[Document, Parsed]],
    min_confidence: float | None,
    notes: Mapping[str, str],
) -> Result:
    """Fill the roles. A row is one text in one role of one document."""
    mentions: dict[tuple[str, ...], list[Evidence]] = defaultdict(list)
    count = 0
    for document, parsed in documents:
        count += 1
        for fill in sorted(model.fills(parsed, min_confidence), key=lambda fill: -fill.confidence):
            text = " ".join(document.text[fill.start : fill.end].split())
            mentions[document.id, fill.role, text].append(evidence_of_fill(fill, document, parsed))
    rows = [
        Row(cells=cells, confidence=found[0].confidence, evidence=found, role=cells[1])
        for cells, found in mentions.items()
    ]
    support = Counter((cells[1], mention.pattern) for cells, found in mentions.items() for mention in found)
    patterns = [
        PatternSummary(
            text=text, learner=role, role=role, confidence=plausibility(model.patterns[role][text]), support=fills
        )
        for (role, text), fills in support.most_common()
    ]
    return Result(
        label=", ".join(model.patterns),
        columns=COLUMNS,
        rows=sorted(rows, key=lambda row: -row.confidence),
        min_confidence=MIN_CONFIDENCE if min_confidence is None else min_confidence,
        patterns=at_work(patterns, rows),
        notes={"Corpus": f"{count:,} documents", **notes},
    )


def write_fills(folder: Path, result: Result, roles: Iterable[str]) -> None:
    """Write a line for each mention, best first, with the evidence and the report beside it."""
    mentions = sorted(((row, e) for row in result.rows for e in row.evidence), key=lambda pair: -pair[1].confidence)
    lines = ((*row.cells, e.confidence, *e.spans[0], e.pattern) for row, e in mentions)
    write_csv(folder / FILLS, (*COLUMNS, "confidence", "start", "end", "pattern"), lines)
    (folder / ROLES).write_text("".join(f"{role}\n" for role in roles), encoding="utf8")
    write_evidence(folder / EVIDENCE, result)
    write_report(folder / REPORT, result)


def write_patterns(folder: Path, patterns: Sequence[RolePattern]) -> None:
    rows = ([getattr(pattern, column) for column in PATTERN_COLUMNS] for pattern in patterns)
    write_csv(folder / PATTERNS, ("pattern", *PATTERN_COLUMNS[1:]), rows)


def read_roles(folder: Path) -> list[str]:
    return (folder / ROLES).read_text(encoding="utf8").splitlines()


def read_fills(folder: Path) -> list[tuple[str, str, str]]:
    """Return each fill's document, role and text."""
    try:
        with (folder / FILLS).open(encoding="utf-8-sig", newline="") as file:
            _, *records = filter(any, csv.reader(file))
        return [(restore(doc_id), restore(role), restore(text)) for doc_id, role, text, *_ in records]
    except (OSError, ValueError, csv.Error) as error:
        raise SnowballError(
            f"Cannot read {folder / FILLS} as comma-separated UTF-8 ({error}). Run the command that wrote it again."
        ) from None


def is_roles_folder(folder: Path) -> bool:
    return (folder / FILLS).is_file()
