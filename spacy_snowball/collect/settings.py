"""What to keep, and how gently to fetch it."""

from collections.abc import Sequence
from typing import Self

from pydantic import NonNegativeFloat, NonNegativeInt, PositiveFloat, PositiveInt, model_validator

from ..config import Settings, option


class Filters(Settings):
    """What a document must be like to be kept. The sizes are the paper's, in bytes of main text."""

    sites: Sequence[str] = ()
    url_words: Sequence[str] = ()
    language: str | None = option(None, "Keep only this language, such as en.")
    min_bytes: NonNegativeInt = option(10, "Drop shorter texts.")
    max_bytes: int = option(10_000, "Drop longer texts.")

    @model_validator(mode="after")
    def _some_size_is_allowed(self) -> Self:
        if self.min_bytes > self.max_bytes:
            raise ValueError(
                f"min_bytes is {self.min_bytes}, but must not exceed max_bytes, which is {self.max_bytes}."
            )
        return self


class Limits(Settings):
    """Bounds on the use of the network."""

    result_pages: PositiveInt = option(5, "Pages of search results for each query.")
    delay: NonNegativeFloat = option(1.0, "Seconds between requests to one host.")
    timeout: PositiveFloat = option(30.0, "Seconds for one whole answer.")
    retries: NonNegativeInt = option(2, "Further tries after a fault that may pass.")
    max_download: PositiveInt = option(5_000_000, "Bytes to read of one page.")
