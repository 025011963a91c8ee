"""Measure role patterns, and print the tables of docs/roles.md.

    python benchmarks/roles.py TRAIN DEV UNMARKED CLASSES SCORER [--cache DIR]

TRAIN and DEV have `relevant` marks and `roles` keys. SCORER is a script, independent of this package, that takes
FILLS GOLD --roles A,B and prints JSON: precision, recall and f1 under each role, and their mean as f1.
"""

import argparse
import json
import subprocess
import sys
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory
from time import process_time
from typing import Any

from spacy_snowball.config import Resources
from spacy_snowball.corpus.reading import read_corpus
from spacy_snowball.corpus.records import Document
from spacy_snowball.execution.pipelines import Pipeline
from spacy_snowball.output.answers import NO, YES
from spacy_snowball.output.table import write_csv
from spacy_snowball.review.questions import RoleQuestions, answer_from_keys
from spacy_snowball.roles.fills import COLUMNS
from spacy_snowball.roles.inputs import Classes, Mark, read_classes, read_marked
from spacy_snowball.roles.learning import RoleFit, learn_roles
from spacy_snowball.roles.parsing import parse_corpus
from spacy_snowball.roles.phrases import Parsed
from spacy_snowball.roles.ranking import Expansion

FOLDS = 4
QUESTIONS = 100
Story = tuple[Document, Parsed, Mark]
Method = Callable[[Sequence[Story]], RoleFit]


@dataclass(frozen=True)
class Bench:
    paths: argparse.Namespace
    scratch: Path
    classes: Classes

    def parse(self, documents: Iterable[Document]) -> list[tuple[Document, Parsed]]:
        resources = Resources(cache=self.paths.cache or self.scratch / "cache", jobs=1)
        return list(parse_corpus(documents, Pipeline.find(resources.model), resources))

    def stories(self, path: Path) -> list[Story]:
        documents, marks = zip(*read_marked([str(path)], keys=True), strict=True)
        return [(*pair, mark) for pair, mark in zip(self.parse(documents), marks, strict=True)]

    def learn(self, stories: Sequence[Story], keys: bool = False, **options: Any) -> RoleFit:
        marks = [mark if keys else Mark(mark.relevant) for _, _, mark in stories]
        return learn_roles([parsed for _, parsed, _ in stories], marks, self.classes, **options)

    def reviewed(self, stories: Sequence[Story]) -> RoleFit:
        gold = {document.id: mark.keys or {} for document, _, mark in stories}
        asked = RoleQuestions(self.learn(stories), (story[:2] for story in stories)).all[:QUESTIONS]
        return self.learn(stories, verdicts={q.subject[0]: YES if answer_from_keys(gold, q) else NO for q in asked})

    def score(self, runs: Iterable[tuple[RoleFit, Sequence[Story]]], gold: Path) -> dict[str, Any]:
        rows = (
            (document.id, fill.role, document.text[fill.start : fill.end])
            for learned, stories in runs
            for document, parsed, _ in stories
            for fill in learned.model.fills(parsed)
        )
        write_csv(fills := self.scratch / "fills.csv", COLUMNS, rows)
        command = [sys.executable, self.paths.scorer, fills, gold, "--roles", ",".join(self.classes.roles)]
        return json.loads(subprocess.run(command, capture_output=True, check=True).stdout)

    def measure(self, method: Method, train: list[Story], dev: list[Story]) -> list[str]:
        """Return the cells: each role on dev, the mean on dev, and the mean by cross-validation."""
        bounds = [(n * len(train) // FOLDS, (n + 1) * len(train) // FOLDS) for n in range(FOLDS)]
        crossed = self.score(((method(train[:a] + train[b:]), train[a:b]) for a, b in bounds), self.paths.train)
        held = self.score([(method(train), dev)], self.paths.dev)
        cells = ["{precision:.3f} / {recall:.3f} / {f1:.3f}".format(**held[role]) for role in self.classes.roles]
        return [*cells, f"{held['f1']:.3f}", f"{crossed['f1']:.3f}"]

    def table(self, title: str, methods: dict[str, Method], train: list[Story], dev: list[Story]) -> None:
        header = [title, *(f"{role}, dev P / R / F1" for role in self.classes.roles), "Mean F1, dev", "Mean F1, CV"]
        print(f"\n| {' | '.join(header)} |\n{'|---' * len(header)}|")
        for name, method in methods.items():
            print(f"| {' | '.join([name, *self.measure(method, train, dev)])} |", flush=True)


def seconds(work: Callable[..., object], *arguments: object) -> float:
    start = process_time()
    work(*arguments)
    return process_time() - start


def run(bench: Bench) -> None:
    paths = bench.paths
    is_cold = not (paths.cache and paths.cache.exists())
    parsing = seconds(bench.stories, paths.train)
    if is_cold:
        print("| Step | CPU seconds | Share of parsing |\n|---|---|---|")
        print(f"| Re-casing, parsing and listing the phrases | {parsing:.0f} | 1 |")
        for name, keys in {"without keys": False, "with keys": True}.items():
            learning = seconds(lambda keys: bench.learn(bench.stories(paths.train), keys), keys)
            print(f"| Reading the cache and learning, {name} | {learning:.1f} | {learning / parsing:.2f} |")

    train, dev = bench.stories(paths.train), bench.stories(paths.dev)
    unmarked = [parsed for _, parsed in bench.parse(read_corpus([paths.unmarked]))]

    def expanded(limit: int, checked: bool) -> Method:
        return lambda stories: bench.learn(stories, expansion=Expansion(unmarked, limit, checked))

    methods: dict[str, Method] = {
        "Affinity (default)": bench.learn,
        f"Review of {QUESTIONS} patterns, answered from the keys": bench.reviewed,
        "`--keys`": lambda stories: bench.learn(stories, keys=True),
    }
    bench.table("Roles given by", methods, train, dev)
    for title, checked in {"Added, checked (default)": True, "Added, unchecked": False}.items():
        bench.table(title, {str(limit): expanded(limit, checked) for limit in range(0, 301, 50)}, train, dev)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    for name in ("train", "dev", "unmarked", "classes", "scorer"):
        parser.add_argument(name, type=Path)
    parser.add_argument("--cache", type=Path, help="keep the parse here; times are printed only if the folder is new")
    paths = parser.parse_args()
    with TemporaryDirectory() as scratch:
        run(Bench(paths, Path(scratch), read_classes(paths.classes)))


if __name__ == "__main__":
    main()
