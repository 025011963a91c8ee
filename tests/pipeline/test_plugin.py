"""What only a fresh interpreter can show."""

import subprocess
import sys

from toy import NEW, fitted

FACTORIES = """
import sys, spacy
nlp = spacy.blank("en")
print(*sorted(name for name in sys.modules if name.startswith(("spacy_snowball", "scipy"))))
for name in ("names", "candidates", "vs", "smt", "relations", "roles"):
    nlp.add_pipe(f"snowball_{name}")
"""
SPAWN = f"""
import multiprocessing, sys, spacy
if __name__ == "__main__":
    multiprocessing.set_start_method("spawn")
    for doc in spacy.load(sys.argv[1]).pipe([{NEW!r}] * 4, n_process=2, batch_size=1):
        print(*doc._.relations[0].args)
"""


def python(*arguments):
    return subprocess.run([sys.executable, *arguments], stdout=subprocess.PIPE, text=True, check=True).stdout


def test_spacy_finds_every_factory_and_imports_nothing_else_until_one_is_used():
    assert python("-c", FACTORIES).split() == [
        "spacy_snowball",
        "spacy_snowball.config",
        "spacy_snowball.errors",
        "spacy_snowball.pipeline",
        "spacy_snowball.pipeline.factories",
    ]


def test_relations_come_back_from_spawned_workers(tmp_path):
    fitted().to_disk(tmp_path / "model")
    (tmp_path / "script.py").write_text(SPAWN)

    assert python(tmp_path / "script.py", tmp_path / "model").splitlines() == ["Sorrel Denver"] * 4
