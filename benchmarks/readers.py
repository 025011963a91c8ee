"""Time each reader on one corpus, saved in every format, as a ratio to plain JSON Lines.

python benchmarks/readers.py CORPUS [--characters N]
"""

import argparse
import bz2
import csv
import gzip
import html
import json
import lzma
import re
import tempfile
import time
from collections.abc import Callable, Iterable
from functools import partial
from pathlib import Path

import openpyxl
import spacy
from harness import print_table
from spacy.tokens import DocBin

from spacy_snowball.corpus.reading import read_corpus

CONTROL_CHARACTERS = re.compile(r"[\x00-\x08\x0b-\x1f]")  # A workbook cannot hold them.
NAME = re.compile(r"\b[A-Z][a-z]+ [A-Z][a-z]+\b")


def take_texts(corpus: str, characters: int) -> list[str]:
    texts = []
    for document in read_corpus([corpus]):
        texts.append(CONTROL_CHARACTERS.sub(" ", document.text))
        if (characters := characters - len(document.text)) <= 0:
            break
    return texts


def write_formats(texts: list[str], folder: Path) -> None:
    records = [{"id": str(number), "text": text} for number, text in enumerate(texts)]
    lines = "".join(json.dumps(record) + "\n" for record in records).encode()
    (folder / "plain.jsonl").write_bytes(lines)
    (folder / "plain.jsonl.gz").write_bytes(gzip.compress(lines, 1))
    (folder / "plain.jsonl.bz2").write_bytes(bz2.compress(lines))
    (folder / "plain.jsonl.xz").write_bytes(lzma.compress(lines, preset=1))
    (folder / "array.json").write_text(json.dumps(records, indent=1))
    with (folder / "spans.jsonl").open("w") as file:
        for text in texts:
            spans = [{"start": name.start(), "end": name.end(), "label": "ORG"} for name in NAME.finditer(text)]
            print(json.dumps({"text": text, "spans": spans}), file=file)
    tagged = (NAME.sub(r"<ORG>\g<0></ORG>", " ".join(text.split())).replace(". ", ".\n") for text in texts)
    (folder / "tagged.txt").write_text("\n".join(tagged), encoding="utf-8")

    rows = [("id", "text"), *enumerate(texts)]
    for name, separator in [("table.csv", ","), ("table.tsv", "\t")]:
        with (folder / name).open("w", encoding="utf-8", newline="") as file:
            csv.writer(file, delimiter=separator).writerows(rows)
    workbook = openpyxl.Workbook(write_only=True)
    sheet = workbook.create_sheet()
    for row in rows:
        sheet.append(row)
    workbook.save(folder / "table.xlsx")
    DocBin(attrs=["ENT_IOB", "ENT_TYPE"], docs=spacy.blank("en").pipe(texts)).to_disk(folder / "docs.spacy")

    (folder / "texts").mkdir()
    (folder / "pages").mkdir()
    for number, text in enumerate(texts):
        (folder / "texts" / f"{number}.txt").write_text(text, encoding="utf-8")
        paragraphs = "".join(f"<p>{html.escape(part)}</p>" for part in re.split(r"\s{2,}(?=[A-Z])", text))
        page = f"<html><body><nav><a href='/'>Home</a></nav><article>{paragraphs}</article></body></html>"
        (folder / "pages" / f"{number}.html").write_text(page, encoding="utf-8")


def cpu_seconds(read: Callable[[], Iterable[object]]) -> float:
    """Return the best of up to five runs; a slow reader runs once."""
    times: list[float] = []
    while len(times) < 5 and sum(times) < 2:
        start = time.process_time()
        for _ in read():
            pass
        times.append(time.process_time() - start)
    return min(times)


def bare_loads(path: Path) -> Iterable[object]:
    with (lzma.open if path.suffix == ".xz" else open)(path, "rt", encoding="utf-8") as file:
        yield from map(json.loads, file)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus")
    parser.add_argument("--characters", type=int, default=20_000_000)
    arguments = parser.parse_args()
    texts = take_texts(arguments.corpus, arguments.characters)
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        write_formats(texts, folder)
        seconds = {path.name: cpu_seconds(partial(read_corpus, [path])) for path in sorted(folder.iterdir())}
        for name in ("plain.jsonl", "plain.jsonl.xz"):
            seconds[f"bare json.loads, {name}"] = cpu_seconds(partial(bare_loads, folder / name))
    rows = ((f"`{name}`", f"{value:.2f}", f"{value / seconds['plain.jsonl']:.1f}") for name, value in seconds.items())
    print_table(("Read from", "Seconds", "Times plain JSON Lines"), rows)


if __name__ == "__main__":
    main()
