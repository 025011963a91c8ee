"""Count how often a corpus could have told us each gold row."""

from collections import Counter, defaultdict
from collections.abc import Iterable

import numpy as np

from ..mentions.table import DOCUMENT, FORM, SENTENCE_START, MentionTable
from .gold import Gold, GoldColumn


def count_occurrences(gold: Gold, key: int, tables: Iterable[MentionTable]) -> Counter[str]:
    """Return, for each gold key that is mentioned at all, the number of sentences that hold a true row about it.

    Mentions of every label count, so that a name with the wrong label is a miss and not an excuse.
    """
    keys = gold.columns[key].keys
    counts: Counter[str] = Counter()
    for table in tables:
        by_column = [_rows_by_sentence(column, table) for column in gold.columns]
        for sentence, rows in by_column[key].items():
            counts.update(dict.fromkeys({keys[row] for row in rows}, 0))
            together = rows.intersection(*(column.get(sentence, ()) for column in by_column))
            counts.update({keys[row] for row in together})
    return counts


def _rows_by_sentence(column: GoldColumn, table: MentionTable) -> dict[tuple[int, int], set[int]]:
    found = [column.find(form.key) | column.find(form.own_key) for form in table.forms]
    is_listed = np.array(list(map(bool, found)), dtype=bool)[table.rows[:, FORM]]
    rows: dict[tuple[int, int], set[int]] = defaultdict(set)
    for document, start, form in table.rows[is_listed][:, [DOCUMENT, SENTENCE_START, FORM]].tolist():
        rows[document, start] |= found[form]
    return rows
