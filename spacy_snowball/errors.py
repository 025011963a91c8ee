"""The one exception that users are meant to see."""

from importlib.util import find_spec


class SnowballError(ValueError):
    """Something that the user can put right. The message says what happened and what to try next."""


def require_extra(extra: str, purpose: str, *modules: str) -> None:
    if missing := [module for module in modules if find_spec(module) is None]:
        raise SnowballError(
            f"{purpose} needs {' and '.join(missing)}. Install spacy-snowball with its [{extra}] extra."
        )
