"""Measure time and memory, as ratios within one run. Run it on an idle machine with at least two cores.

python benchmarks/speed.py TASKS SCORER
"""

import json
import shutil
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from tempfile import TemporaryDirectory
from time import process_time

import spacy
from harness import COMMAND, Cost, Task, measure, print_table, tasks_from_command_line

from spacy_snowball.corpus.reading import read_corpus

SAMPLE_WORDS = 150_000
SMALL, LARGE = "headquarters-1987", "headquarters"


class Bench:
    def __init__(self, task: Task, scratch: Path) -> None:
        self.task, self.scratch, self.output = task, scratch, scratch / task.name
        self.texts = [document.text for document in read_corpus([task.corpus])]
        self.words = sum(len(text.split()) for text in self.texts)
        self.sample = [" ".join(text.split()) for text in self.texts[:: max(self.words // SAMPLE_WORDS, 1)]]

    def run(self, *arguments: object, jobs: int = 1, cold: bool = True) -> Cost:
        if cold:
            shutil.rmtree(self.scratch / "cache", ignore_errors=True)
        return measure(*COMMAND, *arguments, "--jobs", jobs, "--cache", self.scratch / "cache")

    def learn(self, *flags: object, jobs: int = 1, cold: bool = True, seeds: Path | None = None) -> Cost:
        seeds = seeds or self.task.folder / "seeds.csv"
        return self.run("learn", self.task.corpus, "--seeds", seeds, "-o", self.output, *flags, jobs=jobs, cold=cold)

    def extract(self, corpus: Path) -> Cost:
        return self.run("extract", self.output / "model", corpus, "-o", self.scratch / "extracted")

    def ner_seconds(self) -> float:
        nlp = spacy.load("en_core_web_sm", enable=["ner"])
        start = process_time()
        for _ in nlp.pipe(self.sample, batch_size=32):
            pass
        return (process_time() - start) * self.words / sum(len(text.split()) for text in self.sample)

    def write(self, texts: Iterable[str]) -> Path:
        (self.scratch / "part.jsonl").write_text("".join(json.dumps({"text": text}) + "\n" for text in texts))
        return self.scratch / "part.jsonl"


def whole_runs(bench: Bench) -> tuple[list[str], Cost]:
    task, other_seeds = bench.task, bench.scratch / "seeds.csv"
    other_seeds.write_text("".join((task.folder / "seeds.csv").read_text().splitlines(keepends=True)[:-1]))
    everything = "not run"  # On the large corpus it would take longer than all the rest.
    if task.name == SMALL:
        bench.learn("--tag-everything", jobs=2)
        everything = f"{task.score_folder(bench.output)['f1']:.3f}"
    two_jobs = bench.learn(jobs=2)
    cold = bench.learn()
    f1 = task.score_folder(bench.output)["f1"]
    warm = bench.learn(cold=False, seeds=other_seeds)
    figures = [
        f"{bench.words / 1e6:.1f}",
        f"{cold.cpu:.0f}",
        f"{bench.ner_seconds() / cold.cpu:.1f}",
        f"{f1:.3f}, {everything}",
        f"{warm.cpu / cold.cpu:.2f}",
        f"{cold.wall / two_jobs.wall:.2f}",
        f"{bench.extract(task.corpus).cpu / cold.cpu:.2f}",
        f"{cold.megabytes:,}",
    ]
    return figures, cold


def growth(bench: Bench, whole: Cost) -> Iterator[Sequence[str]]:
    def row(name: str, small: Cost, large: Cost, times: float) -> Sequence[str]:
        return name, f"{times:.0f}", f"{large.cpu / small.cpu:.1f}", f"{large.megabytes / small.megabytes:.1f}"

    words = " ".join(bench.texts[: len(bench.texts) // 10]).split(" ")
    short, long = (bench.extract(bench.write([" ".join(words[:count])])) for count in (100_000, 1_000_000))
    yield row("`extract`, one document of 100,000 words and of a million", short, long, 10)
    seeds = bench.task.folder / "seeds.csv"
    tenth = bench.run("learn", bench.write(bench.texts[::10]), "--seeds", seeds, "-o", bench.scratch / "tenth")
    yield row(f"`learn`, a tenth of `{bench.task.name}` and all of it", tenth, whole, 10)


def components(bench: Bench) -> Iterator[Sequence[str]]:
    """Time each component on the Docs that the ones before it made."""
    nlp = spacy.load(bench.output / "model")
    ours = [name for name in nlp.pipe_names if name.startswith("snowball_")]
    start = process_time()
    docs = list(nlp.pipe(bench.sample, disable=ours, batch_size=32))
    base = process_time() - start
    seeds = bench.task.seeds
    mentioning = [text for text in bench.texts if any(all(cell in text for cell in seed) for seed in seeds)][:150]
    training = list(nlp.pipe(mentioning))
    nlp.add_pipe("snowball_candidates", config={"types": "ORG,GPE"})
    for name in ("snowball_vs", "snowball_smt"):
        nlp.add_pipe(name).fit(training, seeds)
    for name, component in nlp.pipeline:
        if name.startswith("snowball_"):
            start = process_time()
            docs = list(component.pipe(docs))
            yield f"`{name}`", f"{(process_time() - start) / base:.3f}"


def main() -> None:
    tasks = tasks_from_command_line(__doc__)
    with TemporaryDirectory() as folder:
        small, large = (Bench(tasks[name], Path(folder)) for name in (SMALL, LARGE))
        (of_small, _), (of_large, whole) = whole_runs(small), whole_runs(large)
        names = (
            "Million words",
            "CPU seconds",
            "Times faster than the recogniser alone",
            "F1, and with `--tag-everything`",
            "Warm with other seeds, as a share of cold",
            "Times faster with two jobs (wall)",
            "`extract`, as a share of `learn`",
            "Peak MB",
        )
        print_table(("Cold `learn`", f"`{SMALL}`", f"`{LARGE}`"), zip(names, of_small, of_large, strict=True))
        print_table(("Growth", "Times the text", "Times the CPU", "Times the memory"), growth(large, whole))
        print_table(("Component", "Share of `en_core_web_sm`'s time"), components(large))


if __name__ == "__main__":
    main()
