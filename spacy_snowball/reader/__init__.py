"""Models that judge whether a passage states a claim."""

from ..config import DEFAULT_READER, ReaderOptions, Resources
from .base import Reader
from .chat import ChatReader
from .entailment import EntailmentReader


def open_reader(options: ReaderOptions, resources: Resources) -> Reader:
    name = DEFAULT_READER if options.reader in ("", "default") else options.reader
    if name.lower().startswith(("http://", "https://")):
        return ChatReader(name, options.reader_model, resources)
    return EntailmentReader(name, resources)
