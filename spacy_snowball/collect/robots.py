"""Read robots.txt by RFC 9309. The standard library's parser knows neither wildcards nor the longest match."""

import re
from collections import defaultdict
from dataclasses import dataclass
from urllib.parse import unquote

FIELD = re.compile(r"\s*(user-agent|allow|disallow|crawl-delay)\s*:([^#]*)", re.IGNORECASE)
SECONDS = re.compile(r"\d+\.?\d*")


@dataclass(frozen=True, slots=True)
class Robots:
    """What a site asks of one agent. Each rule is a path pattern and whether it allows."""

    rules: tuple[tuple[str, bool], ...] = ()
    delay: float = 0.0

    @classmethod
    def parse(cls, text: str, agent: str) -> "Robots":
        groups: defaultdict[str, list[tuple[str, str]]] = defaultdict(list)
        agents: set[str] = set()
        in_rules = False
        for match in filter(None, map(FIELD.match, text.splitlines())):
            key, value = match[1].lower(), match[2].strip()
            if key == "user-agent":
                agents = (set() if in_rules else agents) | ({value.lower().partition("/")[0]} & {agent, "*"})
            in_rules = key != "user-agent"
            for name in agents:
                groups[name].append((key, value))
        lines = groups.get(agent) or groups["*"]
        rules = [(unquote(value), key == "allow") for key, value in lines if key.endswith("allow") and value]
        delays = [float(value) for key, value in lines if key == "crawl-delay" and SECONDS.fullmatch(value)]
        return cls(tuple(rules), max(delays, default=0.0))

    def allows(self, target: str) -> bool:
        """The longest pattern that matches decides, and Allow wins a tie."""
        path = unquote(target)
        matching = [(len(pattern), allow) for pattern, allow in self.rules if _matches(pattern, path)]
        return max(matching, default=(0, True))[1]


def _matches(pattern: str, path: str) -> bool:
    """Match from left to right, since a regular expression of many stars can take for ever."""
    first, *rest = (pattern[:-1] if pattern.endswith("$") else pattern + "*").split("*")
    if not rest or not path.startswith(first):
        return path == first
    position = len(first)
    for piece in rest[:-1]:
        if (position := path.find(piece, position)) < 0:
            return False
        position += len(piece)
    return path.endswith(rest[-1], position)
