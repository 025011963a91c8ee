import os
from concurrent.futures import ThreadPoolExecutor

import pytest

from spacy_snowball.config import Resources
from spacy_snowball.corpus.records import Document
from spacy_snowball.entities.detect import Tagging, mark_shard
from spacy_snowball.entities.label import NameLabeler
from spacy_snowball.entities.mentions import MentionSources, MentionTable
from spacy_snowball.entities.phrases import add_up, scan_shard
from spacy_snowball.errors import SnowballError
from spacy_snowball.execution.cache import Cache, digest, stage_key
from spacy_snowball.execution.pipelines import Pipeline
from spacy_snowball.execution.shards import ShardedCorpus, stored_corpus
from spacy_snowball.execution.workers import Workers
from spacy_snowball.lang.lexicon import lexicon
from spacy_snowball.relations.auto.patterns import shared_patterns
from spacy_snowball.relations.candidates import Tuples, build_shard
from spacy_snowball.relations.corpus import AnnotatedCorpus, CachedCorpus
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


STORY = """Acme Corp ( ACM.N ), based in Redmond, Wash., said on Monday that it won't sell Bolt & Sons Ltd.
Chief Executive Ada King said she may move the company to Oslo. "Acme is not in Rome," King told eBay."""


def test_a_stage_whose_result_changes_gets_a_new_version():
    """If this fails, raise the version of each stage that differs, and then write down its new checksum."""
    documents, language, schema = [Document("", STORY)], lexicon("en"), Schema.parse("ORG,GPE")
    (scanned,), counts = add_up([scan_shard(documents, language)])
    names = NameLabeler(counts, language).names(lambda _: {})
    table = MentionTable(*mark_shard(documents, language, scanned, names, {}, {}, MentionSources()))
    mentions, context, contexts = build_shard(documents, table, schema, language)
    corpus = AnnotatedCorpus([], language, MentionSources(), None)
    corpus.tables, corpus.tuples = [table], lambda _: [Tuples(mentions, context, contexts)]
    results = {
        scan_shard: (scanned.phrases, scanned.places.tolist(), scanned.sentence_starts.tolist()),
        mark_shard: (table.rows.tolist(), table.forms),
        build_shard: (mentions.tolist(), contexts),
        shared_patterns: shared_patterns(Occurrences(corpus, schema).statements, corpus.map_batches)[-1],
    }

    assert {stage.__name__: (stage.version, digest(result)[:6]) for stage, result in results.items()} == {
        "scan_shard": (2, "cf567e"),
        "mark_shard": (2, "bfe820"),
        "build_shard": (2, "46fba4"),
        "shared_patterns": (1, "68b86e"),
    }


def test_a_new_version_of_a_stage_leaves_the_taggers_answers(run, tagged, monkeypatch, tmp_path):
    run()
    before = Cache(tmp_path / "cache").keys_from("mark_shard")
    monkeypatch.setattr(mark_shard, "version", mark_shard.version + 1)
    run()

    assert len(Cache(tmp_path / "cache").keys_from("mark_shard")) == 2 * len(before) > 0
    assert tagged == TEXTS


@pytest.mark.parametrize(("fate", "is_kept"), [("same", False), ("edited", True), ("deleted", True), ("piped", True)])
def test_a_full_cache_drops_old_entries_but_never_the_only_copy_of_a_text(tmp_path, monkeypatch, fate, is_kept):
    resources, file = Resources(cache=tmp_path / "cache", jobs=1), tmp_path / os.fsdecode(b"caf\xe9.txt")
    file.write_text(NEW)
    with stored_corpus([Document("old", NEW)], resources, files=[] if fate == "piped" else [file]) as old:
        old.cache.put(computed := stage_key(scan_shard, "old"), "result")
    for entry in (tmp_path / "cache" / "entries").iterdir():
        os.utime(entry, (0, 0))
    if fate == "edited":
        file.write_text("Other news.")
    if fate == "deleted":
        file.unlink()
    monkeypatch.setattr("spacy_snowball.execution.cache.MAX_BYTES", 1)

    with stored_corpus([Document("new", TEXTS[0])], resources) as new:
        new.cache.put(fresh := stage_key(scan_shard, "new"), "result")

    assert (computed in new.cache, fresh in new.cache, new.shards[0].key in new.cache) == (False, True, True)
    assert (old.shards[0].key in new.cache) == is_kept
