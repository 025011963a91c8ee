"""Measure time and memory, as ratios within one run. Run it on an idle machine with at least two cores.

python benchmarks/speed.py TASKS SCORER
"""

import json
import shutil
import sys
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from pathlib import Path
from tempfile import TemporaryDirectory
from time import process_time

import spacy
from distributed import LocalCluster
from harness import COMMAND, Cost, Task, measure, print_table, tasks_from_command_line
from spacy.language import Language

from spacy_snowball.corpus.reading import read_corpus

SAMPLE_WORDS = 150_000
SMALL, LARGE = "headquarters-1987", "headquarters"
MARKED, PARSED = "wiki-director", "wiki-born-in"
OTHER_SEEDS = {
    "A firm, and an amount that it paid": "company,settlement;UBS,$780 million;Merck,$4.85 billion;"
    "Morgan Stanley,$54 million;Ameriquest,$325 million;Pfizer,$2.3 billion",
    "A firm, and one that it bought": "buyer,target;Bank of America,Merrill Lynch;Xerox,Affiliated Computer Services;"
    "Walt Disney,Marvel Entertainment;Cisco Systems,Starent Networks;Celgene,Pharmion",
}
FROM_PYTHON = "import sys, spacy_snowball; spacy_snowball.learn(*sys.argv[1:], 'out', jobs=1)"
FIT = """
import sys, spacy
from spacy_snowball.corpus.reading import read_corpus
nlp, docs = spacy.load("en_core_web_sm"), []
for document in read_corpus(sys.argv[1]):
    docs.append(doc := nlp.make_doc(document.text))
    doc.ents = spacy.util.filter_spans(doc.char_span(*span, alignment_mode="expand") for span in document.spans)
nlp.add_pipe("snowball_relations").fit(docs, sys.argv[2]).save("out")
"""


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
        return self.run("learn", self.task.corpus, *flags, "--seeds", seeds, "-o", self.output, jobs=jobs, cold=cold)

    def extract(self, corpus: Path) -> Cost:
        return self.run("extract", self.output / "model", corpus, "-o", self.scratch / "extracted")

    @cached_property
    def ner_seconds(self) -> float:
        nlp = spacy.load("en_core_web_sm", enable=["ner"])
        start = process_time()
        for _ in nlp.pipe(self.sample, batch_size=32):
            pass
        return (process_time() - start) * self.words / sum(len(text.split()) for text in self.sample)

    def write(self, texts: Iterable[str]) -> Path:
        (self.scratch / "part.jsonl").write_text("".join(json.dumps({"text": text}) + "\n" for text in texts))
        return self.scratch / "part.jsonl"


def whole_runs(bench: Bench, new_texts: Sequence[str]) -> tuple[dict[str, str], Cost]:
    task, other_seeds = bench.task, bench.scratch / "seeds.csv"
    other_seeds.write_text("".join((task.folder / "seeds.csv").read_text().splitlines(keepends=True)[:-1]))
    two_jobs = bench.learn(jobs=2)
    with LocalCluster(n_workers=2, threads_per_worker=1, host="127.0.0.1", dashboard_address=None) as cluster:
        two_workers = bench.learn("--scheduler", cluster.scheduler_address)
    cold = bench.learn()
    warm = bench.learn(cold=False, seeds=other_seeds)
    grown = bench.learn(bench.write(new_texts[: len(bench.texts) // 100]), cold=False)
    figures = {
        "Million words": f"{bench.words / 1e6:.1f}",
        "CPU seconds": f"{cold.cpu:.0f}",
        "Times faster than the recogniser alone": f"{bench.ner_seconds / cold.cpu:.1f}",
        "Peak MB": f"{cold.megabytes:,}",
        "Times faster with two jobs (wall)": f"{cold.wall / two_jobs.wall:.2f}",
        "Times faster with two Dask workers (wall)": f"{cold.wall / two_workers.wall:.2f}",
        "Warm with other seeds, as a share of cold": f"{warm.cpu / cold.cpu:.2f}",
        "After adding 1% more documents, as a share of cold": f"{grown.cpu / cold.cpu:.2f}",
    }
    return figures, cold


def other_arguments(bench: Bench) -> Iterator[Sequence[str]]:
    for name, seeds in OTHER_SEEDS.items():
        (path := bench.scratch / "other.csv").write_text(seeds.replace(";", "\n"))
        cost = bench.run("learn", bench.task.corpus, "--seeds", path, "-o", bench.scratch / "other")
        yield name, f"{bench.ner_seconds / cost.cpu:.1f}", f"{cost.megabytes:,}"


def interfaces(task: Task, scratch: Path) -> Iterator[Sequence[str]]:
    """Learn one table in each way that users can, from a fresh process and an empty cache."""
    seeds, absent = task.folder / "seeds.csv", scratch / "absent.csv"
    absent.write_text(seeds.read_text() + "".join(f"Film {n}x,Nobody {n}y\n" for n in range(5000)))
    learn, python = (*COMMAND, "learn", task.corpus, "--jobs", 1, "-o", "out", "--seeds"), (sys.executable, "-c")
    commands = {
        "The command": (*learn, seeds),
        "The command, with 5,000 more seeds that the text lacks": (*learn, absent),
        "`spacy_snowball.learn`": (*python, FROM_PYTHON, task.corpus, seeds),
        "`fit`": (*python, FIT, task.corpus, seeds),
    }
    seconds = {}
    for name, command in commands.items():
        with TemporaryDirectory() as folder:
            seconds[name] = measure(*command, cwd=Path(folder)).cpu
    return ((name, f"{cpu / seconds['The command']:.1f}") for name, cpu in seconds.items())


def growth(bench: Bench, whole: Cost) -> Iterator[Sequence[str]]:
    def row(name: str, small: Cost, large: Cost, times: float) -> Sequence[str]:
        return name, f"{times:.0f}", f"{large.cpu / small.cpu:.1f}", f"{large.megabytes / small.megabytes:.1f}"

    words = " ".join(bench.texts[: len(bench.texts) // 10]).split(" ")
    short, long = (bench.extract(bench.write([" ".join(words[:count])])) for count in (100_000, 1_000_000))
    yield row("`extract`, one document of 100,000 words and of a million", short, long, 10)
    seeds = bench.task.folder / "seeds.csv"
    tenth = bench.run("learn", bench.write(bench.texts[::10]), "--seeds", seeds, "-o", bench.scratch / "tenth")
    yield row(f"`learn`, a tenth of `{bench.task.name}` and all of it", tenth, whole, 10)


def components(bench: Bench) -> Iterator[tuple[str, str]]:
    """Time each component on the Docs that the ones before it made."""
    nlp = spacy.load(bench.output / "model")
    training = [text for text in bench.texts if any(all(cell in text for cell in seed) for seed in bench.task.seeds)]
    docs = list(nlp.pipe(training[:150]))
    nlp.add_pipe("snowball_candidates", config={"types": "ORG,GPE"})
    for name in ("snowball_vs", "snowball_smt"):
        nlp.add_pipe(name).fit(docs, bench.task.seeds)
    return ((f"`{name}`", share) for name, share in shares_of_the_pipeline(nlp, bench.sample).items())


def with_paths(bench: Bench) -> tuple[str, str]:
    bench.learn()
    shares = shares_of_the_pipeline(spacy.load(bench.output / "model"), bench.sample)
    return f"`snowball_relations` with paths, on `{bench.task.name}`", shares["snowball_relations"]


def shares_of_the_pipeline(nlp: Language, texts: Sequence[str]) -> dict[str, str]:
    ours = [name for name in nlp.pipe_names if name.startswith("snowball_")]
    start = process_time()
    docs = list(nlp.pipe(texts, disable=ours, batch_size=32))
    base, shares = process_time() - start, {}
    for name in ours:
        start = process_time()
        docs = list(nlp.get_pipe(name).pipe(docs))
        shares[name] = f"{(process_time() - start) / base:.3f}"
    return shares


def main() -> None:
    tasks = tasks_from_command_line(__doc__)
    with TemporaryDirectory() as folder:
        small, large = (Bench(tasks[name], Path(folder)) for name in (SMALL, LARGE))
        (of_small, _), (of_large, whole) = whole_runs(small, large.texts), whole_runs(large, small.texts)
        rows = ((name, of_small[name], of_large[name]) for name in of_small)
        print_table(("Cold `learn`", f"`{SMALL}`", f"`{LARGE}`"), rows)
        print_table(("Other arguments", "Times faster than the recogniser alone", "Peak MB"), other_arguments(large))
        print_table(("Interface", "Times the command's CPU"), interfaces(tasks[MARKED], Path(folder)))
        print_table(("Growth", "Times the text", "Times the CPU", "Times the memory"), growth(large, whole))
        shares = [*components(large), with_paths(Bench(tasks[PARSED], Path(folder)))]
        print_table(("Component", "Share of `en_core_web_sm`'s time"), shares)


if __name__ == "__main__":
    main()
