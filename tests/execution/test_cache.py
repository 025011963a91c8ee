import os
from concurrent.futures import ThreadPoolExecutor

import pytest

from spacy_snowball.corpus.records import Document
from spacy_snowball.entities.detect import Tagging
from spacy_snowball.errors import SnowballError
from spacy_snowball.execution.cache import Cache, digest
from spacy_snowball.execution.pipelines import Pipeline
from spacy_snowball.execution.shards import ShardedCorpus
from spacy_snowball.execution.workers import Workers
from spacy_snowball.lang.lexicon import lexicon
from spacy_snowball.relations.corpus import CachedCorpus
from spacy_snowball.relations.occurrences import Occurrences
from spacy_snowball.relations.statements import Schema

TEXTS = [f"Acme moved {n} people to Oslo." for n in range(40)]
NEW = "Acme left Rome."
SHARD_CHARACTERS = 300


@pytest.fixture(scope="module")
def ruler(save_ruler, tmp_path_factory):
    return save_ruler(tmp_path_factory.mktemp("ruler"), ORG=["Acme"], GPE=["Oslo", "Rome"])


@pytest.fixture
def run(tmp_path, ruler):
    """Return the cells of each occurrence, as a fresh run on the test's cache finds them."""

    def run(texts=TEXTS, model=ruler):
        documents = [Document(str(n), text) for n, text in enumerate(texts)]
        corpus = ShardedCorpus.store(documents, Cache(tmp_path / "cache"), Workers(1), SHARD_CHARACTERS)
        tagging = Tagging(pipeline=Pipeline.find(model), lexicon=lexicon("en"))
        found = Occurrences(CachedCorpus(corpus, tagging), Schema.parse("ORG,GPE"))
        return [tuple(map(found.index.name, entities)) for entities in found.entities.tolist()]

    return run


def test_a_second_run_asks_the_tagger_nothing(run, tagged):
    assert run() == run() == [("Acme", "Oslo")] * 40
    assert tagged == TEXTS


@pytest.mark.parametrize("position", [0, 1, 5, 13, 27, 40])
def test_only_an_added_document_is_tagged(run, tagged, position):
    run()
    tagged.clear()

    assert run([*TEXTS[:position], NEW, *TEXTS[position:]])[position] == ("Acme", "Rome")
    assert tagged == [NEW]


def test_the_fast_path_shows_the_tagger_a_few_windows_and_then_only_new_names(run, tagged):
    texts = [f"They say that Norvane has moved {n} people to Oslo." for n in range(40)]
    run(texts, "en_core_web_sm")
    assert set(tagged) == {"say that Norvane has moved"}
    assert len(tagged) <= 3
    tagged.clear()

    run([*texts, "They say that Halbrook has left Rome."], "en_core_web_sm")

    assert tagged == ["say that Halbrook has left"]


def test_a_changed_document_is_read_again(run):
    run()

    assert run([TEXTS[0], TEXTS[1].replace("Oslo", "Rome"), *TEXTS[2:]])[1] == ("Acme", "Rome")


def test_a_model_changed_in_place_is_asked_again(run, save_ruler, tmp_path):
    assert run([NEW], save_ruler(tmp_path / "model", ORG=["Acme"], GPE=["Oslo"])) == []
    assert run([NEW], save_ruler(tmp_path / "model", ORG=["Acme"], GPE=["Rome"])) == [("Acme", "Rome")]


@pytest.mark.parametrize(
    "damage",
    [lambda data: b"", lambda data: data[: len(data) // 2], lambda data: data[:-1] + bytes([data[-1] ^ 1])],
    ids=["emptied", "truncated", "one bit"],
)
def test_damaged_entries_are_rebuilt(run, tagged, tmp_path, damage):
    expected = run()
    for entry in (tmp_path / "cache" / "entries").iterdir():
        entry.write_bytes(damage(entry.read_bytes()))

    assert run() == run() == expected
    assert tagged == TEXTS * 2


def test_two_runs_at_once_share_a_cache(run, tagged):
    with ThreadPoolExecutor(2) as threads:
        assert list(threads.map(run, [TEXTS, TEXTS])) == [[("Acme", "Oslo")] * 40] * 2
    tagged.clear()

    run()

    assert tagged == []


def test_an_interrupted_run_resumes_after_its_last_whole_shard(run, tagged, monkeypatch):
    replace = os.replace

    def interrupted(*paths):
        if len(tagged) > len(TEXTS) / 2:
            raise KeyboardInterrupt
        replace(*paths)

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(os, "replace", interrupted)
        run()
    tagged.clear()

    assert run() == [("Acme", "Oslo")] * 40
    assert tagged == TEXTS[-len(tagged) :]
    assert len(tagged) < len(TEXTS)


def test_a_cache_emptied_during_a_run_is_reported(tmp_path):
    corpus = ShardedCorpus.store([Document("1", NEW)], Cache(tmp_path), Workers(1))
    (tmp_path / "entries" / corpus.shards[0].key).unlink()

    with pytest.raises(SnowballError, match="was emptied during this run"):
        corpus.read(corpus.shards[0])


def test_a_key_depends_on_where_its_parts_divide():
    assert digest(b"ab", b"c") != digest(b"a", b"bc")
