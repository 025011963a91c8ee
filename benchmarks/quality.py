"""Measure how good the tables are.

    python benchmarks/quality.py TASKS SCORER SENTENCES

TASKS holds a folder for each task (see `harness.Task`). SENTENCES is a TSV file of hard sentences about headquarters,
with the columns text, arg1, arg2, expect and kind.
"""

import argparse
import csv
import random
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from tempfile import TemporaryDirectory

import spacy
from harness import Pair, Task, print_table, tasks_in, write_gold

from spacy_snowball import Review
from spacy_snowball.config import STRATEGIES
from spacy_snowball.evaluation.tables import evaluate_table
from spacy_snowball.result import Result
from spacy_snowball.review.questions import Question

NEWS = ("headquarters-1987", "headquarters", "executives")
COMPLETE_GOLD = ("work-for", "kill")
UNKEYED = (*COMPLETE_GOLD, "side-effects")
DRAWS, FREQUENT, ANSWERS = 5, 40, 50
HEDGED = ("negation", "former", "planned", "hypothetical", "dateline", "curly_quotes", "line_wrap")


def frequent_gold_pairs(task: Task, scratch: Path) -> list[Pair]:
    """Return the true rows that share most sentences, whatever any strategy thinks of those sentences."""
    spellings = {(one.casefold(), other.casefold()) for ones, others in task.gold for one in ones for other in others}
    rows = task.learn(scratch, key="none", min_confidence=0, config=_without_parsing(scratch)).rows
    pairs = {}
    for row in sorted(rows, key=lambda row: -len(row.evidence)):
        one, other = row.cells
        names = (one, one.rpartition(" ")[0])  # with its legal form, or without
        if any((name.casefold(), other.partition(",")[0].casefold()) in spellings for name in names):
            pairs.setdefault(one, row.cells)
    return list(pairs.values())[:FREQUENT]


def _without_parsing(scratch: Path) -> Path:
    (scratch / "quick.cfg").write_text("[auto]\nmax_parsed = 0\n[loop]\nmax_rounds = 1\n")
    return scratch / "quick.cfg"


def other_seeds(task: Task, scratch: Path) -> Sequence[object]:
    pairs = frequent_gold_pairs(task, scratch)
    draws = (random.Random(n).sample(pairs, 5) for n in range(DRAWS))
    scores = [task.score(task.learn(scratch, seeds).rows, seeds)["f1"] for seeds in draws]
    return f"`{task.name}`", min(scores), max(scores)


def by_confidence(task: Task, result: Result) -> Iterator[Sequence[object]]:
    for low, high in ((0.9, 1.1), (0.7, 0.9), (0.5, 0.7)):
        score = task.score(row for row in result.rows if low <= row.confidence < high)
        yield f"{low} to {min(high, 1)}", score["judged"], score["precision"]


def hard_sentences(model: Path, path: Path) -> Sequence[object]:
    nlp = spacy.load(model)
    with path.open(encoding="utf8", newline="") as file:
        cases = list(csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE))

    def bare(name: str) -> str:
        return " ".join(name.partition(",")[0].split()).rstrip(".")

    right = wrongly_extracted = hedged_extracted = 0
    for case in cases:
        found = {
            tuple(bare(span.text) for span in one.args) for one in nlp(case["text"].replace("\\n", "\n"))._.relations
        }
        is_found = (bare(case["arg1"]), bare(case["arg2"])) in found
        right += is_found == (case["expect"] == "yes")
        wrongly_extracted += is_found and case["expect"] == "no"
        hedged_extracted += is_found and case["expect"] == "no" and case["kind"] in HEDGED
    return len(cases), right, wrongly_extracted, hedged_extracted


def reviewed(task: Task, scratch: Path) -> Sequence[object]:
    gold, folder = write_gold(task, scratch / "gold.csv"), scratch / task.name
    true = {(one, other) for ones, others in task.gold for one in ones for other in others}
    rows = task.learn(scratch).rows
    scores = [task.score(rows)["f1"]]
    for is_random in (True, False):
        with Review(folder) as review:
            if is_random:
                for row in random.Random(0).sample([row for row in rows if row.round != 0], ANSWERS):
                    is_true = row.cells in true or task.score([row])["precision"] == 1
                    review.answer(Question("row", row.cells), is_true)
            else:
                review.answer_from_gold(gold, ANSWERS)
            scores.append(task.score(review.save().rows)["f1"])
        (folder / "answers.csv").unlink()
    return f"`{task.name}`", *scores


def ideal_at_three(task: Task, scratch: Path) -> Sequence[str]:
    score = evaluate_table(scratch / task.name, write_gold(task, scratch / "gold.csv")).scores.levels[3]
    return [f"{share or 0:.0%}" for share in (score.recall, score.precision)]


def strategies(tasks: Iterable[Task], scratch: Path) -> None:
    scores, ideal = {}, []
    for task in tasks:
        for strategy in reversed(STRATEGIES):  # `auto` comes last, and stays in the folder.
            rows = task.learn(scratch, strategy=strategy).rows
            scores[task.name, strategy] = task.score(rows)
            if task.name == "headquarters" and rows:
                ideal.insert(0, (f"`{strategy}`", *ideal_at_three(task, scratch)))
    names = list(dict.fromkeys(name for name, _ in scores))
    print_table(
        ("Task", "Precision", "Recall", "F1"),
        ((f"`{name}`", *(scores[name, "auto"][share] for share in ("precision", "recall", "f1"))) for name in names),
    )
    print_table(
        ("F1", *(f"`{strategy}`" for strategy in STRATEGIES[1:])),
        ((f"`{name}`", *(scores[name, strategy]["f1"] for strategy in STRATEGIES[1:])) for name in names),
    )
    print_table(("Ideal, 3+ occurrences", "Recall", "Precision"), ideal)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    for name in ("tasks", "scorer", "sentences"):
        parser.add_argument(name, type=Path)
    paths = parser.parse_args()
    tasks = {name: task for name, task in tasks_in(paths.tasks, paths.scorer).items() if name in (*NEWS, *UNKEYED)}
    with TemporaryDirectory() as folder:
        scratch = Path(folder)
        strategies(tasks.values(), scratch)
        print_table(
            ("Sentences", "Right", "Wrongly extracted", "Of those, hedged or a dateline"),
            [hard_sentences(scratch / "headquarters" / "model", paths.sentences)],
        )
        news = tasks[NEWS[0]]
        print_table(("Confidence", "Rows judged", "Right"), by_confidence(news, news.learn(scratch)))
        unkeyed = {name: task.learn(scratch, key="auto") for name, task in tasks.items() if name not in NEWS}
        print_table(
            ("Without `--key none`", "Key chosen", "F1"),
            (
                (f"`{name}`", result.notes["Key"].partition(",")[0], tasks[name].score(result.rows)["f1"])
                for name, result in unkeyed.items()
            ),
        )
        print_table(
            ("F1 after review", "No answers", f"{ANSWERS} random rows", f"{ANSWERS} chosen questions"),
            (reviewed(tasks[name], scratch) for name in COMPLETE_GOLD),
        )
        print_table(("Other seeds", "Worst F1", "Best F1"), [other_seeds(news, scratch)])


if __name__ == "__main__":
    main()
