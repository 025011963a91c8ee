"""Write and read `evidence.jsonl`: one line for each mention of a row."""

import json
from collections import defaultdict
from collections.abc import Iterable
from pathlib import Path

from ..errors import SnowballError
from .outcome import Evidence, Outcome
from .table import DECIMALS

EVIDENCE = "evidence.jsonl"


def write_jsonl(path: Path, records: Iterable[object]) -> None:
    encode = json.JSONEncoder(ensure_ascii=False, check_circular=False).encode
    # Half a surrogate pair has no UTF-8 form, and its backslash escape is valid JSON.
    with path.open("w", encoding="utf8", errors="backslashreplace", newline="\n") as file:
        for record in records:
            line = encode(record)
            for separator in "" if line.isascii() else "\x85\u2028\u2029":  # Some readers end a line at these.
                line = line.replace(separator, f"\\u{ord(separator):04x}")
            file.write(line + "\n")


def write_evidence(path: Path, outcome: Outcome) -> None:
    write_jsonl(
        path,
        (
            {
                "row": row.cells,
                "doc_id": mention.doc_id,
                "sentence": mention.sentence,
                "sentence_start": mention.sentence_start,
                "spans": [
                    {"start": start, "end": end, "text": text}
                    for (start, end), text in zip(mention.spans, mention.names, strict=True)
                ],
                "confidence": round(mention.confidence, DECIMALS),
                "pattern": mention.pattern,
                "scores": {learner: round(score, DECIMALS) for learner, score in mention.scores.items()},
            }
            for row in outcome.rows
            for mention in row.evidence
        ),
    )


def read_evidence(path: Path) -> dict[tuple[str, ...], list[Evidence]]:
    """Return the mentions of each row, by its cells."""
    if not path.is_file():
        raise SnowballError(f"There is no {path}. Name the --output folder of `learn` or `extract`.")
    mentions = defaultdict(list)
    with path.open("rb") as file:
        for number, line in enumerate(file, 1):
            try:
                record = json.loads(line)
                cells = tuple(record.pop("row"))
                record["spans"] = tuple((span["start"], span["end"]) for span in record["spans"])
                mentions[cells].append(Evidence(**record))
            except (ValueError, LookupError, TypeError, AttributeError):
                raise SnowballError(
                    f"Line {number} of {path} is not a mention. Run the command that wrote the file again."
                ) from None
    return dict(mentions)
