import csv
import io
import json
import os
from contextlib import suppress

import srsly
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from spacy_snowball.corpus.examples import parse_examples, read_examples
from spacy_snowball.corpus.peers import read_parameters
from spacy_snowball.corpus.reading import read_corpus
from spacy_snowball.errors import SnowballError

seeded = settings(
    derandomize=True,
    database=None,
    deadline=None,
    max_examples=int(os.environ.get("FUZZ_EXAMPLES", 100)),
    suppress_health_check=[HealthCheck.function_scoped_fixture, HealthCheck.too_slow],
)

PIECES = [
    *",;\t|\"“”'#=:{}[] \n\r\0\ufeff\u2028\x1f",
    *["text", "id", "spans", "Acme", "oslo", "1", "confidence", "arg1", "sep=", "e1:ORG\n", "e2:LOC\n", "\\ud83d"],
    *["<ORG>", "</ORG>", "<LOC>", "</LOC>", '{"text":', '"a"', "null", "id,text\n"],
]
TAGS = ["table", "tr", "td", "ul", "li", "dl", "dt", "dd", "p", "br", "a", "script", "html", "body", "caption"]
MARKUP = [*(f"<{slash}{tag}>" for tag in TAGS for slash in ("", "/")), "Acme", " ", "&#1;", "\x0b", "<!-- -->", "<?x?>"]
soup = st.lists(st.sampled_from(PIECES), max_size=25).map("".join)
texts = st.text(st.characters(codec="utf-8") | st.sampled_from(',;\t|"\r\n'), min_size=1).map("x{}".format)
names = st.from_regex(r"[A-Z][a-zö]{1,4}((, | |'|; |-)[A-Z][a-z]{1,4})?", fullmatch=True)
values = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.text(st.characters(), max_size=4),
    lambda inner: (
        st.lists(inner, max_size=3)
        | st.dictionaries(st.sampled_from(["start", "end", "label", "text", "\ud83d"]), inner)
    ),
    max_leaves=8,
)


def as_csv(rows, separator, line_end):
    file = io.StringIO()
    csv.writer(file, delimiter=separator, lineterminator=line_end).writerows(rows)
    return file.getvalue()


def assert_sound_or_refused(path):
    with suppress(SnowballError):
        documents = list(read_corpus([path]))
        assert len({document.id for document in documents}) == len(documents) > 0
        for document in documents:
            assert srsly.msgpack_dumps([document.id, document.text, document.spans, document.fields])
            assert all(0 <= start < end <= len(document.text) for start, end, _ in document.spans or ())


@seeded
@given(st.lists(texts, min_size=1, max_size=5), st.sampled_from(",;\t|"))
def test_any_texts_survive_a_table(write, texts, separator):
    path = write("c.csv", as_csv([("id", "text"), *enumerate(texts)], separator, "\r\n"))

    assert [document.text for document in read_corpus([path])] == texts


@seeded
@given(st.lists(st.tuples(names, names), min_size=1, max_size=5, unique=True), st.sampled_from(",;\t|"))
def test_any_seeds_survive_a_table(write, rows, separator):
    assert read_examples(write("s.csv", as_csv([("firm", "city"), *rows], separator, "\n"))).rows == tuple(rows)


@seeded
@given(st.lists(st.tuples(names, names), min_size=1, max_size=5, unique=True))
def test_no_seed_is_lost_without_a_header(write, rows):
    examples = read_examples(write("s.tsv", as_csv(rows, "\t", "\n")))

    assert (examples.with_header_as_row() if examples.header_may_be_a_row else examples).rows == tuple(rows)


@seeded
@given(st.lists(st.tuples(st.text(" a<>é,"), names, st.sampled_from(["ORG", "LOC"])), min_size=1, max_size=4))
def test_tagged_spans_slice_their_names(write, parts):
    (document,) = read_corpus([write("s.txt", "".join(f"{gap}<{tag}>{name}</{tag}>" for gap, name, tag in parts))])

    assert [(document.text[start:end], tag) for start, end, tag in document.spans] == [part[1:] for part in parts]


@seeded
@given(soup, st.sampled_from(["c.csv", "c.jsonl", "c.txt", "c.dat"]))
def test_any_corpus_file_is_sound_or_refused(write, content, name):
    assert_sound_or_refused(write(name, content))


@seeded
@given(st.lists(st.sampled_from(MARKUP), max_size=25).map("".join))
def test_any_page_is_sound_or_refused(write, content):
    assert_sound_or_refused(write("c.html", content))


@seeded
@given(st.dictionaries(st.sampled_from(["id", "text", "spans", "ents", "other"]), values))
def test_any_record_is_sound_or_refused(write, record):
    assert_sound_or_refused(write("c.jsonl", json.dumps({"text": "Acme Oslo"} | record)))


@seeded
@given(soup | values.map(json.dumps), st.booleans())
def test_any_examples_are_full_rows_or_refused(write, content, typed):
    with suppress(SnowballError):
        examples = parse_examples([content]) if typed else read_examples(write("s.csv", content))
        assert {len(row) for row in examples.rows} == {len(examples.columns)} != {1}
        assert all(all(row) for row in examples.rows)


@seeded
@given(soup)
def test_any_parameters_have_names_or_are_refused(write, content):
    with suppress(SnowballError):
        assert all(map(str.isidentifier, read_parameters(write("p.cfg", content))))
