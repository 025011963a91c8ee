"""All settings, by section of a config file."""

from dataclasses import dataclass, field, fields, replace
from pathlib import Path
from typing import Any, Self

from .loop import LoopSettings
from .mixture import MixtureSettings
from ..errors import SnowballError
from ..learners.dipre import DipreSettings
from ..learners.smt import SMTSettings
from ..learners.vs import VSSettings


@dataclass(frozen=True, slots=True, kw_only=True)
class Settings:
    """The defaults are ours. `configs/paper.cfg` holds the published values."""

    loop: LoopSettings = field(default_factory=LoopSettings)
    vs: VSSettings = field(default_factory=VSSettings)
    smt: SMTSettings = field(default_factory=SMTSettings)
    mixture: MixtureSettings = field(default_factory=MixtureSettings)
    dipre: DipreSettings = field(default_factory=DipreSettings)

    @classmethod
    def from_sections(cls, sections: dict[str, Any]) -> Self:
        """Return the defaults, changed by `{"vs": {"min_similarity": 0.7}}` and the like."""
        defaults = cls()
        changed = {}
        for name, values in sections.items():
            _require_known(name, defaults, "section")
            section = getattr(defaults, name)
            changed[name] = replace(section, **{key: _converted(section, key, value) for key, value in values.items()})
        return cls(**changed)

    @classmethod
    def from_file(cls, path: Path) -> Self:
        from confection import Config

        try:
            return cls.from_sections(Config().from_str(path.read_text(encoding="utf-8-sig")))
        except ValueError as error:
            raise SnowballError(f"{path}: {str(error).strip()}") from error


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
