"""However a text was typed or saved, it makes the same statements."""

import random
import re
import textwrap
import unicodedata

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from spacy_snowball.lang.text import one_line, straightened

STORY = (
    "Société Émeraude SA, the \"people's grocer,\" isn't based in Zürich, said Dr. É. Müller of Bank of Scotland. "
    "The Århus-based company sued Hale, Dorr and Co (NYSE: HDC) in Redmond, Wash., on Monday.\n\n"
    "Rival Norvane Inc. Chairman Ada King opened a café for Johnson and Johnson in São Paulo. "
    "Its rival is Norvane, the Oslo company, which McDonald's Corp may move to St. Louis."
)


def retyped(text, seed):
    rng = random.Random(seed)
    line_break = "\n" + rng.choice(["", "", "  ", "\t", " " * 8])
    width = rng.randint(30, 120)
    text = "\n\n".join(line_break.join(textwrap.wrap(one, width, break_on_hyphens=False)) for one in text.split("\n\n"))
    text = re.sub(r"(?<=\S) (?=\S)", lambda _: rng.choice([" ", " ", "\u00a0", "  "]), text)
    changes = [
        lambda text: re.sub(r'"(.*?)"', r"“\1”", text, flags=re.DOTALL).replace("'", "’"),
        lambda text: text.replace("\n", "\r\n"),
        lambda text: unicodedata.normalize("NFD", text),
        lambda text: "    " + text,
        lambda text: "\ufeff" + text,
    ]
    for change in changes:
        text = change(text) if rng.random() < 0.5 else text
    return text


def described(text, occurrences):
    table = occurrences.fetch(["paths"], np.ones(len(occurrences.statements), dtype=bool))
    return [
        (
            [one_line(straightened(text[start:end])) for start, end in spans],
            list(map(occurrences.index.name, entities)),
            table.contexts[table.context[statement]],
            table.paths[statement],
        )
        for spans, entities, statement in zip(
            occurrences.spans, occurrences.entities, occurrences.statement, strict=True
        )
    ]


@pytest.mark.parametrize("everything", [False, True])
@settings(derandomize=True, max_examples=30, deadline=None)
@given(seed=st.integers(0, 10**6))
def test_typography_changes_nothing_and_offsets_slice_the_users_text(sighted, everything, seed):
    text = retyped(STORY, seed)

    clean = described(STORY, sighted(STORY, everything=everything))

    assert described(text, sighted(text, everything=everything)) == clean
    assert len(clean) >= 8


def test_a_zero_width_space_parts_two_words_of_a_name(sighted, contexts):
    assert list(contexts(sighted("They say Norvane\u200bRadar left Oslo.", types="ORG|PERSON,GPE"))) == [
        ("Norvane Radar", "Oslo")
    ]
