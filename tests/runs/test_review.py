import json
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
import spacy
from toy import NEW, TEXTS, found, records, table, tagged, write

from spacy_snowball import Question, Review
from spacy_snowball.config import STRATEGIES
from spacy_snowball.output.answers import Answers

TOY = "learn toy.txt --seeds seeds.csv --model blank:en --output out"


def answers(folder="run"):
    return list(Answers(Path(folder, "answers.csv")))


def test_yes_no_skip_and_undo(succeeds, run_folder):
    printed = succeeds("review run", typed="u\ny\nmaybe\ns\ny\nu\nn\nq\n")

    yes, no = answers()
    assert (yes.verdict, no.verdict) == ("yes", "no")
    assert table("run")[yes.subject] == 1
    assert no.subject not in table("run")
    assert "nothing to undo" in printed
    assert "Type one of y, n, s, u, q" in printed


def test_a_killed_review_has_lost_no_answer_and_learn_honours_them(succeeds, run_folder):
    line = [sys.executable, "-um", "spacy_snowball", "review", "run"]
    with subprocess.Popen(line, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as process:
        print("y\ny", file=process.stdin, flush=True)
        next(line for line in process.stdout if "Question 3" in line)
        process.kill()
    saved = Path("run/answers.csv").read_bytes()

    succeeds("learn assets/corpus.jsonl --seeds assets/seeds.csv --output run")

    assert [table("run")[answer.subject] for answer in answers()] == [1, 1]
    assert Path("run/answers.csv").read_bytes() == saved


def test_gold_answers_only_the_questions(succeeds, run_folder):
    before = table("run")

    succeeds("review run --gold assets/gold.csv --questions 8")

    assert len(answers()) == 8
    assert {answer.verdict for answer in answers()} == {"yes", "no"}
    assert all((answer.subject in table("run")) == (answer.verdict == "yes") for answer in answers())
    assert len(table("run")) > len(before)


def test_from_python(run_folder):
    row = ("Belcastro Airlines", "Milan")
    with Review("run") as review:
        first = review.question()
        review.skip(first)
        second = review.question()
        review.answer(second, True)
        assert review.undo().subject == second.subject != first.subject
        review.answer(Question("row", row), False)
        result = review.save()

    assert first.evidence[0].names[1] in first.subject[1]
    assert [one.cells for one in result.rows] == list(table("run"))
    assert row not in table("run")


@pytest.mark.parametrize("key", ["first", "none"])
def test_a_pattern_that_the_user_denies_leaves_the_table_and_the_model(succeeds, run_folder, key):
    write("run/answers.csv", 'pattern,no,"[1] , based in [2]"')

    succeeds(f"learn assets/corpus.jsonl --seeds assets/seeds.csv --key {key} --output run")

    nlp = spacy.load("run/model")
    assert found(nlp("Sorrel Inc, based in Denver, grew. Boston-based Ardmoor Inc grew.")) == [
        ("Ardmoor Inc", "Boston")
    ]
    assert not [one for one in records("run/evidence.jsonl") if "Belcastro Airlines, based in" in one["sentence"]]


def test_an_answer_about_two_names_merges_them(succeeds, toy_files):
    write("toy.txt", *map(tagged, [*TEXTS, NEW, "Denver-based Ardmoor hired staff."]))
    succeeds(TOY)
    assert [town for _, town in table("out")].count("Denver") == 2
    write("out/answers.csv", "same,yes,Ardmoor,Sorrel")

    succeeds(TOY)

    assert [town for _, town in table("out")].count("Denver") == 1


def test_a_review_ends_when_nothing_is_left_to_ask(succeeds, toy_files):
    succeeds(TOY)

    succeeds("review out", typed="n\n" * 20)

    assert len(answers("out")) == 5
    assert set(table("out")) == {("Norvane", "Oslo"), ("Calder", "Toronto")}


def test_a_run_is_taken_up_from_elsewhere_by_its_cache_or_its_corpus(succeeds, fails, toy_files, monkeypatch):
    succeeds(f"{TOY} --cache own")
    monkeypatch.chdir("assets")

    shutil.rmtree("../own")
    succeeds("review ../out --questions 0 --cache ../own")
    Path("../toy.txt").unlink()
    succeeds("review ../out --questions 0")
    shutil.rmtree("../own")

    assert "toy.txt" in fails("review ../out --questions 0")


@pytest.mark.parametrize(
    ("file", "text", "message"),
    [
        ("run.json", json.dumps({"format": 99}), "Upgrade spacy-snowball"),
        ("run.json", json.dumps({"format": 1}), "damaged"),
        ("answers.csv", "row,maybe,A,B", "Line 1"),
    ],
)
def test_a_newer_or_damaged_file_is_named(fails, run_folder, file, text, message):
    write(f"run/{file}", text)

    assert message in fails("review run")


@pytest.mark.parametrize("strategy", STRATEGIES[1:])
def test_every_strategy_can_be_reviewed(succeeds, toy_files, strategy):
    succeeds(f"{TOY} --key first --strategy {strategy}")

    succeeds("review out", typed="y\n" * 8)

    assert {answer.kind for answer in answers("out")} <= {"row"}
    assert all(table("out")[answer.subject] == 1 for answer in answers("out"))
    assert ("Tessaro", "Milan") in table("out")


def test_a_common_pattern_is_asked_about_with_examples_and_no_question_twice(run_folder):
    asked = []
    with Review("run") as review:
        while len(asked) < 16:
            asked.append(review.question())
            review.skip(asked[-1])

    patterns = [question for question in asked if question.kind == "pattern"]
    assert len({question.subject for question in asked}) == 16
    assert patterns
    assert all([mention.pattern for mention in one.evidence] == [*one.subject] * 3 for one in patterns)


def test_an_answer_about_two_names_keeps_them_apart(succeeds):
    story = "Sorrel Paper Co, based in Denver, grew. Denver-based Sorrel hired staff."
    write("more.txt", story)
    line = "learn assets/corpus.jsonl more.txt --seeds assets/seeds.csv --output out"
    succeeds(line)
    assert {firm for firm, _ in table("out") if "Sorrel" in firm} == {"Sorrel Paper Co"}
    write("out/answers.csv", "same,no,Sorrel,Sorrel Paper Co")

    succeeds(line)

    assert {firm for firm, _ in table("out") if "Sorrel" in firm} == {"Sorrel Paper Co", "Sorrel"}


def test_one_true_answer_costs_no_row(run_folder):
    with Review("run") as review:
        before = {row.cells for row in review.outcome().rows}
        review.answer(Question("row", ("Sablecroft Outdoor Inc", "Salt Lake City")), True)

        assert {row.cells for row in review.outcome().rows} >= before
