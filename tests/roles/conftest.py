from pathlib import Path

import pytest
import spacy

from spacy_snowball.roles.inputs import read_classes, read_marked
from spacy_snowball.roles.learning import learn_roles
from spacy_snowball.roles.parsing import Parser


@pytest.fixture(scope="session")
def assets():
    return Path(__file__).parents[2] / "assets" / "roles"


@pytest.fixture(scope="session")
def english():
    return spacy.load("en_core_web_sm")


@pytest.fixture(scope="session")
def parse(english):
    parser = Parser(english)
    return lambda *texts: parser(texts)


@pytest.fixture(scope="session")
def classes(assets):
    return read_classes(assets / "classes.csv")


@pytest.fixture(scope="session")
def recalls(assets, parse):
    """The example corpus: its parsed documents, and their marks without keys."""
    documents, marks = zip(*read_marked([str(assets / "corpus.jsonl")]), strict=True)
    return parse(*(document.text for document in documents)), marks


@pytest.fixture(scope="session")
def learned(recalls, classes):
    return learn_roles(*recalls, classes)


@pytest.fixture(scope="session")
def filled(parse):
    """Return the (role, text) pairs that a model finds in a text."""
    return lambda model, text: [(fill.role, text[fill.start : fill.end]) for fill in model.fills(parse(text)[0])]
