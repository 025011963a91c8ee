"""What to keep, and how gently to fetch it."""

import math
from dataclasses import asdict, dataclass

from ..errors import SnowballError


@dataclass(frozen=True, slots=True, kw_only=True)
class Filters:
    """What a document must be like to be kept. The sizes are the paper's, in bytes of main text."""

    sites: tuple[str, ...] = ()
    url_words: tuple[str, ...] = ()
    language: str | None = None
    min_bytes: int = 10
    max_bytes: int = 10_000

    def __post_init__(self) -> None:
        if not 0 <= self.min_bytes <= self.max_bytes:
            raise SnowballError(
                f"min_bytes is {self.min_bytes}, but must lie between 0 and max_bytes, which is {self.max_bytes}."
            )


@dataclass(frozen=True, slots=True, kw_only=True)
class Limits:
    """Bounds on the use of the network. Times are in seconds; `delay` is between two requests to one host."""

    delay: float = 1.0
    timeout: float = 30.0
    retries: int = 2
    max_download: int = 5_000_000
    result_pages: int = 5

    def __post_init__(self) -> None:
        for name, value in asdict(self).items():
            may_be_zero = name in ("delay", "retries")
            if not 0 <= value < math.inf or not (value or may_be_zero):
                raise SnowballError(f"{name} must be {'0 or more' if may_be_zero else 'above 0'}, but is {value}.")
