"""Take the user's word on their own names, where the tagger missed or mislabelled them."""

import re
from bisect import bisect_right
from collections.abc import Callable, Iterator, Mapping, Sequence
from itertools import islice

import numpy as np

from ..corpus.records import Document, Entity
from ..lang.lexicon import Lexicon
from ..lang.sentences import sentence_starts
from ..lang.text import caseless, one_line, plain, straightened, without_tickers
from .mentions import DOCUMENT, END, FORM, NOUN_PHRASE, START, Form, MentionTable
from .normalize import normalizer

# Each name that is sought costs a pass over the text, and among so many seeds one more teaches little.
MOST_SOUGHT = 30
WORD_GAP = r"\s+"


def with_known_names(
    table: MentionTable, read: Callable[[], Sequence[Document]], labels: Mapping[str, str], lexicon: Lexicon
) -> MentionTable:
    """Return a shard's mentions, with each name in `labels` marked as that wherever it is no part of a longer one."""
    known = {
        name: Form(label, key, key, name, "")
        for name, label in islice(labels.items(), MOST_SOUGHT)
        if (key := caseless(name) if label == NOUN_PHRASE else normalizer(label, lexicon).key(name))
    }
    by_key = {lexicon.fold(name): form for name, form in known.items() if form.label != NOUN_PHRASE}
    forms = [
        form._replace(label=named.label, key=named.key, own_key=named.key if form.own_key == form.key else form.own_key)
        if (named := by_key.get(form.key))
        else form
        for form in table.forms
    ]
    rows, added, is_kept = table.rows, [], np.ones(len(table.rows), dtype=bool)
    for number, text, span, form in _places(read(), known, lexicon):
        start, end = span
        first, last = np.searchsorted(rows[:, DOCUMENT], [number, number + 1])
        met = [n for n in range(first, last) if rows[n, START] < end and start < rows[n, END]]
        covering = [n for n in met if rows[n, START] <= start and end <= rows[n, END]]
        if any(
            forms[rows[n, FORM]].label != NOUN_PHRASE and rows[n, END] - rows[n, START] > end - start for n in covering
        ):
            continue
        is_kept[met] = False
        starts = sentence_starts(without_tickers(text, lexicon), lexicon, [Entity(start, end, form.label)])
        sentence = bisect_right(starts, start)
        added.append((number, start, end, starts[sentence - 1], starts[sentence], len(forms)))
        forms.append(form._replace(spelling=one_line(text[start:end])))
    rows = np.concatenate([rows[is_kept], np.array(added, rows.dtype).reshape(-1, rows.shape[1])])
    return MentionTable(rows[np.lexsort((rows[:, START], rows[:, DOCUMENT]))], forms, table.digests)


def _places(
    documents: Sequence[Document], known: Mapping[str, Form], lexicon: Lexicon
) -> Iterator[tuple[int, str, tuple[int, int], Form]]:
    patterns = {
        name: re.compile(
            rf"(?<!\w){WORD_GAP.join(map(re.escape, straightened(name).split()))}(?!\w| (?-i:[A-Z][a-z]))",
            re.IGNORECASE if name.islower() else 0,
        )
        for name in known
    }
    # A plain search for one word rules out nearly every document.
    clues = {name: max(re.findall(r"\w+", name) or [name], key=len) for name in known}
    clues = {name: clue[1:] if name.islower() else clue for name, clue in clues.items()}
    shard = "\n".join(document.text for document in documents)
    clues = {name: clue for name, clue in clues.items() if clue in shard}
    for number, document in enumerate(documents if clues else ()):
        for name, clue in clues.items():
            if clue in document.text:
                text = plain(document.text, lexicon)
                yield from ((number, text, found.span(), known[name]) for found in patterns[name].finditer(text))
