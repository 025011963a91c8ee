"""Count how often a corpus could have told us each gold row."""

from collections import Counter, defaultdict
from collections.abc import Iterable

import numpy as np

from ..mentions.table import DOCUMENT, FORM, SENTENCE_START, START, MentionTable
from .gold import Gold, GoldColumn

Sentence = tuple[int, int]  # its document and its start


def count_occurrences(gold: Gold, key: int, tables: Iterable[MentionTable]) -> Counter[str]:
    """Return, for each gold key that is mentioned at all, the number of sentences that hold a true row about it.

    Mentions of every label count, so that a name with the wrong label is a miss and not an excuse.
    """
    keys = gold.columns[key].keys
    counts: Counter[str] = Counter()
    for table in tables:
        by_column = [_mentions_by_row(column, table) for column in gold.columns]
        together = set()
        for sentence, row in by_column[key]:
            counts.setdefault(keys[row], 0)
            mentions = [column.get((sentence, row), set()) for column in by_column]
            # One "Ashland" cannot be both the firm and its town.
            if all(mentions) and len(set.union(*mentions)) >= len(mentions):
                together.add((sentence, keys[row]))
        counts.update(name for _, name in together)
    return counts


def _mentions_by_row(column: GoldColumn, table: MentionTable) -> dict[tuple[Sentence, int], set[int]]:
    """Return where the mentions start that stand for a gold row's cell, by sentence and gold row."""
    found = [column.find(form.key) | column.find(form.own_key) for form in table.forms]
    is_listed = np.array(list(map(bool, found)), dtype=bool)[table.rows[:, FORM]]
    mentions = defaultdict(set)
    for document, sentence, start, form in table.rows[is_listed][:, [DOCUMENT, SENTENCE_START, START, FORM]].tolist():
        for row in found[form]:
            mentions[(document, sentence), row].add(start)
    return mentions
