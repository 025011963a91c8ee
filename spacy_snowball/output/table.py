"""Write and read a table and its evidence, safely for a spreadsheet."""

import csv
import json
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import zip_longest
from pathlib import Path

from ..corpus.sheets import defuse, restore
from ..errors import SnowballError
from ..lang.text import one_line
from ..result import Evidence, Result, Row
from .report import REPORT, write_report

TABLE = "table.csv"
DECIMALS = 4


def write_csv(path: Path, header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    """Write text defused and floats rounded. Without the byte order mark, Excel would garble accents."""
    with path.open("w", encoding="utf-8-sig", errors="replace", newline="") as file:
        writer = csv.writer(file)
        writer.writerow(map(defuse, header))
        writer.writerows(map(_printed, row) for row in rows)


def _printed(cell: object) -> object:
    if isinstance(cell, float):
        return round(float(cell), DECIMALS)
    return defuse(cell) if isinstance(cell, str) else cell


def tabulated(result: Result) -> tuple[Sequence[str], Iterator[Sequence[object]]]:
    """Return the table's header and lines. After the fixed columns come any values or ids, and then a sentence."""
    further = {
        f"{column}_{name}": [getattr(row, f"{name}s")[n] for row in result.rows]
        for name in ("value", "id")
        for n, column in enumerate(result.columns)
        if any(any(getattr(row, f"{name}s")[n : n + 1]) for row in result.rows)
    }

    def line(row: Row, *more: str) -> Sequence[object]:
        counts = len(row.evidence), len({mention.doc_id for mention in row.evidence})
        return *row.cells, row.confidence, *counts, row.round == 0, *more, *_best_sentence(row)

    header = (*result.columns, "confidence", "mentions", "documents", "given", *further, "sentence", "doc_id")
    return header, map(line, result.rows, *further.values())


def _best_sentence(row: Row) -> tuple[str, str]:
    """Return it with its document. Of equals take the shortest, so that the documents' order changes nothing."""
    if not row.evidence:
        return "", ""
    best = min(
        row.evidence, key=lambda one: (any(one.refers_to), -one.confidence, len(one.sentence), one.sentence, one.doc_id)
    )
    return one_line(best.sentence), best.doc_id


def write_table(path: Path, result: Result) -> None:
    write_csv(path, *tabulated(result))


def read_table(path: Path) -> Result:
    """Return the columns and the rows, without evidence. The user's own rows have `round` 0."""
    try:
        with path.open(encoding="utf-8-sig", newline="") as file:
            header, *records = filter(any, csv.reader(file))
        width = len(header) - 1 - header[::-1].index("confidence")  # An argument may have that name too.
        rows = [
            Row(
                cells=tuple(map(restore, record[:width])),
                confidence=float(record[width]),
                evidence=(),
                round=0
                if dict(zip(header[width:], record[width:], strict=False)).get("given", "").lower() == "true"
                else None,
            )
            for record in records
        ]
    except (FileNotFoundError, NotADirectoryError):
        raise SnowballError(f"There is no {path}. Name the --output folder of `learn` or `extract`.") from None
    except (ValueError, IndexError, csv.Error) as error:
        raise SnowballError(
            f"{path} is no longer comma-separated UTF-8 with the arguments and then a confidence in each row "
            f"({error}). If a spreadsheet saved it, run the command that wrote it again."
        ) from None
    return Result(label="", columns=tuple(map(restore, header[:width])), rows=rows)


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


def write_evidence(path: Path, result: Result) -> None:
    write_jsonl(
        path,
        (
            {
                "row": row.cells,
                "doc_id": mention.doc_id,
                "sentence": mention.sentence,
                "sentence_start": mention.sentence_start,
                "spans": [
                    {"start": start, "end": end, "text": text} | ({"refers_to": name} if name else {})
                    for (start, end), text, name in zip_longest(mention.spans, mention.names, mention.refers_to)
                ],
                "confidence": round(mention.confidence, DECIMALS),
                "pattern": mention.pattern,
                "scores": {learner: round(score, DECIMALS) for learner, score in mention.scores.items()},
            }
            for row in result.rows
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
                if any(names := tuple(span.get("refers_to", "") for span in record["spans"])):
                    record["refers_to"] = names
                record["spans"] = tuple((span["start"], span["end"]) for span in record["spans"])
                mentions[cells].append(Evidence(**record))
            except (ValueError, LookupError, TypeError, AttributeError):
                raise SnowballError(
                    f"Line {number} of {path} is not a mention. Run the command that wrote the file again."
                ) from None
    return dict(mentions)


CONTEXT_WORDS = 2


def write_relationships(path: Path, result: Result, types: Sequence[str]) -> None:
    """Write one object for each mention, best first. `types` holds the entity label of each argument."""
    mentions = sorted((mention for row in result.rows for mention in row.evidence), key=lambda m: -m.confidence)
    write_jsonl(path, (_relationship(mention, types) for mention in mentions))


def _relationship(mention: Evidence, types: Sequence[str]) -> dict[str, object]:
    pieces = mention.pieces()
    before, between, after = (text.split() for text, _ in pieces[::2])
    first, second = (name or written for written, name in zip_longest(mention.names, mention.refers_to))
    return {
        "entity_1": first,
        "entity_2": second,
        "confidence": round(mention.confidence, DECIMALS),
        "sentence": "".join(text if i is None else f"<{types[i]}>{text}</{types[i]}>" for text, i in pieces),
        "bef_words": " ".join(before[-CONTEXT_WORDS:]),
        "bet_words": " ".join(between),
        "aft_words": " ".join(after[:CONTEXT_WORDS]),
        # The format's hint that a pair is the wrong way round. Ours are always in the seeds' order.
        "passive_voice": False,
    }


def write_result(folder: Path, result: Result, types: Sequence[Sequence[str]], relationships: bool) -> None:
    write_table(folder / TABLE, result)
    write_evidence(folder / EVIDENCE, result)
    write_report(folder / REPORT, result)
    if relationships:
        write_relationships(folder / "relationships.jsonl", result, [labels[0] for labels in types])
