from collections import Counter

import pytest

from spacy_snowball.corpus.records import Document
from spacy_snowball.entities.label import NameLabeler
from spacy_snowball.entities.phrases import add_up, scan_shard
from spacy_snowball.lang.lexicon import lexicon

RARE = [f"Zor{one}{other}" for one in "bcdfgh" for other in "aeiou"]


def labeler(texts):
    _, counts = add_up([scan_shard([Document("", text) for text in texts], lexicon("en"))])
    return NameLabeler(counts, lexicon("en"))


def test_with_few_looks_the_tagger_gets_the_frequent_name_and_those_that_no_cue_explains():
    places, firms = ("Oslo", "Rome", "Paris", "Milan", "Berlin", "Madrid"), ("Acme", "Bolt", "Calder", "Dorn", "Elm")
    texts = [f"They were born near {name} long before." for name in (*places, *RARE)]
    texts += [f"They bought shares of {name} Corp today." for name in firms]
    texts += [f"They thanked Norvane {n} times." for n in range(9)] + ["They thanked Quill twice."]
    asked = []

    def poll(wanted):
        asked.extend(wanted)
        return {name: Counter(["PERSON"]) for name in wanted}

    labels = {name.text: name.label for names in labeler(texts).names(poll, looks=6).values() for name in names}

    assert asked[:2] == ["Norvane", "Quill"]
    assert len(asked) == 5  # Norvane gets two looks.
    assert {labels[name] for name in RARE if name not in asked} == {"GPE"}


@pytest.mark.parametrize(
    ("opening", "name"),
    [
        ("EARNINGS HIT Norvane Hotels", "Norvane Hotels"),
        ("NORVANE IN RUNNING Calder", "Calder"),
        ("ABN AMRO Holding", "ABN AMRO Holding"),
        ("RUNNING HIT Corp", "HIT Corp"),
        ("OSLO Calder", "Calder"),
        ("EARNINGS CENTERSTAGE Calder", "Calder"),
        ("OSLO Earnings Co", "OSLO Earnings Co"),
    ],
)
def test_a_heading_that_runs_into_the_next_sentence_is_no_part_of_a_name(opening, name):
    texts = ["The earnings were hit in running the Oslo plant."] * 2
    texts += [f"{opening} said that profits will rise again."]

    assert [one.text for found in labeler(texts).segments.values() for one in found] == ["Oslo", name]


def test_a_stray_tag_is_no_name():
    found = labeler(["<DATE>today</DATE> Norvane said that profits will rise again."]).segments

    assert [one.text for segments in found.values() for one in segments] == ["Norvane"]


@pytest.mark.parametrize(
    ("text", "names"),
    [
        ("Precision Drilling Trust said that profits will rise again.", ["Precision Drilling Trust"]),
        ("Man Group Plc said that profits will rise again.", ["Man Group Plc"]),
        ("OSLO (Newswire) - Former Norvane bosses said that profits will rise.", ["OSLO", "Newswire", "Norvane"]),
        ("They asked Norvane General Counsel Ada King about profits.", ["Norvane", "Ada King"]),
    ],
)
def test_a_name_loses_only_the_words_that_are_no_part_of_it(text, names):
    others = ["A former man spoke with precision.", "The man and the former boss had precision."]
    others = [f"{one} They joined the Group Plc in spring." for one in others * 4]

    assert [one.text for found in labeler([*others, text]).segments.values() for one in found] == ["Group Plc", *names]
