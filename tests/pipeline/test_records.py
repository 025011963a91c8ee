import pickle

import pytest
from spacy.tokens import Doc, DocBin
from toy import NEW, fitted, found, ruler_pipeline

from spacy_snowball import SnowballError
from spacy_snowball.pipeline.records import register_extensions

SORREL, ARDMOOR = ("Sorrel", "Denver"), ("Ardmoor", "Boston")


@pytest.fixture(scope="module")
def nlp():
    return fitted()


@pytest.fixture
def doc(nlp):
    return nlp(f"{NEW} Boston-based Ardmoor hired staff.")


def through_docbin(doc):
    return next(DocBin().from_bytes(DocBin(docs=[doc], store_user_data=True).to_bytes()).get_docs(doc.vocab))


@pytest.mark.parametrize(
    "copy",
    [
        Doc.copy,
        through_docbin,
        lambda doc: Doc(doc.vocab).from_bytes(doc.to_bytes()),
        lambda doc: Doc(doc.vocab).from_json(doc.to_json(underscore=["snowball_links"])),
        lambda doc: pickle.loads(pickle.dumps(doc)),
    ],
    ids=["copy", "DocBin", "bytes", "json", "pickle"],
)
def test_relations_survive_a_copy_and_are_replaced_by_another_run(nlp, doc, copy):
    assert found(copy(doc)) == found(nlp(copy(doc))) == [SORREL, ARDMOOR]
    assert [one.scores for one in copy(doc)._.relations] == [one.scores for one in doc._.relations]


def test_relations_move_along_when_docs_are_joined(nlp, doc):
    assert found(Doc.from_docs([nlp("It rained."), doc, doc])) == [SORREL, ARDMOOR] * 2


@pytest.mark.parametrize(("start", "end", "kept"), [(0, 8, [SORREL]), (8, 15, [ARDMOOR]), (0, 3, []), (9, 15, [])])
def test_a_part_of_a_doc_keeps_the_relations_that_lie_in_it(doc, start, end, kept):
    assert found(doc[start:end].as_doc(copy_user_data=True)) == kept


def test_a_merge_across_an_argument_drops_only_its_relation(doc):
    with doc.retokenize() as retokenizer:
        retokenizer.merge(doc[0:2])

    assert found(doc) == [ARDMOOR]


def test_arguments_keep_their_labels_when_the_entities_change(doc):
    doc.ents = []

    assert [span.label_ for span in doc._.relations[0].args] == ["ORG", "GPE"]


def test_reading_writes_nothing(nlp):
    doc = nlp.make_doc(NEW)

    assert (doc._.relations, doc[:1]._.snowball_links, doc.user_data) == ([], None, {})


def test_another_plugins_extension_is_left_alone(nlp):
    Doc.set_extension("relations", default=7, force=True)
    try:
        with pytest.raises(SnowballError, match="Another plugin"):
            ruler_pipeline().add_pipe("snowball_relations")
    finally:
        Doc.remove_extension("relations")
        register_extensions()
