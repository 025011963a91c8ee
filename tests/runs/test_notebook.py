"""Texts in and a DataFrame out."""

from collections import namedtuple
from pathlib import Path

import pandas as pd
import pytest
import spacy
from toy import FIRMS, NEW, SEEDS, TEXTS, found, ruler_pipeline, table, write

import spacy_snowball
from spacy_snowball import Review, SnowballError

Seat = namedtuple("Seat", "firm town")
SEED_TABLE = pd.DataFrame(SEEDS, columns=["firm", "town"])


@pytest.fixture
def learn(workspace):
    ruler_pipeline().to_disk("ruler")
    return lambda *given, **options: spacy_snowball.learn(*given, model="ruler", **options)


@pytest.mark.parametrize(
    ("corpus", "first_id"),
    [
        (lambda: TEXTS, "2"),
        (lambda: iter([*TEXTS, "-", "", "."]), "2"),
        (lambda: ruler_pipeline().pipe(TEXTS), "2"),
        (
            lambda: [{"id": f"d{n}", "Text": text, "when": pd.Timestamp(2020, 1, 1)} for n, text in enumerate(TEXTS)],
            "d2",
        ),
        (lambda: pd.DataFrame({"text": [*TEXTS, None]}, index=range(100, 113)), "102"),
        (lambda: pd.Series(TEXTS), "2"),
    ],
)
def test_texts_in_any_form_give_one_table(learn, corpus, first_id):
    rows = learn(corpus(), SEED_TABLE).to_pandas().set_index("firm")

    assert rows.town.to_dict() == FIRMS
    assert rows.doc_id["Tessaro"] in (first_id, first_id[:-1] + "7")
    assert "Tessaro" in rows.sentence["Tessaro"]


@pytest.mark.parametrize(
    "seeds",
    [
        {"seeds": SEEDS, "columns": ["firm", "town"]},
        {"seeds": list(map(Seat._make, SEEDS))},
        {"seeds": SEED_TABLE.to_dict("records")},
    ],
)
def test_seeds_bring_their_columns(learn, seeds):
    assert learn(TEXTS, **seeds).columns == ("firm", "town")


def test_a_table_serves_as_seeds_and_negative_seeds_go_by_their_columns(learn):
    earlier = learn(TEXTS, SEED_TABLE).to_pandas()
    denied = pd.DataFrame({"Town": ["Milan"], "Firm": ["Tessaro"]})

    again = learn(TEXTS, earlier[earlier.firm != "Tessaro"], negative_seeds=denied)

    assert {row.cells for row in again.rows} == set(FIRMS.items()) - {("Tessaro", "Milan")}


def test_files_and_texts_are_never_guessed_apart(learn):
    write("my news.txt", *TEXTS)

    assert len(learn(["my news.txt"], SEEDS).rows) == 5
    with pytest.raises(SnowballError, match="No file or folder matches 'my nwes"):
        learn(["my nwes.txt"], SEEDS)
    with pytest.raises(SnowballError, match="is a file or folder, but 'Norvane, based"):
        learn(["my news.txt", *TEXTS], SEEDS)


def test_nothing_is_written_until_it_is_saved_and_then_it_can_be_reviewed(learn):
    before = set(Path().iterdir())
    result = learn(TEXTS, SEED_TABLE)
    assert set(Path().iterdir()) == before

    result.save("run")
    with Review("run") as review:
        assert len(review.save().rows) == len(table("run")) == 5
    (again,) = spacy_snowball.extract("run", [NEW])

    assert found(result.pipeline(NEW)) == found(again.pipeline(NEW)) == [("Sorrel", "Denver")] == [again.rows[0].cells]


def test_a_result_shows_itself_briefly_and_as_text(learn):
    result = learn([text.replace(".", " <b>a lot</b>.") for text in TEXTS], SEED_TABLE)

    assert repr(result) == f"<Outcome firm, town: 5 rows, {len(result.patterns)} patterns>"
    assert "&lt;b&gt;a lot" in result._repr_html_()
    assert len(result.to_pandas("evidence")) == 10 == result.to_pandas("patterns").rows.sum()


def test_fit_returns_a_result_whose_saved_model_has_no_word_of_the_corpus(workspace):
    nlp = spacy.load("en_core_web_sm")
    texts = [record.text for record in pd.read_json("assets/corpus.jsonl", lines=True).itertuples()]

    result = nlp.add_pipe("snowball_relations").fit(nlp.pipe(texts), "assets/seeds.csv")
    result.save("run")

    assert result.pipeline is nlp
    assert len(table("run")) == len(result.rows) > 30
    assert "Belcastro" not in Path("run/model/vocab/strings.json").read_text(encoding="utf8")
    saved, own = (one("Oslo-based Norvane AS grew.") for one in (spacy.load("run/model"), nlp))
    assert found(saved) == found(own) != []
    assert saved.to_json()["tokens"] == own.to_json()["tokens"]


def test_a_stream_of_negative_seeds_may_be_empty(learn):
    assert len(learn(TEXTS, SEEDS, negative_seeds=iter([])).rows) == 5
