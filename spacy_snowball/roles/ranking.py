"""Give patterns their roles: by semantic affinity, by answer keys, or by a person's word."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np

from ..arrays import Bools, Floats
from .formulas import affinity, excess, rlogf
from .tally import Tally

MIN_EXTRACTIONS = 3
MIN_RLOGF = 0.95  # Three relevant extractions of five pass, as in the paper.
PRIOR_EXTRACTIONS = 10.0
TYPICAL_STRENGTH = 2.3  # given to the pattern behind a role's typical extraction; at 1, a pattern is as likely as not
MIN_STRENGTH = 0.3
SURE_STRENGTH = 2.0  # the least for a pattern that a person, or another corpus, vouches for
MIN_KEYS_FOUND = 2
YES, NO = "yes", "no"


@dataclass(frozen=True, slots=True, kw_only=True)
class RolePattern:
    """A pattern in a role, and the counts behind it."""

    text: str
    role: str
    strength: float
    kind: str
    extractions: int
    relevant: int  # of those extractions
    rlogf: float
    affinity: float
    source: str  # affinity, keys, review or expansion


def assign(tally: Tally, relevant: Bools, role: str, is_key: Bools | None = None) -> list[RolePattern]:
    """Return the role's patterns. `relevant` and `is_key` say of each phrase where it stands and what it is."""
    membership = tally.membership(role)
    in_class, total = tally.pooled(membership), tally.pooled()
    # Affinity finds the class and not the event, so it is weighed by how strongly the pattern marks relevant text.
    merit = affinity(in_class, total)
    merit *= excess(tally.pooled(membership * relevant), in_class, float(relevant.mean()), PRIOR_EXTRACTIONS)
    merit *= (total >= MIN_EXTRACTIONS) & (rlogf(tally.pooled(relevant), total) >= MIN_RLOGF)
    strengths = merit * TYPICAL_STRENGTH / _typical(merit, tally, membership)
    by_keys = np.zeros_like(total) if is_key is None else tally.pooled(is_key)
    chosen = np.flatnonzero((strengths >= MIN_STRENGTH) | (by_keys >= MIN_KEYS_FOUND))
    sources = np.where(by_keys >= MIN_KEYS_FOUND, "keys", "affinity")
    return [
        replace(pattern, strength=round(float(strengths[n]), 3), source=str(sources[n]))
        for n, pattern in zip(chosen, describe(tally, relevant, role, chosen.tolist()), strict=True)
    ]


def describe(tally: Tally, relevant: Bools, role: str, numbers: Sequence[int]) -> list[RolePattern]:
    """Return some of the tally's patterns with their counts, as if a person had given them the role."""
    total, inside = tally.own(), tally.own(relevant)
    ranks, affinities = rlogf(inside, total), affinity(tally.own(tally.membership(role)), total)
    return [
        RolePattern(
            text=tally.patterns[n].text,
            role=role,
            strength=SURE_STRENGTH,
            kind=tally.patterns[n].kind,
            extractions=int(total[n]),
            relevant=int(inside[n]),
            rlogf=float(ranks[n]),
            affinity=float(affinities[n]),
            source="review",
        )
        for n in numbers
    ]


def apply_verdicts(
    patterns: Sequence[RolePattern], verdicts: Mapping[str, str], tally: Tally, relevant: Bools, roles: Sequence[str]
) -> list[RolePattern]:
    """Follow a person: "no" drops a pattern, "yes" confirms its strongest role, and a role becomes its only one."""
    kept = {(p.text, p.role): p for p in patterns if verdicts.get(p.text, YES) in (YES, p.role)}
    strongest = {p.text: p.role for p in sorted(kept.values(), key=lambda p: p.strength)}
    wanted = {text: strongest.get(text) if verdict == YES else verdict for text, verdict in verdicts.items()}
    for role in roles:
        numbers = [n for n, pattern in enumerate(tally.patterns) if wanted.get(pattern.text) == role]
        for pattern in describe(tally, relevant, role, numbers):
            strength = max(pattern.strength, kept.get((pattern.text, role), pattern).strength)
            kept[pattern.text, role] = replace(pattern, strength=strength)
    return list(kept.values())


def _typical(merit: Floats, tally: Tally, membership: Floats) -> float:
    """Return the mean score of an extraction, weighted by that score. It sets a scale that suits any size of corpus."""
    return float(tally.own(membership**2) @ merit**2 / (tally.own(membership) @ merit)) if merit.any() else 1.0
