"""A dozen sentences about a few firms, with a ruler that knows their names, and readers for what a run writes."""

import csv
import json
import re
from pathlib import Path

import spacy

FIRMS = {"Norvane": "Oslo", "Calder": "Toronto", "Tessaro": "Milan", "Quillon": "Houston", "Halvern": "Detroit"}
SEEDS = [("Norvane", "Oslo"), ("Calder", "Toronto")]
TEXTS = [
    *(f"{firm}, based in {town}, grew." for firm, town in FIRMS.items()),
    *(f"{town}-based {firm} hired staff." for firm, town in FIRMS.items()),
    "Norvane sold vans to dealers from Lima.",
    "Calder sold vans to dealers from Miami.",
]
NEW = "Sorrel, based in Denver, grew."
NAMES = {"ORG": [*FIRMS, "Sorrel", "Ardmoor"], "GPE": [*FIRMS.values(), "Lima", "Miami", "Denver", "Boston"]}
PATTERNS = [{"label": label, "pattern": name} for label, names in NAMES.items() for name in names]


def ruler_pipeline():
    nlp = spacy.blank("en")
    nlp.add_pipe("entity_ruler").add_patterns(PATTERNS)
    return nlp


def fitted(**config):
    nlp = ruler_pipeline()
    nlp.add_pipe("snowball_relations", config=config).fit(nlp.pipe(TEXTS), SEEDS)
    return nlp


def found(doc):
    return [tuple(span.text for span in relation.args) for relation in doc._.relations]


def tagged(text):
    """Return a sentence in the format of Snowball and BREDS."""
    for label, names in NAMES.items():
        text = re.sub("|".join(names), rf"<{label}>\g<0></{label}>", text)
    return text


def write(path, *lines):
    Path(path).write_text("".join(f"{line}\n" for line in lines), encoding="utf8")


def write_corpus(path, texts):
    write(path, *(json.dumps({"id": str(n), "text": text}) for n, text in enumerate(texts)))


def records(path):
    return [json.loads(line) for line in Path(path).read_text(encoding="utf8").splitlines()]


def table(folder):
    """Return the confidence of each row, best first."""
    with Path(folder, "table.csv").open(encoding="utf-8-sig", newline="") as file:
        header, *rows = csv.reader(file)
    width = header.index("confidence")
    return {tuple(row[:width]): float(row[width]) for row in rows}
