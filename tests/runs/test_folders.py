"""Run folders that are moved, reused or shared, and input that must not be ignored in silence."""

import shlex
import shutil
import zipfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
from toy import FIRMS, NEW, SEEDS, TEXTS, fitted, records, table, tagged, write

import spacy_snowball
from spacy_snowball.cli import _unquoted
from spacy_snowball.execution.cache import digest
from spacy_snowball.execution.pipelines import Pipeline

LEARN = "learn news --seeds seeds.csv --model blank:en --cache own -o out"


@pytest.fixture
def project(workspace, monkeypatch):
    Path("project/news").mkdir(parents=True)
    monkeypatch.chdir("project")
    write("news/a.txt", *map(tagged, TEXTS))
    write("seeds.csv", "firm,town", *map(",".join, SEEDS))


def ids(folder):
    return {mention["doc_id"] for mention in records(f"{folder}/evidence.jsonl")}


@pytest.mark.parametrize("corpus", ["news", "./news/a.txt", "'n*/*.txt'", "../project/news"])
def test_a_run_that_moved_with_its_corpus_and_lost_its_cache_keeps_its_ids(
    succeeds, project, workspace, monkeypatch, corpus
):
    succeeds(LEARN.replace("news", corpus))
    before = ids("out")
    shutil.rmtree("own")
    monkeypatch.chdir(workspace)
    shutil.move("project", "moved")

    for _ in range(2):
        succeeds("review moved/out --questions 0 --cache fresh")
        shutil.rmtree("fresh")

        assert ids("moved/out") == before


def test_a_review_refuses_a_corpus_that_has_changed(succeeds, fails, project):
    succeeds(LEARN)
    shutil.rmtree("own")
    Path("news/a.txt").write_text(Path("news/a.txt").read_text().replace("Milan", "Turin"))

    assert "The text in news has changed" in fails("review out --questions 0")
    assert set(table("out")) == set(FIRMS.items())


def test_a_run_does_not_read_its_own_output_or_cache(succeeds, project, monkeypatch):
    monkeypatch.chdir("news")
    for _ in range(2):
        succeeds("learn . --seeds ../seeds.csv --model blank:en --cache own -o out")

    assert {name.partition(":")[0] for name in ids("out")} == {"a.txt"}


@pytest.mark.parametrize(("name", "options"), [("model/notes.txt", ""), ("relationships.jsonl", "--relationships")])
def test_the_users_own_files_are_never_replaced(succeeds, fails, project, name, options):
    succeeds(LEARN)
    succeeds("extract out news -o mine")
    Path("mine", name).parent.mkdir(exist_ok=True)
    write(f"mine/{name}", "Precious")

    assert "was not written by spacy-snowball" in fails(f"{LEARN.replace('-o out', '-o mine')} {options}")
    assert Path("mine", name).read_text() == "Precious\n"


def test_two_runs_can_write_one_folder(project):
    outcome = spacy_snowball.learn("news", "seeds.csv", model="blank:en")

    with ThreadPoolExecutor(4) as pool:
        list(pool.map(outcome.save, ["out"] * 4))

    assert set(table("out")) == set(FIRMS.items())


def test_a_wheel_has_the_base_models_licences_and_no_build_script_of_the_users_runs(succeeds, run_folder):
    write("build.py", "open('ran', 'w')")

    succeeds("package run -o wheels")

    with zipfile.ZipFile(*Path("wheels").glob("*.whl")) as wheel:
        assert {"LICENSE", "LICENSES_SOURCES"} <= {Path(name).name for name in wheel.namelist()}
    assert not Path("ran").exists()


def test_answers_that_match_nothing_are_not_counted_as_applied(succeeds, project):
    Path("out").mkdir()
    write("out/answers.csv", "row,no,Tessaro,Milan", "row,no,Houston,Quillon", "pattern,no,[1] x [2]", "same,yes,A,B")

    assert "1 from answers.csv. 3 of the answers match nothing" in succeeds(LEARN)


def test_answers_hold_the_seeds_to_their_order(succeeds, fails, project):
    succeeds(LEARN)
    write("out/answers.csv", "row,no,Tessaro,Milan")
    write("seeds.csv", "Town,Firm", *(f"{town},{firm}" for firm, town in SEEDS))

    assert "are for the columns firm, town, in that order" in fails(LEARN)


def test_negative_seeds_go_by_their_header_and_without_one_must_be_in_order(succeeds, fails, project):
    write("named.csv", "Town,Firm", "Milan,Tessaro")
    write("bare.csv", "Milan,Tessaro")

    succeeds(f"{LEARN} --negative-seeds named.csv")

    assert set(table("out")) == set(FIRMS.items()) - {("Tessaro", "Milan")}
    assert "only the other way round" in fails(f"{LEARN} --negative-seeds bare.csv")


def test_a_first_line_that_may_be_a_seed_is_pointed_out(succeeds, project, caplog):
    write("seeds.csv", "Microsoft,Redmond", *map(",".join, SEEDS))

    succeeds(LEARN)

    assert "Microsoft / Redmond was taken for a header" in caplog.text


def test_a_column_of_notes_is_named_as_the_cause(fails, project):
    write("seeds.csv", "firm,town,source", *(f"{firm},{town},the annual report" for firm, town in SEEDS))

    assert "remove column 3 if it holds notes" in fails(LEARN)


def test_a_recogniser_that_never_gives_the_models_labels_is_pointed_out():
    nlp = fitted()
    nlp.get_pipe("entity_ruler").clear()
    nlp.get_pipe("entity_ruler").add_patterns([{"label": "COMPANY", "pattern": "Sorrel"}])

    with pytest.warns(UserWarning, match=r"needs entities labelled ORG, but 100 Docs have had only \['COMPANY'\]"):
        list(nlp.pipe([NEW] * 100))


def test_the_projects_quotes_are_taken_off_as_windows_needs():
    words = shlex.split('learn "my news.txt" --meaning ""', posix=False)

    assert list(map(_unquoted, words)) == ["learn", "my news.txt", "--meaning", ""]


def test_a_gpu_is_no_part_of_a_key_in_the_cache():
    assert digest(Pipeline.find("blank:en", gpu_id=0)) == digest(Pipeline.find("blank:en"))


def test_a_review_does_not_write_over_a_newer_run(succeeds, project):
    succeeds(LEARN)
    with spacy_snowball.Review("out") as review:
        write("no.csv", "Tessaro,Milan")
        succeeds(f"{LEARN} --negative-seeds no.csv")

        with pytest.raises(spacy_snowball.SnowballError, match="learned anew"):
            review.save()
    assert ("Tessaro", "Milan") not in table("out")
