"""Race snowball-extractor and BREDS on the same tagged sentences.

    NLTK_DATA=... python benchmarks/peers.py TASK SCORER BIN

BIN is the bin/ folder of a separate environment that has snowball-extractor 1.0.5, breds 1.0.1 and nltk 3.8.1. The
peers are GPL, and are only ever run as programs. Each gets its best F1 over a few settings and every cut-off.
"""

import argparse
import json
import re
import subprocess
from collections.abc import Iterator, Sequence
from pathlib import Path
from tempfile import TemporaryDirectory

import spacy
from harness import COMMAND, Pair, Task, measure, print_table

from spacy_snowball.corpus.reading import read_corpus

LABELS = {"ORG": "ORG", "GPE": "LOC", "PERSON": "PER"}
# Their defaults find nothing in a corpus of this size.
SETTINGS = ({"min_pattern_support": 1, "similarity": 0.6}, {"min_pattern_support": 2, "similarity": 0.8})
PARAMETERS = "max_tokens_away=8\nmin_tokens_away=1\ncontext_window_size=2\nwUpdt=0.5\nwUnk=0.1\nwNeg=2\n"
PARAMETERS += "use_reverb=yes\nalpha=0.0\nbeta=1.0\ngamma=0.0\n"
TRAIN_VECTORS = """
import re, sys
from gensim.models import Word2Vec
lines = [re.sub("</?[A-Z]+>", "", line).split() for line in open(sys.argv[1], encoding="utf8")]
Word2Vec(lines, min_count=1, workers=1, seed=1).wv.save_word2vec_format(sys.argv[2], binary=True)
"""


def tagged_sentences(corpus: Path) -> Iterator[str]:
    """Yield every sentence, with en_core_web_sm's entities inline."""
    nlp = spacy.load("en_core_web_sm", enable=["ner"])
    nlp.add_pipe("sentencizer")
    texts = (" ".join(re.sub("[<>]", "", document.text).split()) for document in read_corpus([corpus]))
    for doc in nlp.pipe(texts, batch_size=32):
        words = [token.text for token in doc]
        for entity in doc.ents:
            if (label := LABELS.get(entity.label_)) and not any(token.is_sent_start for token in entity[1:]):
                words[entity.start : entity.end] = [f"<{label}>{entity.text}</{label}>", *[""] * (len(entity) - 1)]
        yield from (" ".join(filter(None, words[sentence.start : sentence.end])) for sentence in doc.sents)


def seeds_for_all(task: Task, sentences: str) -> list[tuple[str, str]]:
    """The peers match none of the task's own seeds, so take the first true pairs that are worded as they expect."""
    true = {(one, other) for ones, others in task.gold for one in ones for other in others}
    stated = re.findall("<ORG>([^<]+)</ORG> , based in <LOC>([^<]+)</LOC>", sentences)
    return [pair for pair in dict.fromkeys(stated) if pair in true][:5]


def best_f1(task: Task, rows: Sequence[tuple], pairs: Sequence[Pair]) -> float:
    return max(task.score_triples([row for row in rows if row[2] >= cut / 10], pairs)["f1"] for cut in range(10))


def learn(task: Task, seeds: Path, pairs: Sequence[Pair], scratch: Path) -> tuple[float, float]:
    """Return our F1 and CPU time, from an empty cache."""
    with TemporaryDirectory(dir=scratch) as name:
        options = ("--seeds", seeds, "--output", "ours", "--jobs", 1)
        seconds = measure(*COMMAND, "learn", scratch / "sentences.txt", *options, cwd=Path(name)).cpu
        return task.score_folder(Path(name, "ours"), pairs)["f1"], seconds


def race(task: Task, pairs: Sequence[Pair], peer: Sequence[object], scratch: Path) -> tuple[float, float]:
    """Return a peer's best F1, and the CPU time of its quickest run."""
    f1, seconds = 0.0, []
    for settings in SETTINGS:
        with TemporaryDirectory(dir=scratch) as name:  # They would reuse whatever they found in the folder.
            folder = Path(name)
            (folder / "parameters.cfg").write_text(
                f"{PARAMETERS}min_pattern_support={settings['min_pattern_support']}\n"
            )
            inputs = ("--sentences", scratch / "sentences.txt", "--positive_seeds", scratch / "seeds.txt")
            options = ("--config", "parameters.cfg", "--similarity", settings["similarity"], "--confidence", 0.7)
            seconds.append(measure(*peer, *inputs, *options, cwd=folder).cpu)
            records = [json.loads(line) for path in folder.glob("relationships.jsonl") for line in path.open()]
        rows = [(record["entity_1"], record["entity_2"], record["confidence"]) for record in records]
        f1 = max(f1, best_f1(task, rows, pairs))
    return f1, min(seconds)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    for name in ("task", "scorer", "bin"):
        parser.add_argument(name, type=Path)
    parser.add_argument("--tagged", type=Path, help="keep the tagged sentences in this file, or take them from it")
    paths = parser.parse_args()
    task, programs = Task(paths.task, paths.scorer), paths.bin.absolute()
    with TemporaryDirectory() as folder:
        scratch = Path(folder)
        sentences, seeds, vectors = scratch / "sentences.txt", scratch / "seeds.txt", scratch / "vectors.bin"
        tagged = paths.tagged or sentences
        if not tagged.exists():
            tagged.write_text("".join(f"{sentence}\n" for sentence in tagged_sentences(task.corpus)), encoding="utf8")
        sentences.write_bytes(tagged.read_bytes())
        pairs = seeds_for_all(task, sentences.read_text(encoding="utf8"))
        seeds.write_text("e1:ORG\ne2:LOC\n\n" + "".join(f"{';'.join(seed)}\n" for seed in pairs), encoding="utf8")
        subprocess.run([programs / "python", "-c", TRAIN_VECTORS, sentences, vectors], check=True)

        by_default, ours = learn(task, seeds, pairs, scratch)
        rows = [(*row.cells, row.confidence) for row in task.learn(scratch, pairs, sentences, min_confidence=1e-3).rows]
        results = {
            "spacy-snowball, with its defaults": (by_default, ours),
            "spacy-snowball, at its best cut-off": (best_f1(task, rows, pairs), ours),
            "spacy-snowball, with its defaults and the task's own seeds": learn(
                task, task.folder.absolute() / "seeds.csv", task.seeds, scratch
            ),
            "snowball-extractor": race(task, pairs, [programs / "snowball"], scratch),
            "BREDS": race(task, pairs, [programs / "breds", "--word2vec", vectors], scratch),
        }
    print_table(
        ("On tagged sentences", "F1", "CPU seconds", "Times ours"),
        ((name, f1, f"{seconds:.1f}", f"{seconds / ours:.1f}") for name, (f1, seconds) in results.items()),
    )


if __name__ == "__main__":
    main()
