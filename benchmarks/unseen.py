"""Measure `auto` where little recurs, where the relation is narrow, and where the text comes in another shape.

python benchmarks/unseen.py TASKS SCORER
"""

import json
import random
import re
from collections.abc import Iterator, Mapping, Sequence
from itertools import islice
from pathlib import Path
from statistics import mean
from tempfile import TemporaryDirectory

from harness import TUNING, Task, print_table, tasks_from_command_line

from spacy_snowball.corpus.reading import read_corpus
from spacy_snowball.result import Evidence, Row

SHARES = ("precision", "recall", "f1")
BANDS = ((0.8, 1.1), (0.65, 0.8), (0.5, 0.65))
BESIDE, FIRST_STORIES, DRAWS = 40, 3000, 4


def encyclopedia(tasks: Sequence[Task], scratch: Path) -> None:
    rows = {task: task.learn(scratch).rows for task in tasks}
    scores = {task.name: task.score(found) for task, found in rows.items()}
    halves = {"tuning": [*TUNING], "held out": [name for name in scores if name not in TUNING]}
    table = [
        (f"`{name}`", half, *(scores[name][s] for s in SHARES)) for half, names in halves.items() for name in names
    ]
    for half, names in (halves | {"both": [*scores]}).items():
        table.append(("Mean", half, *(mean(scores[name][share] for name in names) for share in SHARES)))
    print_table(("Task", "Half", "Precision", "Recall", "F1"), table)

    def band(low: float, high: float) -> Sequence[object]:
        judged = [task.score(row for row in found if low <= row.confidence < high) for task, found in rows.items()]
        total = sum(score["judged"] for score in judged)
        return (
            f"{low} to {min(high, 1)}",
            total,
            sum(one["judged"] * one["precision"] for one in judged) / max(total, 1),
        )

    print_table(("Confidence in `wiki-*`", "Rows judged", "Right"), (band(*bounds) for bounds in BANDS))


def drawn_seeds(tasks: Sequence[Task], scratch: Path) -> Iterator[Sequence[object]]:
    """Take any five true candidates for seeds, whether or not a sentence states them."""
    halves: dict[str, list[dict[str, float]]] = {"tuning": [], "held out": []}
    for task in tasks:
        candidates = {row.cells for row in task.learn(scratch, min_confidence=0).rows}
        true = sorted(candidates & {(one, other) for ones, others in task.gold for one in ones for other in others})
        for draw in range(DRAWS):
            seeds = random.Random(draw).sample(true, len(task.seeds))
            score = task.score(task.learn(scratch, seeds).rows, seeds)
            halves["tuning" if task.name in TUNING else "held out"].append(score)
    for half, scores in halves.items():
        yield half, *(mean(score[share] for score in scores) for share in SHARES)


def reach(tasks: Sequence[Task], scratch: Path) -> Iterator[Sequence[object]]:
    for task in tasks:
        rows = task.learn(scratch, min_confidence=0).rows
        yield f"`{task.name}`", f"{len(rows):,}", task.score(rows)["recall"]


def narrow(task: Task, rows: Sequence[Row]) -> Sequence[object]:
    """There is no gold, so a row is right if the task's words stand in or beside one of its mentions."""
    words = re.compile(json.loads((task.folder / "task.json").read_bytes())["words"], re.IGNORECASE)

    def has_words(mention: Evidence) -> bool:
        edges = [edge - mention.sentence_start for span in mention.spans for edge in span]
        return bool(words.search(" ".join(mention.sentence[max(min(edges) - BESIDE, 0) : max(edges) + BESIDE].split())))

    right = sum(any(map(has_words, row.evidence)) for row in rows)
    return f"`{task.name}`", f"{right:,}", right / len(rows)


def other_shapes(task: Task, scratch: Path) -> Iterator[Sequence[object]]:
    texts = [document.text for document in read_corpus(task.corpus)]
    shapes: Mapping[str, tuple[Path, str]] = {
        "All the stories in one text file": (scratch / "one.txt", "\n\n".join(texts)),
        f"The first {FIRST_STORIES:,} stories": (
            scratch / "few.jsonl",
            "\n".join(map(json.dumps, islice(texts, FIRST_STORIES))),
        ),
    }
    for name, (path, text) in shapes.items():
        path.write_text(text, encoding="utf8")
        score = task.score(task.learn(scratch, corpus=path).rows)
        yield name, *(score[share] for share in SHARES)
    earlier = [row.cells for row in task.learn(scratch).rows]
    score = task.score(task.learn(scratch, earlier).rows)
    yield "With its own table as the seeds", *(score[share] for share in SHARES)


def main() -> None:
    tasks = tasks_from_command_line(__doc__)
    wiki, news = [task for name, task in tasks.items() if name.startswith("wiki-")], tasks["headquarters-1987"]
    with TemporaryDirectory() as folder:
        scratch = Path(folder)
        encyclopedia(wiki, scratch)
        print_table(("Seeds drawn at random", "Precision", "Recall", "F1"), drawn_seeds(wiki, scratch))
        raw = [task for task in wiki if next(read_corpus(task.corpus)).spans is None]
        print_table(("At `--min-confidence 0`", "Candidate rows", "Recall"), reach([*raw, news], scratch))
        print_table((f"`{news.name}`", "Precision", "Recall", "F1"), other_shapes(news, scratch))
        chiefs = tasks["chief-executives"]
        print_table(("By its words", "Right rows", "Precision"), [narrow(chiefs, chiefs.learn(scratch).rows)])


if __name__ == "__main__":
    main()
