from pathlib import Path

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
