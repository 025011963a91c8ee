"""Turn a config's sections into a strategy: some learners, and how they are combined."""

import configparser
import re
from pathlib import Path
from typing import Any, NamedTuple

from thinc.config import Config

from .. import registry
from ..config import STRATEGIES, Sections
from ..corpus.files import read_lines
from ..corpus.peers import read_parameters
from ..errors import SnowballError
from ..progress import logger
from . import auto, learners  # noqa: F401 (they register themselves)
from .bootstrap import LoopSettings
from .learners.base import Learner

# A section names a registered learner, or a combiner and the sections of its learners. A user's file is merged in.
DEFAULTS = """
[loop]
[patterns]
learner = "spacy_snowball.patterns.v1"
[vs]
learner = "spacy_snowball.vs.v1"
[smt]
learner = "spacy_snowball.smt.v1"
[dipre]
learner = "spacy_snowball.dipre.v1"
[auto]
combiner = "spacy_snowball.rows.v1"
learners = ["patterns"]
[union]
combiner = "spacy_snowball.union.v1"
learners = ["vs", "smt"]
[intersection]
combiner = "spacy_snowball.intersection.v1"
learners = ["vs", "smt"]
[mixture]
combiner = "spacy_snowball.mixture.v1"
learners = ["vs", "smt"]
"""

_PEER_PARAMETERS = {
    "beta": ("vs", "middle_weight"),
    "confidence": ("vs", "promote_at"),
    "context_window_size": ("vs", "window"),
    "min_pattern_support": ("vs", "min_support"),
    "number_iterations": ("loop", "max_rounds"),
    "similarity": ("vs", "min_similarity"),
    "wUpdt": ("vs", "learning_rate"),
}


class Part(NamedTuple):
    """A learner's or combiner's registered name, and its settings."""

    name: str
    settings: Any


class Strategy:
    """`name` is a section of the config, or a registered learner. Every section is checked, used or not."""

    def __init__(self, name: str, sections: Sections) -> None:
        config = dict(Config().from_str(DEFAULTS).merge(sections))
        self.name, self.loop = name, LoopSettings(**config.pop("loop"))
        parts = {section: _part(section, **values) for section, values in config.items()}

        def learner_in(section: str) -> Part:
            if section in config and "learner" in config[section]:
                return parts[section]
            if section not in registry.learners:
                raise SnowballError(
                    f"The strategy must be one of {', '.join(STRATEGIES)}, a section of the config or a registered "
                    f"learner, but {section!r} is no learner."
                )
            return _part(section, learner=section)

        is_combined = "combiner" in config.get(name, ())
        self.combiner = (
            parts[name] if is_combined else _part(name, combiner="spacy_snowball.single.v1", learners=[name])
        )
        self.learners = {section: learner_in(section) for section in self.combiner.settings.learners}


def learner_class(name: str) -> type[Learner]:
    return registry.look_up(registry.learners, name)


def _part(section: str, /, learner: str = "", combiner: str = "", **values: Any) -> Part:
    if not (learner or combiner):
        known = ", ".join(Config().from_str(DEFAULTS))
        raise SnowballError(
            f"There is no section {section!r}. Choose from {known}, or give it a `learner` or `combiner`."
        )
    settings = learner_class(learner).settings_class if learner else registry.look_up(registry.combiners, combiner)
    try:
        return Part(learner or combiner, settings(**values))
    except SnowballError as error:
        raise SnowballError(f"[{section}] {error}") from None


def read_config(path: Path) -> Sections:
    """Return the sections of a spaCy-style config file, or the nearest to a parameters.cfg of Snowball or BREDS."""
    text = "\n".join(map(str.rstrip, read_lines(path)))
    parameters = {} if re.search(r"^\s*\[", text, re.MULTILINE) else read_parameters(path)
    if unused := [key for key in parameters if key not in _PEER_PARAMETERS]:
        logger.warning(f"{path}: these have no counterpart here, and are not used: {', '.join(unused)}.")
    try:
        sections = {} if parameters else {name: dict(values) for name, values in Config().from_str(text).items()}
        for key, (section, name) in _PEER_PARAMETERS.items():
            if key in parameters:
                sections.setdefault(section, {})[name] = parameters[key]
        Strategy(STRATEGIES[0], sections)
    except (ValueError, configparser.Error) as error:
        raise SnowballError(f"{path}: {str(error).strip()}") from error
    return sections
