"""Read the files of Snowball (snowball-extractor) and BREDS: tagged sentences, seed types and parameters."""

import re
from collections.abc import Iterable, Iterator
from pathlib import Path

from ..errors import SnowballError
from .files import read_lines
from .records import Document, Entity

LABEL = "[A-Z][A-Za-z0-9_]*"
TAGGED_NAME = re.compile(rf"<({LABEL})>[^<]+</\1>")
CLOSING_TAG = re.compile(rf"</({LABEL})>")
ARGUMENT_TYPE = re.compile(r"e(\d) ?: ?(\S+)", re.IGNORECASE)
MIXED_CASE_KEYS = {key.lower(): key for key in ("wNeg", "wUnk", "wUpdt")}
COMMENT = re.compile(r"(^|\s)[#;].*|(?<=\d)#.*")


def looks_tagged(head: list[str]) -> bool:
    """Say whether most lines tag a name, or several sentences tag two. A title and a date in tags are no sentence."""
    lines = [(len(TAGGED_NAME.findall(line)), TAGGED_NAME.sub("", line).strip()) for line in head if line.strip()]
    sentences = sum(tags > 1 and bool(rest) for tags, rest in lines)
    return 2 * sum(tags > 0 for tags, _ in lines) > len(lines) or sentences > (len(lines) > 2)


def read_tagged(path: Path, lines: Iterator[str]) -> Iterator[Document]:
    """Yield each line without its tags. A tag that is never closed, such as a ticker, stays text."""
    for number, line in enumerate(lines, 1):
        pieces: list[str] = []
        spans, position, length = [], 0, 0
        for closing in CLOSING_TAG.finditer(line):
            before, opening, name = line[position : closing.start()].rpartition(f"<{closing[1]}>")
            if not opening:
                raise SnowballError(
                    f"{path}, line {number}: {closing[0]} has no <{closing[1]}> before it. "
                    "Write each name as <ORG>Norvane</ORG>, with no tag inside another."
                )
            length += len(before) + len(name)
            if name.strip():
                start = length - len(name.lstrip())
                spans.append(Entity(start, start + len(name.strip()), closing[1]))
            pieces += before, name
            position = closing.end()
        if line.strip():
            yield Document(f"{path}:{number}", "".join(pieces) + line[position:].rstrip("\r\n"), tuple(spans))


def argument_types(lines: Iterable[str]) -> tuple[str, ...]:
    """Return the labels that lines such as "e1:ORG" give, in the order of the arguments."""
    types = {match[1]: match[2] for line in lines if (match := ARGUMENT_TYPE.fullmatch(line))}
    return tuple(types[number] for number in sorted(types)) if len(types) > 1 else ()


def read_parameters(path: Path) -> dict[str, str]:
    """Return the `key=value` lines of a parameters.cfg, with keys in the peers' letter case."""
    parameters = {}
    for number, line in enumerate(read_lines(path), 1):
        if setting := COMMENT.sub("", line).strip():
            key, _, value = map(str.strip, setting.partition("="))
            if not key.isidentifier() or not value:
                raise SnowballError(f"{path}, line {number}: {setting!r:.80} is no setting. Write it as key=value.")
            parameters[MIXED_CASE_KEYS.get(key.lower(), key.lower())] = value.strip("\"'“”‘’")
    return parameters
