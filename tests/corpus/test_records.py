import json

import pytest
import srsly

from spacy_snowball.corpus.reading import read_corpus
from spacy_snowball.corpus.records import Document, Entity
from spacy_snowball.errors import SnowballError

RECORDS = [{"id": "a", "text": 'Oslo, "a" city;\r\nbig'}, {"id": "b", "text": "Köln"}]
DOCUMENTS = [Document(**record) for record in RECORDS]
QUOTED = '"Oslo, ""a"" city;\r\nbig"'


def read(path, **options):
    return list(read_corpus([path], **options))


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("c.jsonl", "\r\n\r\n".join(map(json.dumps, RECORDS))),
        ("c.jsonl", "".join(f"\ufeff{json.dumps(record)}\n" for record in RECORDS)),
        ("c.jsonl", json.dumps(RECORDS, indent=2)),
        ("c.json", "\n".join(map(json.dumps, RECORDS))),
        ("c.json", "".join(json.dumps(record, indent=2) for record in RECORDS)),
        ("c.json", json.dumps({"count": 2, "data": RECORDS})),
        ("c.csv", f"id,text\na,{QUOTED}\nb,Köln"),
        ("c.csv", f"\ufeffMy news, March\r\n\r\nID;Text;\r\na;{QUOTED};\r\n;;\r\nb;Köln;\r\n"),
        ("c.csv", f"sep=|\nid|text\na|{QUOTED}\nid|text\nb|Köln"),
        ("c.csv", f", id, text\r0, a, {QUOTED}\r1, b, Köln"),
        ("c.tsv", f"text\tid\n{QUOTED}\ta\nKöln\tb\n"),
    ],
)
def test_every_layout_gives_the_same_documents(write, name, content):
    assert read(write(name, content)) == DOCUMENTS


def test_a_workbook_gives_every_sheet_that_has_the_column(write_workbook, caplog):
    path = write_workbook(
        "c.xlsx",
        Notes=[["Read me"]],
        May=[["News"], [], [None, "ID", "Body", "Year"], [None, 1, "Oslo", 1998]],
        June=[[], ["body"], ["Köln"]],
    )

    assert read(path, text_field="body") == [
        Document("1", "Oslo", None, {"year": "1998"}),
        Document("c.xlsx:June:3", "Köln"),
    ]
    assert "c.xlsx:Notes" in caplog.text


def test_quotes_in_an_unquoted_tsv_stay_text_and_swallow_no_row(write):
    texts = ['"Hello," he said.', '"Never closed', "Plain.", 'A 5" disk.']
    path = write("c.tsv", "id\ttext\n" + "".join(f"{n}\t{text}\n" for n, text in enumerate(texts)))

    assert [document.text for document in read(path)] == texts


def test_a_single_column_is_not_split_at_commas(write):
    assert [document.text for document in read(write("c.csv", 'text\nA, b\n"C, d"\n'))] == ["A, b", "C, d"]


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("c.csv", "id,body\n1,a", r"no column is called 'text'.*'body'.*--text-field"),
        ("c.csv", 'id,text\n1,"a\nb"\n2,b, c', "line 4: 3 cells under a header of 2"),
        ("c.csv", 'id,text\n1,"a\n2,b\n3,c', "line 2: the quotes do not pair up"),
        ("c.csv", "text,Text\na,b", "two columns"),
        ("c.xlsx", "id,text", "cannot be opened as a workbook"),
        ("c.jsonl", '{"text": "a"}\n{"text": "b\n{"text": "c"}', "line 2: not valid JSON"),
        ("c.json", '[\n{"text": "a"},\n{text: "b"}\n]', "line 3: not valid JSON"),
        ("c.jsonl", '{"body": "a", "replies": [{"text": "b"}]}\n' * 2, r"c\.jsonl:1: no field.*'body'.*--text-field"),
        ("c.jsonl", '{"text": ["a", "b"]}', "Make it one string"),
        ("c.json", "[1]", "is not a document"),
        pytest.param("c.json", "[" * 100_000, "nested too deeply", id="deep"),
        pytest.param("c.json", '{"text": "a", "x": ' + "[" * 200 + "]" * 200 + "}", "nested more", id="deep field"),
    ],
)
def test_a_bad_file_gets_a_message_that_names_the_cause(write, name, content, message):
    with pytest.raises(SnowballError, match=message):
        read(write(name, content))


@pytest.mark.parametrize(
    ("fields", "group", "spans"),
    [
        ({}, None, None),
        ({"spans": None}, None, None),
        ({"spans": []}, None, ()),
        ({"spans": [[5, 9, "LOC"], [0.0, 4.0, "ORG"], [5, 9, "LOC"]]}, None, ((0, 4, "ORG"), (5, 9, "LOC"))),
        ({"spans": '[{"start": 0, "end": 4, "label": "ORG", "text": "Acme"}]'}, None, ((0, 4, "ORG"),)),
        ({"ents": [[0, 4, "ORG"]], "spans": {"sc": [[5, 9, "LOC"]]}}, None, ((0, 4, "ORG"),)),
        ({"ents": [[0, 4, "ORG"]], "spans": {"sc": [[5, 9, "LOC"]]}}, "sc", ((5, 9, "LOC"),)),
    ],
)
def test_spans_come_sorted_and_distinct_or_as_none(write, fields, group, spans):
    (document,) = read(write("c.jsonl", json.dumps({"text": "Acme Oslo", **fields})), span_group=group)

    assert document.spans == spans


@pytest.mark.parametrize(
    ("span", "message"),
    [
        ([5, 10, "LOC"], "has 9 characters"),
        ([-1, 4, "ORG"], "does not lie in the text"),
        ([4, 4, "ORG"], "does not lie in the text"),
        ([0.5, 4, "ORG"], "is no span"),
        ([float("inf"), 4, "ORG"], "is no span"),
        ({"start": 0, "end": 4}, "is no span"),
        ({"start": 1, "end": 5, "label": "ORG", "text": "Acme"}, "points at 'cme '"),
    ],
)
def test_a_bad_span_is_refused(write, span, message):
    with pytest.raises(SnowballError, match=rf"c\.jsonl:1: .*{message}"):
        read(write("c.jsonl", json.dumps({"text": "Acme Oslo", "spans": [span]})))


def test_half_an_emoji_and_a_huge_number_can_be_stored_and_offsets_hold(write):
    record = {"text": "\ud83d Oslo", "spans": [[2, 6, "LOC"]], "roles": {"\ud83d": [2**70]}, "relevant": True}

    (document,) = read(write("c.jsonl", json.dumps(record)))

    assert (document.text, document.spans) == ("\ufffd Oslo", (Entity(2, 6, "LOC"),))
    assert srsly.msgpack_loads(srsly.msgpack_dumps(document.fields)) == {
        "roles": {"\ufffd": [str(2**70)]},
        "relevant": True,
    }


def test_a_spans_kb_id_is_kept_but_not_its_running_number(tmp_path):
    spans = [{"start": 0, "end": 4, "label": "ORG", "kb_id": "Q1"}, {"start": 5, "end": 9, "label": "GPE", "id": "T2"}]
    (tmp_path / "one.jsonl").write_text(json.dumps({"text": "Acme Oslo", "spans": spans}))

    assert next(read_corpus(tmp_path / "one.jsonl")).ids == ("Q1", "")
