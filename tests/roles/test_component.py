import multiprocessing

import pytest
import spacy
from spacy.tokens import Doc, DocBin

from spacy_snowball.corpus.reading import read_corpus
from spacy_snowball.errors import SnowballError

STORY = "The maker recalled 200 irons. The plug can cause burns."
FILLS = [("product", "200 irons", "recalled <dobj>"), ("hazard", "burns", "cause <dobj>")]


def fills(doc, key="roles"):
    group = doc.spans[key]
    return [(span.label_, span.text, pattern) for span, pattern in zip(group, group.attrs["patterns"], strict=True)]


@pytest.fixture(scope="module")
def nlp(assets, classes):
    nlp = spacy.load("en_core_web_sm")
    documents = list(read_corpus([assets / "corpus.jsonl"]))
    nlp.add_pipe("snowball_roles").fit(
        nlp.pipe(document.text for document in documents),
        relevant=[document.fields["relevant"] for document in documents],
        roles={name: classes.words[name] for name in classes.roles},
        distractors={name: words for name, words in classes.words.items() if name not in classes.roles},
    )
    return nlp


def test_fills_are_spans_with_a_role_and_a_pattern(nlp):
    assert fills(nlp(STORY)) == FILLS
    assert nlp.get_pipe("snowball_roles").labels == ("product", "hazard")


def test_the_component_says_what_the_command_says(nlp, learned, parse):
    expected = [fill.confidence for fill in learned.model.fills(parse(STORY)[0])]

    assert nlp(STORY).spans["roles"].attrs["scores"] == pytest.approx(expected, abs=0.01)


def test_a_doc_in_capitals_keeps_its_text(nlp):
    doc = nlp(STORY.upper())

    assert (doc.text, [span.text for span in doc.spans["roles"]]) == (STORY.upper(), ["200 IRONS", "BURNS"])


@pytest.mark.parametrize("text", ["", " \n", "OK", "Hello."])
def test_a_doc_without_fills_has_an_empty_group(nlp, text):
    assert fills(nlp(text)) == []


def test_fills_survive_bytes_and_a_docbin(nlp):
    doc = nlp(STORY)
    [stored] = DocBin().from_bytes(DocBin(docs=[doc]).to_bytes()).get_docs(nlp.vocab)

    for copy in (stored, Doc(nlp.vocab).from_bytes(doc.to_bytes())):
        assert fills(copy) == FILLS
        assert list(copy.spans["roles"].attrs["scores"]) == doc.spans["roles"].attrs["scores"]


def test_fills_come_back_from_spawned_processes(nlp, monkeypatch):
    monkeypatch.setattr(spacy.language, "mp", multiprocessing.get_context("spawn"))
    nlp(STORY.upper())  # What this builds must travel too.

    lower, upper = nlp.pipe([STORY, STORY.upper()], n_process=2, batch_size=1)

    assert (fills(lower), len(fills(upper))) == (FILLS, 2)


def test_settings_outlast_loaded_state(nlp, english):
    config = {"spans_key": "sure", "min_confidence": 0.999}
    strict = english.create_pipe("snowball_roles", config=config).from_bytes(nlp.get_pipe("snowball_roles").to_bytes())

    assert (strict.labels, fills(strict(english(STORY)), "sure")) == (("product", "hazard"), [])


def test_a_pipeline_without_a_parser_is_told_what_it_lacks(nlp):
    with pytest.raises(SnowballError, match="no dependency parser"):
        nlp(STORY, disable=["parser"])


def test_marks_must_match_the_docs(english):
    with pytest.raises(SnowballError, match="each of the 2 Docs"):
        english.create_pipe("snowball_roles").fit(english.pipe([STORY, STORY]), [True], {"product": ["irons"]})
