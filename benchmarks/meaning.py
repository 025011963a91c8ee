"""Measure `learn --meaning`, beside the same reader alone on every candidate.

python benchmarks/meaning.py TASKS SCORER
"""

import json
import lzma
import random
import time
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from statistics import mean
from tempfile import TemporaryDirectory

import numpy as np
from harness import TUNING, Task, print_table, tasks_from_command_line
from unseen import SHARES, narrow

import spacy_snowball
from spacy_snowball.config import ReaderOptions
from spacy_snowball.reader import open_reader
from spacy_snowball.reader.base import VERDICTS
from spacy_snowball.relations.meaning import Meaning
from spacy_snowball.relations.occurrences import Occurrences
from spacy_snowball.relations.reading import Reading
from spacy_snowball.result import Row
from spacy_snowball.runs.relations import reopened

SAMPLE = 400  # candidate rows or statements
BARS = (0, 2, 4)
TIMED = ("wiki-born-in", "headquarters")
Scores = Mapping[str, Mapping[str, float]]  # by task
Groups = Mapping[str, Sequence[str]]


def taught(task: Task, scratch: Path, corpus: Path | None = None) -> Sequence[Row]:
    return task.learn(scratch, corpus=corpus, meaning=task.meaning, jobs=1).rows


def plain_reading(task: Task, scratch: Path) -> tuple[Occurrences, Reading]:
    """Return the candidates of a task that was learned, and a reading with no calibration or further checks."""
    with reopened(scratch / task.name, jobs=1) as run:
        occurrences, reader = run.trainer.pair({}), open_reader(ReaderOptions(), run.resources)
    meaning = Meaning(sentences=[task.meaning], columns=run.config.seeds.columns, bar=0)
    return occurrences, Reading(occurrences, meaning, reader, None)


def alone(task: Task, scratch: Path) -> list[float]:
    """Return the reader's own F1 at each bar. It reads every true candidate, and a sample stands for the others."""
    occurrences, reading = plain_reading(task, scratch)
    _, first = np.unique(occurrences.row, return_index=True)
    cells = {row: tuple(map(occurrences.index.name, occurrences.named(n))) for row, n in enumerate(first.tolist())}
    judged = {row: task.score_triples([(*names, 1)]) for row, names in cells.items()}
    true = [row for row, score in judged.items() if score["precision"]]
    false = [row for row, score in judged.items() if score["judged"] and not score["precision"]]
    sample = random.Random(0).sample(false, min(SAMPLE, len(false)))
    reading.read(np.unique(occurrences.statement[np.isin(occurrences.row, true + sample)]))
    best = np.full(len(cells), -np.inf)
    np.fmax.at(best, occurrences.row, reading.verdicts.said[occurrences.statement])

    def f1(bar: float) -> float:
        score = task.score_triples([(*cells[row], 1) for row in true if best[row] > bar])
        wrong = np.mean(best[sample] > bar) * len(false)
        return 2 * score["judged"] * score["precision"] / (score["judged"] + wrong + score["gold"])

    return list(map(f1, BARS))


def on_unseen_half(task: Task, scratch: Path) -> tuple[float, float]:
    """Return the F1 without and with the reader. The gold is that of both halves, which lowers the two alike."""
    with lzma.open(task.corpus, "rt", encoding="utf8") as file:
        records = list(map(json.loads, file))
    seen, unseen = halves = scratch / "seen.jsonl", scratch / "unseen.jsonl"
    for start, path in enumerate(halves):
        path.write_text("\n".join(map(json.dumps, records[start::2])), encoding="utf8")
    if not taught(task, scratch, seen):
        return 0, 0

    def f1(reader: str | None) -> float:
        options = {"reader": reader, "cache": scratch / "cache", "jobs": 1}
        return task.score(spacy_snowball.extract(scratch / task.name, unseen, scratch / "out", **options)[0].rows)["f1"]

    return f1(None), f1("default")


def costs(task: Task, scratch: Path) -> Sequence[object]:
    """The reader's time is what a run takes more when it has no stored verdicts."""

    def seconds() -> float:
        start = time.process_time()
        taught(task, scratch)
        return time.process_time() - start

    seconds()
    warm = seconds()
    (scratch / "cache" / "entries" / VERDICTS).unlink()
    cold = seconds()
    occurrences, reading = plain_reading(task, scratch)
    size, start = len(occurrences.statements), time.process_time()
    reading.read(np.array(random.Random(0).sample(range(size), SAMPLE)))
    everything = (time.process_time() - start) * size / SAMPLE
    return f"`{task.name}`", f"{size:,}", round(cold - warm), f"{everything:,.0f}", f"{everything / cold:.0f}"


def scores(found: Scores, groups: Groups) -> Iterator[Sequence[object]]:
    yield from ((f"`{name}`", *(score[share] for share in SHARES)) for name, score in found.items())
    for title, names in groups.items():
        yield f"Mean of {title}", *(mean(found[name][share] for name in names) for share in SHARES)


def headline(unread: Scores, with_meaning: Scores) -> Iterator[Sequence[object]]:
    held_out = [name for name in unread if name.startswith("wiki-") and name not in TUNING]
    groups = {
        ("News", "yes"): ("executives", "headquarters", "headquarters-1987"),
        ("News and abstracts, with names marked", "yes"): ("kill", "side-effects", "work-for"),
        ("Wikipedia", "yes"): TUNING,
        ("Wikipedia", "no"): held_out,
    }
    for (text, is_tuned), names in groups.items():
        means = ([mean(found[name][share] for name in names) for share in SHARES] for found in (unread, with_meaning))
        yield text, len(names), is_tuned, *(" / ".join(f"{share:.2f}" for share in shares) for shares in means)


def main() -> None:
    tasks = tasks_from_command_line(__doc__)
    chiefs = tasks.pop("chief-executives")
    wiki = [task for name, task in tasks.items() if name.startswith("wiki-")]
    groups = {
        "the six others": [name for name, task in tasks.items() if task not in wiki],
        "`wiki-*`, tuning half": TUNING,
        "`wiki-*`, held out": [task.name for task in wiki if task.name not in TUNING],
        "`wiki-*`": [task.name for task in wiki],
    }
    with TemporaryDirectory() as folder:
        scratch = Path(folder)
        found = {name: task.score(taught(task, scratch)) for name, task in tasks.items()}
        print_table(("With a meaning", "Precision", "Recall", "F1"), scores(found, groups))
        plain = {"cache": scratch / "cache", "jobs": 1}
        unread = {name: task.score(task.learn(scratch / "seeds", **plain).rows) for name, task in tasks.items()}
        print_table(("Text", "Relations", "Tuned on", "Seeds alone", "With a meaning"), headline(unread, found))
        print_table(
            ("With a meaning, by its words", "Right rows", "Precision"), [narrow(chiefs, taught(chiefs, scratch))]
        )
        by_bar = np.mean([alone(task, scratch) for task in wiki], axis=0).tolist()
        print_table(("The reader alone, at log-odds", *map(str, BARS)), [("Mean F1 on `wiki-*`", *by_bar)])
        without, checked = np.mean([on_unseen_half(task, scratch) for task in wiki], axis=0).tolist()
        print_table(
            ("`extract` on the other half", "Without the reader", "With it", "Share"),
            [("Mean F1 on `wiki-*`", without, checked, without / checked)],
        )
        print_table(
            (
                "CPU seconds",
                "Statements",
                "Our reading",
                "Reading them all",
                "Times our warm `learn`, reading included",
            ),
            (costs(tasks[name], scratch) for name in TIMED),
        )


if __name__ == "__main__":
    main()
