"""Run the benchmarks, and rewrite each table in the docs that has the same header as one that they print.

    NLTK_DATA=... python benchmarks/figures.py DATA TOOLS SENTENCES PEERS [--only quality speed ...]

DATA has tasks/, muc4/ and corpora/. TOOLS has the scorers score_table.py and score_roles.py. See docs/benchmarks.md.
"""

import argparse
import re
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).parent.parent
TABLE = re.compile(r"^(\|.*\n)(?:\|.*\n)+", re.MULTILINE)


def arguments(data: Path, tools: Path, sentences: Path, peers: Path) -> dict[str, list[Path]]:
    tasks, scorer, muc = data / "tasks", tools / "score_table.py", data / "muc4"
    stories = [muc / f"{name}.jsonl.xz" for name in ("train", "dev", "web")]
    return {
        "quality": [tasks, scorer, sentences],
        "unseen": [tasks, scorer],
        "meaning": [tasks, scorer],
        "ablation": [tasks, scorer],
        "speed": [tasks, scorer],
        "scale": [tasks, scorer],
        "peers": [tasks / "headquarters-1987", scorer, peers],
        "roles": [*stories, muc / "classes.csv", tools / "score_roles.py"],
        "readers": [data / "corpora" / "finance-2006.jsonl.xz"],
    }


def rewrite(printed: str) -> None:
    tables = {table[1]: table[0] for table in TABLE.finditer(printed)}
    unplaced = set(tables)
    for page in (ROOT / "README.md", *(ROOT / "docs").glob("*.md")):
        text = page.read_text(encoding="utf8")
        unplaced -= {table[1] for table in TABLE.finditer(text)}
        page.write_text(TABLE.sub(lambda table: tables.get(table[1], table[0]), text), encoding="utf8")
    for header in unplaced:
        print(f"No page has the table {header}", file=sys.stderr)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    for name in ("data", "tools", "sentences", "peers"):
        parser.add_argument(name, type=Path)
    parser.add_argument("--only", nargs="+", metavar="BENCHMARK")
    paths = parser.parse_args()
    for name, given in arguments(paths.data, paths.tools, paths.sentences, paths.peers).items():
        if not paths.only or name in paths.only:
            command = [sys.executable, ROOT / "benchmarks" / f"{name}.py", *given]
            printed = subprocess.run(command, stdout=subprocess.PIPE, text=True, check=True).stdout
            print(printed, flush=True)
            rewrite(printed)


if __name__ == "__main__":
    main()
