import shutil
import subprocess
import sys
import zipfile
from pathlib import Path

from toy import FIRMS, table, write
from weasel.util import load_project_config

ROOT = Path(__file__).parents[1]


def test_each_step_depends_only_on_shipped_files_and_earlier_outputs():
    project = load_project_config(ROOT)
    commands = {command["name"]: command for command in project["commands"]}

    for steps in project["workflows"].values():
        made = []
        for step in map(commands.get, steps):
            for needed in map(Path, step["deps"]):
                assert (ROOT / needed).is_file() or any(map(needed.is_relative_to, made)), (step["name"], needed)
            made += step.get("outputs", [])


def test_the_workflow_runs_on_the_users_own_files(toy_files, workspace):
    shutil.copy(ROOT / "project.yml", workspace)
    shutil.copytree(ROOT / "configs", "configs")
    write("my gold.csv", "firm,town", *map(",".join, FIRMS.items()))
    variables = {"corpus": "toy.txt", "seeds": "seeds.csv", "gold": "my gold.csv", "model": "blank:en"}
    options = [part for name, value in variables.items() for part in (f"--vars.{name}", value)]

    subprocess.run([sys.executable, "-m", "spacy", "project", "run", "all", ".", *options], check=True)

    assert set(table("output/learned")) == set(FIRMS.items())
    assert Path("output/compared/comparison.html").is_file()
    with zipfile.ZipFile(*Path("output/package").glob("*.whl")) as wheel:
        (metadata,) = (wheel.read(name) for name in wheel.namelist() if name.endswith("METADATA"))
    assert b"Requires-Dist: spacy-snowball" in metadata


def test_the_project_passes_a_meaning_on(toy_files, workspace):
    shutil.copy(ROOT / "project.yml", workspace)
    shutil.copytree(ROOT / "configs", "configs")
    variables = {"corpus": "toy.txt", "seeds": "seeds.csv", "meaning": "{firm} is based in {town}", "model": "blank:en"}
    options = [part for name, value in variables.items() for part in (f"--vars.{name}", value)]

    subprocess.run([sys.executable, "-m", "spacy", "project", "run", "bootstrap", ".", *options], check=True)

    assert '"reader": ' in Path("output/learned/evidence.jsonl").read_text(encoding="utf8")
