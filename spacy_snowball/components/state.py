"""A component's learned state, as JSON with a format version. Reading it does not need spaCy."""

import json
from typing import Any, Protocol, Self, TypeVar

from ..errors import SnowballError

FORMAT = 1
STATE_FILE = "state.json"


class Learned(Protocol):
    def to_data(self) -> dict[str, Any]: ...

    @classmethod
    def from_data(cls, data: dict[str, Any]) -> Self: ...


Kind = TypeVar("Kind", bound=Learned)


def encode(learned: Learned | None) -> bytes:
    # Unlike srsly's, the standard library's JSON keeps floats exact.
    return json.dumps({"format": FORMAT, "state": learned and learned.to_data()}).encode()


def decode(data: bytes, kind: type[Kind], name: object) -> Kind | None:
    """Return what had been learned, if anything. `name` says in a message where the data is from."""
    try:
        saved = json.loads(data)
        if saved["format"] <= FORMAT:
            return None if saved["state"] is None else kind.from_data(saved["state"])
    except (ValueError, LookupError, TypeError) as error:
        raise SnowballError(f"The saved state of {name} is damaged ({error!r}). Learn the model again.") from error
    raise SnowballError(
        f"{name} was saved in format {saved['format']}, but this version reads formats up to {FORMAT}. "
        "Upgrade spacy-snowball."
    )
