import inspect
import re
import subprocess
import sys
from pathlib import Path

import pytest
from typer.main import get_command

import spacy_snowball
from spacy_snowball import __version__
from spacy_snowball.cli import app
from spacy_snowball.config import STRATEGIES, ExtractOptions, LearnOptions, Resources

DOCS = Path(__file__).parents[2] / "docs"


def test_the_help_shows_the_real_defaults_and_choices(succeeds):
    assert "en_core_web_sm" in succeeds("learn --help")
    assert "|".join(STRATEGIES) in succeeds("learn --help")
    assert succeeds("--version") == __version__


def test_the_help_waits_for_no_heavy_import():
    done = subprocess.run([sys.executable, "-X", "importtime", "-m", "spacy_snowball", "--help"], capture_output=True)

    assert done.returncode == 0
    assert not re.findall(rb"\| +(spacy|numpy|scipy|jinja2)\n", done.stderr)


def test_a_bare_file_is_named_after_itself():
    assert LearnOptions(terms=["lists/titles.txt", "Drug=a=b.txt"]).terms == {
        "TITLES": Path("lists/titles.txt"),
        "Drug": Path("a=b.txt"),
    }


def test_the_reference_has_every_option():
    commands = get_command(app).commands
    commands["roles"] = commands["roles"].commands["learn"]
    flags = {flag for one in commands.values() for option in one.params for flag in option.opts if flag[:2] == "--"}

    assert flags - set(re.findall(r"--[\w-]+", (DOCS / "commands.md").read_text())) == set()


@pytest.mark.parametrize(
    ("function", "options"), [(spacy_snowball.learn, LearnOptions), (spacy_snowball.extract, ExtractOptions)]
)
def test_a_function_takes_its_commands_options_with_their_defaults(function, options):
    defaults = {name: one.default for name, one in inspect.signature(function).parameters.items()}

    assert defaults.keys() - {"corpus", "seeds", "columns", "output"} == {
        *options.model_fields,
        *Resources.model_fields,
    }
    assert options.among(defaults) == options()
    assert Resources.among(defaults | {"model": None}) == Resources()
