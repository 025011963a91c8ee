"""The arguments and options that several commands share."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from ..errors import SnowballError

_ARGUMENTS, _READING, _RUNNING = "What the arguments are", "Reading", "Running"

Corpus = Annotated[
    list[str], Argument(help="Files, folders or globs of text; - for standard input.", show_default=False)
]
Output = Annotated[Path, Option("--output", "-o", help="The folder to write.", show_default=False)]
RunFolder = Annotated[Path, Argument(metavar="DIR", help="The --output folder of `learn`.", show_default=False)]
Seeds = Annotated[Path, Option(help="A table of example rows, whose header names the arguments.", show_default=False)]
NegativeSeeds = Annotated[Path | None, Option(help="A table of rows that are false.")]
Key = Annotated[str, Option(metavar="auto|first|second|none", help="Which argument has only one value.")]
MinConfidence = Annotated[float | None, Option(help="The least confidence of a row. Default: the strategy's own.")]
ConfigFile = Annotated[Path | None, Option("--config", help="Settings, as in configs/, or a peer's parameters.cfg.")]
Relationships = Annotated[
    bool, Option("--relationships", help="Also write relationships.jsonl, as Snowball and BREDS do.")
]

Types = Annotated[
    str | None,
    Option(
        help="Labels, such as ORG,GPE|LOC; NP for noun phrases. Default: the seeds' own.", rich_help_panel=_ARGUMENTS
    ),
]
SpanGroup = Annotated[
    str | None, Option(help="Take this doc.spans group for the entities.", rich_help_panel=_ARGUMENTS)
]
Terms = Annotated[
    list[str] | None,
    Option(metavar="LABEL=FILE", help="A list of terms, one a line. May be repeated.", rich_help_panel=_ARGUMENTS),
]

TextField = Annotated[str | None, Option(help="The column or key that holds the text.", rich_help_panel=_READING)]
Model = Annotated[str, Option(help="The spaCy pipeline that tags: a name or a folder.", rich_help_panel=_READING)]
LanguageFile = Annotated[
    Path | None, Option(help="Additions to the language's lists, in TOML.", rich_help_panel=_READING)
]
TagEverything = Annotated[
    bool, Option("--tag-everything", help="Show the tagger all the text, not samples.", rich_help_panel=_READING)
]

Jobs = Annotated[int | None, Option(help="Processes to use. Default: every core.", rich_help_panel=_RUNNING)]
CacheFolder = Annotated[Path, Option("--cache", help="Where tagged text is kept.", rich_help_panel=_RUNNING)]
MovedCache = Annotated[Path | None, Option("--cache", help="Where the run's cache is now, if it has moved.")]
Scheduler = Annotated[str | None, Option(metavar="ADDRESS", help="Run on this Dask cluster.", rich_help_panel=_RUNNING)]
GpuId = Annotated[int, Option(help="The GPU for the pipeline, or -1 for none.", rich_help_panel=_RUNNING)]

# These repeat the defaults of `compute`, which --help must not wait to import. A test holds them equal.
DEFAULT_MODEL = "en_core_web_sm"
DEFAULT_CACHE = Path(".snowball_cache")


def named_files(entries: list[str] | None, option: str) -> dict[str, str]:
    """Read each `NAME=FILE`. A bare file is named after itself."""
    files: dict[str, str] = {}
    for entry in entries or ():
        name, _, path = entry.partition("=")
        if not (name and path) or Path(entry).exists():
            name, path = Path(entry).name.partition(".")[0], entry
        if name.lower() in map(str.lower, files):
            raise SnowballError(f"Two files are named {name!r}. Tell them apart with {option} NAME=FILE.")
        files[name] = path
    return files


def term_files(terms: list[str] | None) -> dict[str, str]:
    """Return the files by label. One that is taken from a file's name is put in capitals."""
    files = named_files(terms, "--terms").items()
    return {name.upper() if path in (terms or ()) else name: path for name, path in files}
