"""Learn from ten copies of the largest corpus, each with other names.

python benchmarks/scale.py TASKS SCORER
"""

import json
import re
from collections.abc import Iterator, Sequence
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory

from harness import COMMAND, measure, print_table, tasks_from_command_line

from spacy_snowball.corpus.reading import read_corpus
from spacy_snowball.lang.lexicon import lexicon

ENDINGS = ("", "a", "en", "ix", "o", "ar", "us", "el", "on", "ic")
CAPITALISED = re.compile(r"\b([A-Z][a-z]{3,})\b")


def copies(texts: Sequence[str]) -> Iterator[str]:
    """Give each capitalised word an ending, unless it is a common word, a place or a given name."""
    language = lexicon("en")
    kept = {word for text in texts for word in text.split() if word.islower()}
    kept |= {word for name in (*language.gazetteer.places, *language.gazetteer.adjectives) for word in name.split()}
    kept |= {*language.genders, *language.calendar, *language.shortened, *language.titles}
    for ending in ENDINGS:
        varied = cache(lambda word, ending=ending: word if word.lower() in kept else word + ending)
        for text in texts:
            parts = CAPITALISED.split(text)
            parts[1::2] = map(varied, parts[1::2])
            yield "".join(parts)


def main() -> None:
    task = tasks_from_command_line(__doc__)["headquarters"]
    texts = [document.text for document in read_corpus([task.corpus])]
    with TemporaryDirectory() as folder:
        with (corpus := Path(folder, "corpus.jsonl")).open("w") as file:
            file.writelines(json.dumps({"text": text}) + "\n" for text in copies(texts))
        seeds = task.folder.absolute() / "seeds.csv"
        cost = measure(*COMMAND, "learn", corpus, "--seeds", seeds, "-o", "out", "--jobs", 1, cwd=Path(folder))
        cached = sum(path.stat().st_size for path in Path(folder, ".snowball_cache", "entries").iterdir())
    words = len(ENDINGS) * sum(len(text.split()) for text in texts)
    row = (words / 1e6, cost.cpu / 60, cost.megabytes / 1024, cached / 2**30)
    print_table(("Million words", "CPU minutes", "Peak GB", "Cache GB"), [[f"{one:.1f}" for one in row]])


if __name__ == "__main__":
    main()
