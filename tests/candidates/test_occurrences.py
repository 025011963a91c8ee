import re

import numpy as np
import pytest
import spacy

from spacy_snowball.corpus.records import Document, Entity
from spacy_snowball.entities.mentions import Form, MentionSources, MentionTable
from spacy_snowball.errors import SnowballError
from spacy_snowball.execution.pipelines import Pipeline
from spacy_snowball.lang.lexicon import lexicon
from spacy_snowball.relations.candidates import build_shard
from spacy_snowball.relations.statements import MAX_GAP, Context, Contexts, Schema


def test_a_context_has_the_order_the_terms_around_and_other_names_as_labels(marked, contexts):
    found = contexts(marked("So we hear that in Oslo, Ada runs Acme with 12 of her friends."))

    link = ", <PERSON> runs"
    assert found == {("Acme", "Oslo"): Context((1, 0), "hear that in", link, "with 0 of", link)}


def test_arguments_share_a_sentence_and_are_within_reach(marked):
    texts = ["Acme left. Oslo wept.", f"Acme {'far ' * MAX_GAP}Oslo", f"Acme {'far ' * (MAX_GAP + 1)}Oslo"]

    assert [len(marked(text).statements) for text in texts] == [0, 1, 0]


def test_arguments_of_one_type_pair_both_ways_but_not_with_themselves(marked, contexts):
    assert set(contexts(marked("Acme bought Bolt, said Acme.", "ORG,ORG"))) == {("Acme", "Bolt"), ("Bolt", "Acme")}


def test_the_inner_of_three_arguments_stands_in_the_link(marked, contexts):
    context = contexts(marked("Acme sent Ada to Oslo.", "PERSON,ORG,GPE"))["Ada", "Acme", "Oslo"]

    assert (context.order, context.middle) == ((1, 0, 2), "sent [1] to")


def test_a_reprint_is_sighted_again_but_is_no_new_statement(marked):
    found = marked("Acme is in Oslo. Acme is in Oslo. Acme left Oslo.")

    assert (found.statement.tolist(), len(found.statements.facts)) == ([0, 0, 1], 1)


@pytest.mark.parametrize("name", ["Oslo Bank Group", "First Oslo Bank", "Bank of Oslo"])
def test_overlapping_spans_pair_with_others_but_not_with_each_other(marked, contexts, name):
    text = f"{name} left Rome"
    spans = [Entity(0, len(name), "ORG"), *(Entity(text.index(n), text.index(n) + 4, "GPE") for n in ("Oslo", "Rome"))]

    assert list(contexts(marked(text, spans=spans))) == [(name, "Rome")]


def test_a_list_of_5000_names_makes_a_bounded_number_of_pairs_for_each(marked):
    found = marked(", ".join(f"Firm{n}" for n in range(5000)), "ORG,ORG")

    # Each name reaches the next 15, in both orders. The last 15 run out of list.
    assert len(found.statement) == 2 * (15 * 5000 - sum(range(16)))


def test_spans_that_crowd_one_place_are_refused(marked):
    spans = [Entity(start, end, "ORG") for start in range(20) for end in range(start + 1, 21)]

    with pytest.raises(SnowballError, match="over 100 entities within 30 words"):
        marked("x" * 21, "ORG,ORG", spans)


@pytest.mark.parametrize("text", ["", " \n", "Nothing is named here.", "They sued Acme Corp."])
def test_a_corpus_without_candidates_gives_an_empty_table(sighted, text):
    found = sighted(text)

    assert found.fetch(["paths"], np.zeros(0, dtype=bool)).facts.shape == (0, 2)
    assert not found.of_rows([("Acme", "Oslo")]).any()


def test_given_names_that_contain_each_other_share_a_fact(marked):
    text = "Big Acme left Oslo. Acme left Oslo."
    spans = [Entity(0, 8, "ORG"), Entity(14, 18, "GPE"), Entity(20, 24, "ORG"), Entity(30, 34, "GPE")]

    found = marked(text, "ORG,GPE", spans)

    assert (found.row.tolist(), found.fact.tolist()) == ([1, 0], [0, 0])


@pytest.mark.parametrize(("uses", "name"), [(3, "Big Acme"), (30, "Acme")])
def test_a_fact_goes_by_its_fullest_name_unless_that_is_rare(marked, uses, name):
    text = "Big Acme left Oslo." + " Acme left Oslo." * uses
    spans = [Entity(*one.span(), "GPE" if one[0] == "Oslo" else "ORG") for one in re.finditer("(Big )?Acme|Oslo", text)]

    found = marked(text, "ORG,GPE", spans)

    assert list(map(found.spell, range(len(found.statements.facts)))) == [f"{name} / Oslo"]


def test_a_common_short_name_does_not_join_two_fuller_ones(marked):
    text = "Big Acme left Oslo. Old Acme left Oslo." + " Acme left Oslo." * 30
    names = re.finditer("(Big |Old )?Acme|Oslo", text)

    found = marked(text, "ORG,GPE", [Entity(*one.span(), "GPE" if one[0] == "Oslo" else "ORG") for one in names])

    assert found.fact[0] != found.fact[1]


def test_a_path_follows_the_parse_from_the_first_argument_to_the_second(sighted):
    found = sighted("Microsoft Corp quietly bought Intel Corp.", types="ORG,ORG")

    assert found.fetch(["paths"], np.array([False, True])).paths == ["", "←nsubj bought →dobj"]


def test_a_language_without_spaces_or_case_works_with_a_ruler(sighted, contexts, tmp_path):
    nlp = spacy.blank("zh")
    nlp.add_pipe("entity_ruler").add_patterns(
        [{"label": "ORG", "pattern": "星河"}, {"label": "GPE", "pattern": "上海"}]
    )
    nlp.to_disk(tmp_path)

    found = sighted("上海下雨了。星河总部位于上海。", pipeline=Pipeline.find(str(tmp_path)))

    assert contexts(found)["星河", "上海"].middle == "总 部 位 于"
    assert found.spans.tolist() == [[[6, 8], [12, 14]]]


def test_listed_terms_are_arguments(sighted, contexts):
    sources = MentionSources(terms=(("DRUG", ("aspirin",)), ("ILL", ("ulcers",)))).for_labels(["DRUG", "ILL"])

    assert list(contexts(sighted("Aspirin causes ulcers.", types="DRUG,ILL", sources=sources))) == [
        ("Aspirin", "ulcers")
    ]


def test_noun_phrases_are_arguments(sighted, contexts):
    found = sighted("They mine metals such as copper.", types="NP,NP", sources=MentionSources().for_labels(["NP"]))

    assert contexts(found)["copper", "metals"].middle == "such as"


def test_noun_phrases_need_a_parser_and_asking_for_them_leaves_the_pipeline_free(sighted):
    with pytest.raises(SnowballError, match="a tagger and a parser") as held:
        sighted("Metals shine.", pipeline=Pipeline.find("blank:en"), sources=MentionSources().for_labels(["NP"]))

    assert held.tb  # It keeps the frames of the failed call alive, as a notebook does.
    assert len(sighted("They say that Halbrook left Oslo.", types="ORG|PERSON,GPE").statement) == 1


@pytest.mark.parametrize("types", ["ORG", "ORG,", "ORG,GPE|"])
def test_types_need_a_label_for_each_of_two_arguments(types):
    with pytest.raises(SnowballError, match="two or more arguments"):
        Schema.parse(types)


def test_noun_phrases_pair_only_with_their_neighbours_and_across_lists(sighted):
    sources = MentionSources(entities=False, noun_phrases=True)
    found = sighted("Rules hurt food companies such as bakeries and dairies.", types="NP,NP", sources=sources)

    assert found.rows_named(("dairies", "food companies"))
    assert not found.rows_named(("dairies", "food"))
    assert not found.rows_named(("Rules", "bakeries"))


def test_an_odd_name_does_not_spoil_the_parse(sighted):
    found = sighted("Zappo! Inc quietly bought Kestin + Moor Ltd.", types="ORG,ORG")

    assert "←nsubj bought →dobj" in found.fetch(["paths"], np.ones(2, dtype=bool)).paths


def test_mentions_that_disagree_about_their_sentence_pair_only_with_those_that_agree():
    """A seed's name is added later than the others, and may see a sentence end where they saw none."""
    text = "Acme of Oslo. Bolt at Rome, Acme in Oslo."
    forms = [Form(label, name, name, name) for label, name in zip(["ORG", "GPE"] * 2, "ABCD", strict=True)]
    places = [(0, 0, 0), (8, 0, 1), (14, 14, 2), (22, 14, 3), (28, 0, 0), (36, 0, 1)]
    rows = np.array([(0, start, start + 4, sentence, len(text), form) for start, sentence, form in places])

    mentions, _, contexts = build_shard(
        [Document("", text)], MentionTable(rows, forms, np.zeros(1)), Schema.parse("ORG,GPE"), lexicon("en")
    )

    assert (mentions.tolist(), [one.middle for one in Contexts(contexts)]) == (
        [[0, 1], [2, 3], [4, 5]],
        ["of", "at", "in"],
    )
