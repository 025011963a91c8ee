import pytest

from spacy_snowball.corpus.examples import Examples, read_examples
from spacy_snowball.corpus.peers import read_parameters
from spacy_snowball.corpus.reading import read_corpus
from spacy_snowball.corpus.records import Document
from spacy_snowball.errors import SnowballError


def test_each_tagged_line_is_a_document_without_its_tags(write):
    path = write("s.txt", "<ORG>Acme</ORG> <ACM> , in <HQ_CITY> Köln </HQ_CITY> .\r\n\r\nNo names .\r\n")

    assert list(read_corpus([path])) == [
        Document("s.txt:1", "Acme <ACM> , in  Köln  .", ((0, 4, "ORG"), (17, 21, "HQ_CITY"))),
        Document("s.txt:3", "No names .", ()),
    ]


def test_a_stray_tag_does_not_make_plain_text_tagged(write):
    text = "<TITLE>News</TITLE>\nAcme grew.\nIt is in Oslo.\n"

    assert list(read_corpus([write("a.txt", text)])) == [Document("a.txt", text)]


def test_nested_tags_are_refused(write):
    with pytest.raises(SnowballError, match="line 1: </ORG> has no <ORG>"):
        list(read_corpus([write("s.txt", "<ORG>Bank of <LOC>Oslo</LOC></ORG> grew .")]))


@pytest.mark.parametrize("separator", [";", " ; ", ",", "\t"])
def test_a_seed_file_gives_its_types_with_any_separator(write, separator):
    content = f"\ufeff# firms, 2020\ne2:LOC\ne1:ORG\n\nAcme{separator}Oslo\n#Old{separator}Rome\n"

    assert read_examples(write("seeds.txt", content)) == Examples(("arg1", "arg2"), (("Acme", "Oslo"),), ("ORG", "LOC"))


def test_parameters_may_be_any_subset_with_comments(write):
    path = write("parameters.cfg", "\ufeff# weights\r\nalpha = 0.2  # before\r\n\r\nWNEG=2#negatives\r\nuse_reverb=yes")

    assert read_parameters(path) == {"alpha": "0.2", "wNeg": "2", "use_reverb": "yes"}


def test_a_line_that_is_no_parameter_is_named(write):
    with pytest.raises(SnowballError, match=r"line 2: 'beta 0\.6' is no setting"):
        read_parameters(write("parameters.cfg", "alpha=0.2\nbeta 0.6"))
