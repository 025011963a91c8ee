import pytest

from spacy_snowball.corpus.records import Document, Entity

WORDS = {"he", "him", "his", "she", "her", "it", "its", "film", "river", "company"}


@pytest.fixture
def resolved(mentions):
    return lambda text: [(words, key) for words, _, key in mentions(text) if words.lower() in WORDS]


@pytest.mark.parametrize(
    ("text", "references"),
    [
        ("Robert Ainsley is a baker. He lives in Prague.", [("He", "robert ainsley")]),
        ("Laura Penhale teaches in Leeds, and she lives in York.", [("she", "laura penhale")]),
        (
            "Laura Penhale met Robert Ainsley. He left and she stayed.",
            [("He", "robert ainsley"), ("she", "laura penhale")],
        ),
        ("Robert Ainsley is a baker. Peter Haskell hired him.", [("him", "robert ainsley")]),
        (
            "Robert Ainsley (born 1950) is a baker. His father, Peter Ainsley, was a cook. He left school early.",
            [("His", "robert ainsley"), ("He", "robert ainsley")],
        ),
        ("Norvane Corp said it lost its lease.", [("it", "norvane"), ("its", "norvane")]),
        (
            "Night of the Herons is a 1930 silent film. It was lost. Peter Haskell directed the film.",
            [("It", "night of the herons"), ("film", "night of the herons")],
        ),
        ("The Olvena is a river in Spain. Few boats use the river.", [("river", "olvena")]),
    ],
)
def test_a_reference_stands_for_the_fitting_name(resolved, text, references):
    assert resolved(text) == references


@pytest.mark.parametrize(
    "text",
    [
        "Robert Ainsley and Peter Haskell opened a shop. He lives in Prague.",
        "The prize went to Robert Ainsley, not to Peter Haskell. He lives in Prague.",
        "Robert Ainsley is a baker. She lives in Prague.",
        "Norvane Corp rose. It is said that prices will fall.",
    ],
)
def test_nothing_is_resolved_where_no_name_or_two_fit(resolved, text):
    assert resolved(text) == []


def test_references_and_surnames_are_resolved_among_the_users_own_spans(mentions):
    text = "Ada King is a poet. King sings. She lives here."

    found = mentions(Document("0", text, (Entity(0, 8, "PER"), Entity(20, 24, "PER"))))

    assert found == [(words, "PER", "ada king") for words in ("Ada King", "King", "She")]


def test_a_surname_goes_to_the_subject_and_not_to_a_relative(mentions):
    text = "A son of Peter Ainsley, Robert Ainsley left. Robert Ainsley sang. His aunt was Mary Ainsley. Ainsley died."

    assert mentions(text)[-1] == ("Ainsley", "PERSON", "robert ainsley")
