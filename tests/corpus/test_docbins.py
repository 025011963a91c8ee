import zlib

import pytest
import spacy
from spacy.tokens import DocBin, Span

from spacy_snowball.corpus import files
from spacy_snowball.corpus.reading import read_corpus
from spacy_snowball.corpus.records import Document
from spacy_snowball.errors import SnowballError


@pytest.fixture
def path(write):
    tagged, plain = spacy.blank("en").pipe(["Acme  is in\r\nOslo.", "No names."])
    tagged.ents = [Span(tagged, 0, 1, "ORG")]
    tagged.spans["places"] = [tagged[5:6]]
    tagged.user_data["id"] = "first"
    tagged.cats["relevant"] = 1.0
    return write("c.spacy", DocBin(docs=[tagged, plain], store_user_data=True).to_bytes())


def test_entities_become_spans_and_a_doc_without_annotation_has_none(path):
    assert list(read_corpus([path])) == [
        Document("first", "Acme  is in\r\nOslo.", ((0, 4, "ORG"),), {"relevant": 1.0}),
        Document("c.spacy:2", "No names."),
    ]


def test_a_span_group_replaces_the_entities_and_lends_its_name_as_the_label(path):
    assert [document.spans for document in read_corpus([path], span_group="places")] == [((13, 17, "places"),), ()]


def test_an_unknown_span_group_lists_the_known_ones(path):
    with pytest.raises(SnowballError, match=r"its groups are \['places'\]"):
        list(read_corpus([path], span_group="sc"))


@pytest.mark.parametrize("content", [b"", b"text", zlib.compress(b"text"), zlib.compress(b"\x80")])
def test_another_kind_of_file_is_refused(write, content):
    with pytest.raises(SnowballError, match="is no DocBin"):
        list(read_corpus([write("c.spacy", content)]))


def test_a_bomb_is_refused(write, monkeypatch):
    monkeypatch.setattr(files, "EXPANSION_ALLOWANCE", 0)

    with pytest.raises(SnowballError, match="decompresses to more"):
        list(read_corpus([write("c.spacy", zlib.compress(bytes(1_000_000)))]))
