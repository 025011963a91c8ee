"""Write `relationships.jsonl`, the output format of snowball-extractor and BREDS."""

from collections.abc import Sequence
from pathlib import Path

from ..errors import SnowballError
from .evidence import write_jsonl
from .outcome import Evidence, Outcome
from .table import DECIMALS

CONTEXT_WORDS = 2


def write_relationships(path: Path, outcome: Outcome, types: Sequence[str]) -> None:
    """Write one object for each mention, best first. `types` holds the entity label of each argument."""
    if len(outcome.columns) != 2:
        raise SnowballError(f"{path.name} can hold only pairs, but the table has {len(outcome.columns)} arguments.")
    mentions = sorted((mention for row in outcome.rows for mention in row.evidence), key=lambda m: -m.confidence)
    write_jsonl(path, (_relationship(mention, types) for mention in mentions))


def _relationship(mention: Evidence, types: Sequence[str]) -> dict[str, object]:
    pieces = mention.pieces()
    before, between, after = (text.split() for text, _ in pieces[::2])
    first, second = mention.names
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
