"""What the benchmarks share: tasks, an independent scorer, timing, and Markdown tables."""

import argparse
import csv
import json
import subprocess
import sys
import time
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from runpy import run_path
from typing import Any, NamedTuple

import spacy_snowball
from spacy_snowball.corpus.examples import read_examples
from spacy_snowball.result import Result

COMMAND = (sys.executable, "-m", "spacy_snowball")
Pair = Sequence[str]
# The half of the encyclopedia tasks on which the settings were chosen.
TUNING = tuple(f"wiki-{name}" for name in ("award", "born-in", "father", "flows-into", "released-on", "studied-at"))


@dataclass(frozen=True)
class Task:
    """A folder with seeds.csv, gold.tsv and task.json, which names the corpus and any flags.

    `scorer` is a script with a function `score(rows, gold, seeds)` that returns precision, recall and f1.
    """

    folder: Path
    scorer: Path

    @property
    def name(self) -> str:
        return self.folder.name

    @cached_property
    def corpus(self) -> Path:
        return (self.folder / self._description["corpus"]).resolve()

    @cached_property
    def seeds(self) -> Sequence[Pair]:
        return read_examples(self.folder / "seeds.csv").rows

    @property
    def meaning(self) -> str:
        return self._description["meaning"]

    @cached_property
    def gold(self) -> list[tuple[list[str], list[str]]]:
        """Each row that is to be found, as the spellings of its two arguments."""
        rows = (line.split("\t") for line in (self.folder / "gold.tsv").read_text(encoding="utf8").splitlines())
        return [(row[0].split(" | "), row[1].split(" | ")) for row in rows if row[-1] == "yes"]

    def learn(
        self, scratch: Path, seeds: Sequence[Pair] | None = None, corpus: Path | None = None, **options: Any
    ) -> Result:
        """Learn into `scratch`/`name`. A run that learns nothing gives an empty table."""
        flags = self._description["flags"]
        own = {flag.removeprefix("--"): value for flag, value in zip(flags[::2], flags[1::2], strict=True)}
        options = own | {"cache": scratch / "cache"} | options
        try:
            return spacy_snowball.learn(
                corpus or self.corpus, seeds or self.folder / "seeds.csv", scratch / self.name, **options
            )
        except spacy_snowball.SnowballError as error:
            print(f"{self.name}: {error}", file=sys.stderr)
            return Result(label="", columns=(), rows=())

    def score(self, rows: Iterable[Any], seeds: Sequence[Pair] | None = None) -> dict[str, float]:
        return self.score_triples([(*row.cells, row.confidence) for row in rows], seeds)

    def score_triples(self, rows: list[Any], seeds: Sequence[Pair] | None = None) -> dict[str, float]:
        return self._score(rows, self.folder / "gold.tsv", seeds or self.seeds)

    def score_folder(self, output: Path, seeds: Sequence[Pair] | None = None) -> dict[str, float]:
        with (output / "table.csv").open(encoding="utf-8-sig", newline="") as file:
            return self.score_triples([(row[0], row[1], float(row[2])) for row in list(csv.reader(file))[1:]], seeds)

    @cached_property
    def _description(self) -> dict[str, Any]:
        return json.loads((self.folder / "task.json").read_bytes())

    @cached_property
    def _score(self) -> Any:
        return run_path(str(self.scorer))["score"]


def tasks_in(folder: Path, scorer: Path) -> dict[str, Task]:
    return {path.parent.name: Task(path.parent, scorer) for path in sorted(folder.glob("*/task.json"))}


def tasks_from_command_line(description: str | None) -> dict[str, Task]:
    parser = argparse.ArgumentParser(description=description)
    for name in ("tasks", "scorer"):
        parser.add_argument(name, type=Path)
    paths = parser.parse_args()
    return tasks_in(paths.tasks, paths.scorer)


def write_gold(task: Task, path: Path) -> Path:
    """Write a task's gold as an ordinary table, with a row for each pair of spellings."""
    with path.open("w", encoding="utf8", newline="") as file:
        rows = ((one, other) for ones, others in task.gold for one in ones for other in others)
        csv.writer(file).writerows([("arg1", "arg2"), *rows])
    return path


class Cost(NamedTuple):
    wall: float
    cpu: float
    megabytes: int  # of the largest process


# A child starts with its parent's peak memory, so a small process stands in between.
_LAUNCHER = """
import resource, subprocess, sys
subprocess.run(sys.argv[1:], stdin=subprocess.DEVNULL, stdout=subprocess.DEVNULL, check=True)
usage = resource.getrusage(resource.RUSAGE_CHILDREN)
print(usage.ru_utime + usage.ru_stime, usage.ru_maxrss)
"""


def measure(*command: object, cwd: Path | None = None) -> Cost:
    start = time.perf_counter()
    cpu, kilobytes = subprocess.check_output([sys.executable, "-c", _LAUNCHER, *map(str, command)], cwd=cwd).split()
    return Cost(time.perf_counter() - start, float(cpu), int(kilobytes) // 1024)


def print_table(header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    lines = ([f"{cell:.3f}" if isinstance(cell, float) else str(cell) for cell in row] for row in rows)
    print(f"| {' | '.join(header)} |", "|---" * len(header) + "|", sep="\n")
    print(*(f"| {' | '.join(line)} |" for line in lines), sep="\n", end="\n\n", flush=True)
