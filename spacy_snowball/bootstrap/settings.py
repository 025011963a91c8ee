"""All settings, by section of a config file."""

import configparser
import re
from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass, field, fields, replace
from pathlib import Path
from typing import Any, Self

from ..corpus.files import read_lines
from ..corpus.notes import logger
from ..corpus.peers import read_parameters
from ..errors import SnowballError
from ..learners.dipre import DipreSettings
from ..learners.smt import SMTSettings
from ..learners.vs import VSSettings
from .loop import LoopSettings
from .mixture import MixtureSettings
from .stacking import AutoSettings

_PEER_PARAMETERS = {
    "beta": ("vs", "middle_weight", float),
    "confidence": ("vs", "promote_at", float),
    "context_window_size": ("vs", "window", int),
    "min_pattern_support": ("vs", "min_support", int),
    "number_iterations": ("loop", "max_rounds", int),
    "similarity": ("vs", "min_similarity", float),
    "wUpdt": ("vs", "learning_rate", float),
}


@dataclass(frozen=True, slots=True, kw_only=True)
class Settings:
    """The defaults are ours. `configs/paper.cfg` holds the published values."""

    loop: LoopSettings = field(default_factory=LoopSettings)
    auto: AutoSettings = field(default_factory=AutoSettings)
    vs: VSSettings = field(default_factory=VSSettings)
    smt: SMTSettings = field(default_factory=SMTSettings)
    mixture: MixtureSettings = field(default_factory=MixtureSettings)
    dipre: DipreSettings = field(default_factory=DipreSettings)

    @classmethod
    def from_sections(cls, sections: Mapping[str, Mapping[str, Any]]) -> Self:
        """Return the defaults, changed by `{"vs": {"min_similarity": 0.7}}` and the like."""
        defaults = cls()
        changed = {}
        for name, values in sections.items():
            _require_known(name, defaults, "section")
            section = getattr(defaults, name)
            changed[name] = replace(section, **{key: _converted(section, key, value) for key, value in values.items()})
        return cls(**changed)


def read_config(path: Path) -> dict[str, dict[str, Any]]:
    """Return the sections of a spaCy-style config file, or the nearest to a parameters.cfg of Snowball or BREDS."""
    from confection import Config

    text = "\n".join(map(str.rstrip, read_lines(path)))
    if not re.search(r"^\s*\[", text, re.MULTILINE):
        return _from_peers(path)
    try:
        sections = {name: dict(values) for name, values in Config().from_str(text).items()}
        Settings.from_sections(sections)
    except (ValueError, configparser.Error) as error:
        raise SnowballError(f"{path}: {str(error).strip()}") from error
    return sections


def _from_peers(path: Path) -> dict[str, dict[str, Any]]:
    sections: dict[str, dict[str, Any]] = defaultdict(dict)
    parameters = read_parameters(path)
    for key, (section, name, kind) in _PEER_PARAMETERS.items():
        try:
            sections[section] |= {name: kind(parameters.pop(key))} if key in parameters else {}
        except ValueError as error:
            raise SnowballError(f"{path}: {key} must be a number ({error}).") from error
    if parameters:
        logger.warning(f"{path}: these have no counterpart here, and are not used: {', '.join(parameters)}.")
    return dict(sections)


def _require_known(name: str, settings: Any, kind: str) -> None:
    known = [entry.name for entry in fields(settings)]
    if name not in known:
        raise SnowballError(f"There is no {kind} {name!r}. Choose from: {', '.join(known)}.")


def _converted(section: Any, name: str, value: Any) -> Any:
    _require_known(name, section, "setting")
    kind = type(getattr(section, name))
    if kind is tuple and isinstance(value, list | tuple):
        return tuple(value)
    if type(value) is kind or (kind is float and type(value) is int):
        return kind(value)
    raise SnowballError(f"{name} must be of type {kind.__name__}, but is {value!r}.")
