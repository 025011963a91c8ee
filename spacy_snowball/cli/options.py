"""The arguments that several commands share, and the options that they take from `config.py`."""

import inspect
from collections.abc import Callable
from functools import wraps
from pathlib import Path
from typing import Annotated, Any, get_args

from typer import Argument, Option

from ..config import Resources, Settings

CorpusArgument = Annotated[
    list[str], Argument(help="Files, folders or globs of text; - for standard input.", show_default=False)
]
ModelArgument = Annotated[str, Argument(help="DIR/model, or an installed package.", show_default=False)]
FolderArgument = Annotated[Path, Argument(metavar="DIR", help="The --output folder of a run.", show_default=False)]
OutputOption = Annotated[Path, Option("--output", "-o", help="The folder to write.", show_default=False)]
SeedsOption = Annotated[
    Path, Option(help="A table of example rows, whose header names the arguments.", show_default=False)
]
JobsOption = Annotated[int | None, Option(help=Resources.model_fields["jobs"].description)]
MovedCacheOption = Annotated[Path | None, Option("--cache", help="Where the run's cache is now, if it has moved.")]


def with_options(*left_out: str) -> Callable[[Callable[..., None]], Callable[..., None]]:
    """Turn each parameter whose type is a `Settings` class into one option for each of its fields."""

    def decorate(command: Callable[..., None]) -> Callable[..., None]:
        parameters = dict(inspect.signature(command).parameters)
        groups = {n: p.annotation for n, p in parameters.items() if isinstance(p.annotation, type(Settings))}
        own = [name for name in parameters if name not in groups]
        options = [
            _parameter(name, field)
            for group in groups.values()
            for name, field in group.model_fields.items()
            if name not in (*left_out, *own)
        ]

        @wraps(command)
        def run(**given: Any) -> None:
            command(
                **{name: given[name] for name in own}, **{name: group.among(given) for name, group in groups.items()}
            )

        signature = [*map(parameters.__getitem__, own), *options]
        run.__signature__ = inspect.Signature(signature)  # type: ignore[attr-defined]
        run.__annotations__ = {parameter.name: parameter.annotation for parameter in signature}
        return run

    return decorate


def _parameter(name: str, field: Any) -> inspect.Parameter:
    extra = dict(field.json_schema_extra)
    kind = extra.pop("type", field.annotation)
    if isinstance(field.default, list | dict):
        kind, default = list[str] | None, None
    else:  # Typer reads plain types only; the ranges are checked when the settings are built.
        kind, default = next((get_args(one)[0] | None for one in get_args(kind) if get_args(one)), kind), field.default
    option = Option(f"--{name.replace('_', '-')}", help=field.description, **extra)
    return inspect.Parameter(name, inspect.Parameter.KEYWORD_ONLY, default=default, annotation=Annotated[kind, option])
