import pytest


@pytest.mark.parametrize(
    ("text", "stance"),
    [
        ("Acme is based in Oslo.", ""),
        ("Acme isn't based in Oslo.", "negated"),
        ("Neither Acme nor its bank is in Oslo.", "negated"),
        ("Acme sits in Rome, not in Oslo.", "negated"),
        ("Acme, formerly of Oslo, grew.", "former"),
        ("Acme is no longer run from Oslo.", "former"),
        ("Acme was run from Oslo until June.", "former"),
        ("Acme will be run from Oslo.", "planned"),
        ("Acme may settle in Oslo.", "hypothetical"),
        ("Were Acme based in Oslo, taxes would fall.", "hypothetical"),
        ("Once based in Oslo, Acme sells boats.", "former"),
        ("Acme, until last year based in Oslo, sells boats.", "former"),
        ("Acme May Settle in Oslo", "hypothetical"),
        ("If Acme sat in Oslo, taxes would be less.", "hypothetical"),
        ("Acme, of Oslo, would not say.", ""),
        ("A former clerk sued Acme, of Oslo.", ""),
        ("Acme, which never pays, is run from Oslo.", ""),
        ("Acme (not the bank) is run from Oslo.", ""),
        ("Acme was once in Rome but is now in Oslo.", ""),
        ("Acme opened its May fair in Oslo.", ""),
        ("Acme was founded in may in Oslo.", ""),
        ("Acme hired Will Hart to work in Oslo.", ""),
        ("Acme is the No. 2 lender based in Oslo.", ""),
        ("Acme is not only based in Oslo.", ""),
        ("Acme is once again based in Oslo.", ""),
        ("Acme will not only move to Oslo.", "planned"),
        ("Bolt, which owns Acme, is based in Oslo.", "detached"),
    ],
)
def test_only_a_cue_in_the_linking_clause_hedges_a_statement(marked, contexts, text, stance):
    assert contexts(marked(text))["Acme", "Oslo"].stance == stance


@pytest.mark.parametrize(
    ("text", "stance"), [("Acme sitzt nicht in Oslo.", "negated"), ("Acme sitzt nicht nur in Oslo.", "")]
)
def test_german_has_its_own_cues(marked, contexts, text, stance):
    assert contexts(marked(text, language="de"))["Acme", "Oslo"].stance == stance


def test_every_item_of_a_list_has_the_same_link(marked, contexts):
    found = contexts(marked("Acme, Bolt and Crux sell in Oslo, Rome and Lima."))

    assert len(found) == 3 * 3
    assert {(context.left, context.core, context.right) for context in found.values()} == {("", "sell in", ".")}


@pytest.mark.parametrize(
    ("opening", "stance"),
    [
        ("It is not true that", "negated"),
        ("Officials denied that", "negated"),
        ("They asked whether", "hypothetical"),
        ("There are rumours that", "hypothetical"),
        ("No one doubts that", ""),
        ("They did not deny that", ""),
        ("They did not comment, but said that", ""),
    ],
)
def test_an_outer_clause_hedges_a_statement_but_not_an_aside(marked, contexts, opening, stance):
    assert contexts(marked(f"{opening} Acme is based in Oslo."))["Acme", "Oslo"].stance == stance
    assert contexts(marked(f"{opening} Acme, based in Oslo, cheated."))["Acme", "Oslo"].stance in (
        "",
        stance * ("whether" in opening),
    )


@pytest.mark.parametrize("aside", [", a maker of toys,", ", which rivals Bolt,", " (a toy maker)"])
def test_an_aside_is_left_out_of_the_link(marked, contexts, aside):
    assert contexts(marked(f"Acme{aside} is based in Oslo."))["Acme", "Oslo"].core == "is based in"


def test_respectively_pairs_two_lists_in_order(marked, contexts):
    found = contexts(marked("Acme, Bolt and Crux are based in Oslo, Rome and Lima, respectively."))

    stated = {row for row, context in found.items() if not context.stance}
    assert stated == {("Acme", "Oslo"), ("Bolt", "Rome"), ("Crux", "Lima")}
