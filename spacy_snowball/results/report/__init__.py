"""Offline pages: the report of a run, and the comparison of strategies."""

from .run import write_report

__all__ = ["write_report"]
