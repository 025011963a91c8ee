"""Save and load a component's learned state, as one JSON file with a format version."""

import json
from collections.abc import Iterable
from pathlib import Path
from typing import Any, Self

from spacy.pipeline import Pipe

from ..errors import SnowballError

FORMAT = 1
STATE_FILE = "state.json"


def decode(data: bytes, name: object) -> Any:
    """Return the state in a saved file, or None if nothing had been learned."""
    try:
        saved = json.loads(data)
        if saved["format"] <= FORMAT:
            return saved["state"]
    except (ValueError, LookupError, TypeError) as error:
        raise SnowballError(f"The saved state of {name} is damaged ({error}). Learn the model again.") from error
    raise SnowballError(
        f"{name} was saved in format {saved['format']}, but this version reads formats up to {FORMAT}. "
        "Upgrade spacy-snowball."
    )


class StoredPipe(Pipe):
    """Subclasses give and take plain data. Settings stay in the pipeline's config, where users can override them."""

    name: str

    def get_state(self) -> Any:
        raise NotImplementedError

    def set_state(self, state: Any) -> None:
        raise NotImplementedError

    def to_bytes(self, *, exclude: Iterable[str] = ()) -> bytes:
        # Unlike srsly's, the standard library's JSON keeps floats exact.
        return json.dumps({"format": FORMAT, "state": self.get_state()}).encode()

    def from_bytes(self, data: bytes, *, exclude: Iterable[str] = ()) -> Self:
        state = decode(data, repr(self.name))
        try:
            self.set_state(state)
        except (LookupError, TypeError) as error:
            raise SnowballError(f"The saved state of {self.name!r} is damaged ({error!r}). Learn it again.") from error
        return self

    def to_disk(self, path: str | Path, *, exclude: Iterable[str] = ()) -> None:
        Path(path).mkdir(parents=True, exist_ok=True)
        Path(path, STATE_FILE).write_bytes(self.to_bytes())

    def from_disk(self, path: str | Path, *, exclude: Iterable[str] = ()) -> Self:
        return self.from_bytes(Path(path, STATE_FILE).read_bytes())
