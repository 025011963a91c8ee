"""Every option, with its type, default and help. The commands, the functions and the components all read them here."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Annotated, Any, Literal, Self, get_args

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, NonNegativeInt, PositiveInt, ValidationError

from .errors import SnowballError

STRATEGIES = ("auto", "vs", "smt", "union", "intersection", "mixture", "dipre")
Key = Literal["auto", "first", "second", "none"]
KEY_COLUMNS = {"auto": None, "first": 0, "second": 1, "none": None}
DEFAULT_MODEL = "en_core_web_sm"
DEFAULT_READER = "MoritzLaurer/deberta-v3-base-zeroshot-v2.0"
DEFAULT_READS = 1000
DEFAULT_CACHE = Path(".snowball_cache")
Share = Annotated[float, Field(ge=0, le=1)]
Rows = Sequence[Sequence[str]]
# The values in a config file, by section.
Sections = dict[str, dict[str, Any]]
# Each label with its terms.
TermLists = tuple[tuple[str, tuple[str, ...]], ...]
_ARGUMENTS, _READING, _RUNNING, _MEANING = "What the arguments are", "Reading", "Running", "Saying what you mean"


class Settings(BaseModel):
    """Values that cannot be built in a bad state, checked by pydantic as spaCy's own config schemas are."""

    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False, defer_build=True)

    def __init__(self, **values: Any) -> None:
        try:
            super().__init__(**values)
        except ValidationError as error:
            problem = error.errors()[0]
            name = ".".join(map(str, problem["loc"]))
            if problem["type"] == "extra_forbidden":
                message = f"There is no setting {name!r}. Choose from: {', '.join(type(self).model_fields)}."
            elif problem["type"] == "value_error":
                message = str(problem["ctx"]["error"])
            else:
                message = f"{name} {problem['msg'].replace('Input should', 'must')}, but is {problem['input']!r:.80}."
            raise SnowballError(message) from None

    @classmethod
    def among(cls, values: Mapping[str, Any]) -> Self:
        """Build from those of the values that are this class's. None stands for the default."""
        return cls(**{name: value for name, value in values.items() if name in cls.model_fields and value is not None})


def option(default: Any, description: str, **command_line: Any) -> Any:
    """Declare an option. `command_line` holds arguments for Typer, and the `type` to parse if it is not the field's."""
    return Field(default, description=description, json_schema_extra=command_line)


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


def _by_label(terms: Any) -> Any:
    """A label that is taken from a file's name is put in capitals."""
    if not isinstance(terms, list):
        return terms
    return {name.upper() if path in terms else name: path for name, path in named_files(terms, "--terms").items()}


def _listed(given: Any) -> Any:
    """An empty text is none, so that a script can pass a variable that is not set."""
    return [one for one in ([given] if isinstance(given, str) else given) if one != ""]


def _expressions(given: Any) -> Any:
    import regex

    expressions = dict(entry.partition("=")[::2] for entry in given) if isinstance(given, list) else given
    for label, expression in expressions.items() if isinstance(expressions, Mapping) else ():
        if not (label.isidentifier() and expression):
            raise SnowballError(f"Give --regex a label and an expression, as in CASE='\\d+-cv-\\d+'; not {label!r}.")
        try:
            regex.compile(expression)
        except (regex.error, TypeError) as error:
            raise SnowballError(f"The regular expression for {label} is not valid: {error}.") from None
    return expressions


class Resources(Settings):
    """What a job reads with and runs on. None of it changes what is learned, except the pipeline."""

    model: str = option(DEFAULT_MODEL, "The spaCy pipeline that tags: a name or a folder.", rich_help_panel=_READING)
    jobs: PositiveInt | None = option(None, "Processes to use. Default: every core.", rich_help_panel=_RUNNING)
    cache: Path = option(DEFAULT_CACHE, "Where tagged text is kept.", rich_help_panel=_RUNNING)
    scheduler: str | None = option(None, "Run on this Dask cluster.", metavar="ADDRESS", rich_help_panel=_RUNNING)
    gpu_id: int = option(-1, "The GPU for the pipeline and the reader, or -1 for none.", rich_help_panel=_RUNNING)


class Threshold(Settings):
    min_confidence: Share | None = option(None, "The least confidence of a row. Default: the strategy's own.")


class CorpusOptions(Threshold):
    text_field: str | None = option(None, "The column or key that holds the text.", rich_help_panel=_READING)


class ReaderOptions(Settings):
    """Who judges statements against the meaning. A saved model has none of this."""

    reader: Annotated[str, BeforeValidator(str)] = option(
        "",
        "An entailment model's name or folder, or the URL of an OpenAI-compatible server. Default: a small local one.",
        metavar="NAME|FOLDER|URL",
        show_default=False,
        rich_help_panel=_MEANING,
    )
    reader_model: str = option("", "The model that the server is to use.", show_default=False, rich_help_panel=_MEANING)
    reads: PositiveInt | None = option(
        None, f"The most questions for the reader. Default: {DEFAULT_READS:,} to learn.", rich_help_panel=_MEANING
    )


class ExtractOptions(ReaderOptions, CorpusOptions):
    """How to read a corpus, and what to write."""

    tag_everything: bool = option(False, "Show the tagger all the text, not samples.", rich_help_panel=_READING)
    relationships: bool = option(False, "Also write relationships.jsonl, as Snowball and BREDS do.")


class RelationOptions(Threshold):
    """How to learn a relation. A component has these as its settings."""

    label: str = option("", "The relation's name. Default: from the seeds' header.", show_default=False)
    meaning: Annotated[Sequence[str], BeforeValidator(_listed)] = option(
        [],
        "What a row says, as in '{person} was born in {place}'. May be repeated.",
        metavar="SENTENCE",
        rich_help_panel=_MEANING,
    )
    strategy: str = option("auto", "How to learn.", metavar="|".join(STRATEGIES))
    key: Key = option("auto", "Which argument has only one value.", metavar="|".join(get_args(Key)), type=str)
    types: str | None = option(
        None, "Labels, such as ORG,GPE|LOC; NP for noun phrases. Default: the seeds' own.", rich_help_panel=_ARGUMENTS
    )
    symmetric: bool = option(False, "A pair means the same either way round: give it once.", rich_help_panel=_ARGUMENTS)
    regex: Annotated[Mapping[str, str], BeforeValidator(_expressions)] = option(
        {},
        "A regular expression for an argument. May be repeated.",
        metavar="LABEL=EXPRESSION",
        rich_help_panel=_ARGUMENTS,
    )
    span_group: str = option(
        "", "Take this doc.spans group for the entities.", show_default=False, rich_help_panel=_ARGUMENTS
    )


class LearnOptions(ExtractOptions, RelationOptions):
    """The options of `learn`. Those declared here name files, whose contents a `RunConfig` holds."""

    negative_seeds: Any = option(None, "A table of rows that are false.", type=Path | None)
    config: Path | None = option(None, "Settings, as in configs/, or a peer's parameters.cfg.")
    terms: Annotated[Mapping[str, Path], BeforeValidator(_by_label)] = option(
        {},
        "A list of terms, one a line. May be repeated.",
        metavar="LABEL=FILE",
        rich_help_panel=_ARGUMENTS,
    )
    language_file: Path | None = option(None, "Additions to the language's lists, in TOML.", rich_help_panel=_READING)


class ComponentConfig(RelationOptions):
    """A relation component's block in config.cfg."""

    settings: Sections = Field(default_factory=dict)
    language_additions: str = ""


class RolesOptions(CorpusOptions):
    """The options of `roles learn`."""

    min_confidence: Share | None = option(None, "The least confidence of a fill. Default: 0.3.")
    irrelevant: list[str] = option([], "Irrelevant texts, if the documents carry no marks.", metavar="CORPUS")
    keys: bool = option(False, "Also learn from the answer keys in the `roles` field.")
    expand: list[str] = option([], "Unmarked text on the topic, in which to find more patterns.", metavar="CORPUS")
    added_patterns: NonNegativeInt = option(50, "The most that --expand adds to a role.")
