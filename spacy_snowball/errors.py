"""The one exception that users are meant to see."""


class SnowballError(ValueError):
    """Something that the user can put right. The message says what happened and what to try next."""


def checked_confidence(value: float | str | None) -> float | None:
    """Return a user's threshold as a number. spaCy checks no ranges, and lets a number through as a string."""
    if value is not None and not 0 <= float(value) <= 1:
        raise SnowballError(f"min_confidence must be between 0 and 1, but is {value!r}.")
    return None if value is None else float(value)
