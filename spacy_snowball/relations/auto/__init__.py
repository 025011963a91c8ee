"""The default strategy: one learner of weighted patterns, and the pooling of its statements into rows."""

from . import learner, rows  # noqa: F401 (they register themselves)
