"""The one exception that users are meant to see."""


class SnowballError(ValueError):
    """Something that the user can put right. The message says what happened and what to try next."""
