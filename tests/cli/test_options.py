import re
import subprocess
import sys
from pathlib import Path

from typer.main import get_command

from spacy_snowball import __version__
from spacy_snowball.bootstrap.strategies import STRATEGIES
from spacy_snowball.cli import app, options
from spacy_snowball.compute.cache import DEFAULT_CACHE
from spacy_snowball.compute.pipelines import DEFAULT_MODEL

DOCS = Path(__file__).parents[2] / "docs"


def test_the_help_shows_the_real_defaults_and_choices(succeeds):
    assert (options.DEFAULT_MODEL, options.DEFAULT_CACHE) == (DEFAULT_MODEL, DEFAULT_CACHE)
    assert "|".join(STRATEGIES) in succeeds("learn --help")
    assert succeeds("--version") == __version__


def test_the_help_waits_for_no_heavy_import():
    done = subprocess.run([sys.executable, "-X", "importtime", "-m", "spacy_snowball", "--help"], capture_output=True)

    assert done.returncode == 0
    assert not re.findall(rb"\| +(spacy|numpy|scipy|jinja2)\n", done.stderr)


def test_a_bare_file_is_named_after_itself():
    assert options.term_files(["lists/titles.txt", "Drug=a=b.txt"]) == {"TITLES": "lists/titles.txt", "Drug": "a=b.txt"}


def test_the_reference_has_every_option():
    commands = get_command(app).commands
    commands["roles"] = commands["roles"].commands["learn"]
    flags = {flag for one in commands.values() for option in one.params for flag in option.opts if flag[:2] == "--"}

    assert flags - set(re.findall(r"--[\w-]+", (DOCS / "commands.md").read_text())) == set()
