"""What the user asked `learn` for."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any, Self

from ..bootstrap.seeds import check_rows
from ..bootstrap.settings import Settings, read_config
from ..bootstrap.training import check_choices
from ..corpus.document import Document
from ..corpus.examples import Examples, default_columns, read_examples
from ..corpus.files import read_lines
from ..corpus.reading import read_corpus
from ..corpus.tables import read_terms
from ..errors import SnowballError, checked_confidence
from ..mentions.sources import Sources

Paths = str | Path | Sequence[str | Path]
Seeds = str | Path | Examples | Iterable[Sequence[str]]


@dataclass(frozen=True, kw_only=True)
class Request:
    """One relation, and how to learn it."""

    corpus: Sequence[str]
    seeds: Examples
    label: str = ""  # by default, made from the seeds' header
    negative_seeds: Sequence[Sequence[str]] = ()
    strategy: str = "auto"
    key: str = "auto"
    types: str | None = None
    min_confidence: float | None = None
    settings: Mapping[str, Mapping[str, Any]] = field(default_factory=dict)
    text_field: str | None = None
    sources: Sources = field(default_factory=Sources)
    language_additions: str = ""
    tag_everything: bool = False
    relationships: bool = False  # also write the peers' relationships.jsonl
    siblings: Sequence[str] = ()  # the folders of all the relations that were learned in the same run

    @classmethod
    def from_data(cls, data: dict[str, Any]) -> Self:
        seeds = Examples(tuple(data["seeds"]["columns"]), tuple(map(tuple, data["seeds"]["rows"])))
        return replace(cls(**data), seeds=seeds, sources=Sources.from_data(data["sources"]))

    def documents(self) -> Iterator[Document]:
        return read_corpus(self.corpus, text_field=self.text_field, span_group=self.sources.span_group or None)


def make_request(
    corpus: Paths,
    seeds: Seeds,
    *,
    negative_seeds: Seeds = (),
    label: str | None = None,
    strategy: str = "auto",
    key: str = "auto",
    types: str | None = None,
    min_confidence: float | None = None,
    config: str | Path | None = None,
    text_field: str | None = None,
    span_group: str | None = None,
    terms: Mapping[str, str | Path] | None = None,
    language_file: str | Path | None = None,
    tag_everything: bool = False,
    relationships: bool = False,
) -> Request:
    """Read the small files and check the choices, before any long work. The options are the command's."""
    check_choices(strategy, key)
    examples = _examples(seeds)
    if relationships and len(examples.columns) > 2:
        raise SnowballError(
            f"--relationships can write only pairs, but the seeds have {len(examples.columns)} columns."
        )
    denied = _examples(negative_seeds) if negative_seeds else None
    if denied and denied.header_may_be_a_row:  # A header that is taken for a row matches nothing, and does no harm.
        denied = denied.with_header_as_row()
    settings = read_config(Path(config)) if config else {}
    Settings.from_sections(settings)
    lists = tuple((name, tuple(read_terms(Path(path)))) for name, path in (terms or {}).items())
    additions = "".join(read_lines(Path(language_file))) if language_file else ""
    if "${" in f"{label} {additions}":
        raise SnowballError("Remove '${' from the label or the language file: spaCy would take it for a variable.")
    return Request(
        corpus=as_list(corpus),
        seeds=examples,
        negative_seeds=check_rows(denied.rows if denied else (), len(examples.columns)),
        label=label or "",
        strategy=strategy,
        key=key,
        types=types,
        min_confidence=checked_confidence(min_confidence),
        settings=settings,
        text_field=text_field,
        sources=Sources(span_group=span_group or "", terms=lists),
        language_additions=additions,
        tag_everything=tag_everything,
        relationships=relationships,
    )


def as_list(paths: Paths) -> list[str]:
    return list(map(str, [paths] if isinstance(paths, str | Path) else paths))


def _examples(seeds: Seeds) -> Examples:
    if isinstance(seeds, str | Path):
        return read_examples(Path(seeds))
    if isinstance(seeds, Examples):
        return seeds
    rows = check_rows(seeds)
    return Examples(default_columns(len(rows[0])), tuple(rows))
