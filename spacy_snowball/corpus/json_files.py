"""Read JSON and JSON Lines alike, since people give either the other's suffix."""

import json
import re
from collections.abc import Iterator
from itertools import chain
from pathlib import Path
from typing import Any

from ..errors import SnowballError
from .files import MAX_LINE_CHARACTERS, join_lines

SUFFIXES = (".json", ".jsonl", ".ndjson")
DECODER = json.JSONDecoder(strict=False)
BLANK = re.compile(r"[\s\ufeff]*")  # Files joined with `cat` have byte-order marks inside.
OPENING = re.compile(r'\s*(\{\s*"|\[\s*\{|\[\s*\[?\s*".*"\s*\]?\s*[,\]])')


def looks_like_json(head: list[str]) -> bool:
    return OPENING.match("".join(head)) is not None


def read_json(path: Path, lines: Iterator[str]) -> Iterator[tuple[int, Any]]:
    """Yield each top-level value with the line on which it starts."""
    first = True
    for number, line in enumerate(lines, 1):
        try:
            value = DECODER.decode(line)
        except (ValueError, RecursionError) as error:
            if BLANK.fullmatch(line):
                continue
            # A first value that runs past its line shows that this is not JSON Lines.
            if first and getattr(error, "pos", 0) >= len(line.rstrip()):
                line = _whole(path, chain([line], lines))
            yield from _values(path, line, number)
        else:
            yield number, value
        first = False


def records_in(value: Any) -> list[Any]:
    """Return the items of an array, or of the one array of objects in a wrapper such as {"data": [...]}."""
    if isinstance(value, dict):
        arrays = [key for key, item in value.items() if isinstance(item, list) and item and isinstance(item[0], dict)]
        return value[arrays[0]] if len(arrays) == 1 and arrays[0] not in ("spans", "ents") else [value]
    return value if isinstance(value, list) else [value]


def _whole(path: Path, lines: Iterator[str]) -> str:
    if len(text := join_lines(lines, MAX_LINE_CHARACTERS)) > MAX_LINE_CHARACTERS:
        raise SnowballError(
            f"{path} is past the limit of {MAX_LINE_CHARACTERS:,} characters for JSON. "
            "Convert it to JSON Lines, which has no such limit, as in `jq -c '.[]'`."
        )
    return text


def _values(path: Path, text: str, first_line: int) -> Iterator[tuple[int, Any]]:
    line, start, end = first_line, 0, 0
    while (blank := BLANK.match(text, end)) and blank.end() < len(text):
        line += text.count("\n", start, blank.end())
        start = blank.end()
        try:
            value, end = DECODER.raw_decode(text, start)
        except json.JSONDecodeError as error:
            position = min(error.pos, len(text.rstrip()))
            line += text.count("\n", start, position)
            raise SnowballError(
                f"{path}, line {line}: not valid JSON ({error.msg.removesuffix(' at')}, near "
                f"{text[max(0, position - 30) : position + 30].strip()!r}). Correct the line or remove it."
            ) from None
        except (ValueError, RecursionError):
            raise SnowballError(f"{path}, line {line}: nested too deeply, or holds too long a number.") from None
        yield line, value
