"""Learn a table of facts from a pile of text and five example rows."""

__version__ = "0.1.0"
