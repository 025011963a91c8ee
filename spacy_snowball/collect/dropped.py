"""Why a page or a document is not in the corpus."""


class Dropped(Exception):
    """The message is the reason, under which it is counted."""


class Unavailable(Dropped):
    """The page cannot be had now, but may be later."""


class Unusable(Dropped):
    """The server's answer is final, so a later run need not ask again."""
