import json

import pytest

from spacy_snowball.errors import SnowballError
from spacy_snowball.roles.inputs import Classes, Mark, read_classes, read_marked


@pytest.fixture
def write(tmp_path):
    def write(name, content):
        path = tmp_path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(content if isinstance(content, str) else "\n".join(map(json.dumps, content)))
        return path

    return write


def marks(*sources, **options):
    return {document.text: mark for document, mark in read_marked(list(map(str, sources)), **options)}


@pytest.mark.parametrize(
    "content",
    [
        "class,extract,words\ntool,yes,saw drill\nuser,no,worker",
        "\ufeffClass;Extract;Words\r\ntool;TRUE;saw, drill\r\nuser;FALSE;worker\r\n",
        "class,extract,words\ntool,yes,saw\nuser,no,worker\ntool,yes,drill",
        "class,extract,words\ntool,yes,saw,drill\nuser,no,worker",
    ],
)
def test_classes_read_the_same_however_they_were_saved(write, content):
    assert read_classes(write("classes.csv", content)) == Classes(
        {"tool": ["saw", "drill"], "user": ["worker"]}, ["tool"]
    )


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "needs the columns class and words"),
        ("tool,yes,saw", "needs the columns class and words"),
        ("class,extract,words\ntool,maybe,saw", "'maybe' for 'tool'"),
        ("class,extract,words\ntool,no,saw", "is a role"),
        ("class,extract,words\ntool,yes,saw\nuser,no,", "'user' has no list of example words"),
        ("class,extract,words\n,yes,saw", "names no class"),
    ],
)
def test_a_bad_classes_file_is_explained(write, content, message):
    with pytest.raises(SnowballError, match=message):
        read_classes(write("classes.csv", content))


def test_a_spreadsheet_may_spell_the_marks(write):
    corpus = write("corpus.csv", "text,Relevant\na,TRUE\nb,no\nc,0")

    assert marks(corpus) == {"a": Mark(True), "b": Mark(False), "c": Mark(False)}


def test_folders_are_marked_by_name_in_any_order_or_from_above(write, tmp_path):
    good, bad = write("relevant/1.txt", "a").parent, write("not_relevant/1.txt", "b").parent

    assert marks(bad, good) == marks(tmp_path) == {"a": Mark(True), "b": Mark(False)}


def test_files_that_are_named_as_irrelevant_keep_their_own_ids(write):
    good, bad = write("a.jsonl", [{"id": 1, "text": "a"}]), write("b.jsonl", [{"id": 1, "text": "b"}])

    found = [(document.id, mark.relevant) for document, mark in read_marked([str(good)], [str(bad)])]

    assert found == [("1", True), ("1#2", False)]


@pytest.mark.parametrize(("fields", "message"), [({}, "no `relevant` field"), ({"relevant": "maybe"}, "'maybe'")])
def test_a_document_without_a_clear_mark_is_named(write, fields, message):
    with pytest.raises(SnowballError, match=f"'d1'.*{message}"):
        marks(write("corpus.jsonl", [{"id": "d1", "text": "a", **fields}]))


def test_keys_are_read_only_on_request(write):
    corpus = write("corpus.jsonl", [{"text": "a", "relevant": True, "roles": 7}])

    assert [(document.fields, mark) for document, mark in read_marked([str(corpus)])] == [({}, Mark(True))]
    with pytest.raises(SnowballError, match="'roles' is 7"):
        marks(corpus, keys=True)


@pytest.mark.parametrize("roles", [{"tool": "saw"}, {"tool": ["saw"]}, {"tool": [["saw"]]}, '{"tool": "saw"}'])
def test_keys_may_be_written_briefly_and_imply_relevance(write, roles):
    corpus = write("corpus.jsonl", [{"text": "a", "roles": roles}])

    assert marks(corpus, keys=True) == {"a": Mark(True, {"tool": [["saw"]]})}


def test_a_relevant_document_without_keys_is_not_taken_to_have_no_fills(write):
    corpus = write("corpus.jsonl", [{"text": "a", "relevant": True}, {"text": "b", "relevant": False}])

    assert marks(corpus, keys=True) == {"a": Mark(True, None), "b": Mark(False, {})}
