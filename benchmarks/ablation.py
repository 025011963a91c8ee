"""Take out each part of `auto` in turn, and see what the table loses.

python benchmarks/ablation.py TASKS SCORER
"""

from pathlib import Path
from statistics import mean
from tempfile import TemporaryDirectory

from harness import TUNING, print_table, tasks_from_command_line

TASKS = ("headquarters-1987", "side-effects", "work-for", "kill")
# Each part, and the settings that take it out.
PARTS = {
    "Nothing": "[auto]",
    "The costs of distance": "[patterns]\nlength_cost = 0\nstep_cost = 0\nskip_cost = 0",
    "Paths": "[auto]\nmax_parsed = 0",
    "Related words": "[patterns]\nshared_spread = 0",
    "Words in names": "[patterns]\nname_weight = 0",
    "Witnesses": "[loop]\nmax_rounds = 1",
    "Rivals within a document": "[auto]\nrivalry = 0",
}


def main() -> None:
    tasks = tasks_from_command_line(__doc__)
    rows = []
    with TemporaryDirectory() as folder:
        config = Path(folder, "settings.cfg")
        for part, settings in PARTS.items():
            config.write_text(settings)
            scores = {n: tasks[n].score(tasks[n].learn(Path(folder), config=config).rows) for n in (*TUNING, *TASKS)}
            wiki = (mean(scores[name][share] for name in TUNING) for share in ("f1", "precision"))
            rows.append((part, *wiki, *(scores[name]["f1"] for name in TASKS)))
    print_table(("Without", "`wiki-*` F1", "and precision", *(f"`{name}` F1" for name in TASKS)), rows)


if __name__ == "__main__":
    main()
