import io
import shlex
import shutil
from contextvars import copy_context
from pathlib import Path

import pytest
from playwright.sync_api import sync_playwright
from toy import SEEDS, TEXTS, tagged, write

import spacy_snowball
from spacy_snowball.cli import main

ASSETS = Path(__file__).parents[1] / "assets"


@pytest.fixture(scope="session")
def shared_cache(tmp_path_factory):
    return tmp_path_factory.mktemp("cache")


@pytest.fixture
def workspace(tmp_path, monkeypatch, shared_cache):
    """Work in a folder that has only a copy of assets/, and the cache that all tests share."""
    shutil.copytree(ASSETS, tmp_path / "assets")
    (tmp_path / ".snowball_cache").symlink_to(shared_cache)
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("COLUMNS", "200")
    return tmp_path


@pytest.fixture
def toy_files(workspace):
    write("toy.txt", *map(tagged, TEXTS))
    write("seeds.csv", "firm,town", *map(",".join, SEEDS))


@pytest.fixture
def command(workspace, capsys, monkeypatch):
    """Return a function that runs a command line in this process, and gives its exit code and what it printed."""

    def command(line, typed=""):
        monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(typed.encode())))
        with pytest.raises(SystemExit) as stop:
            copy_context().run(main, shlex.split(line, comments=True))
        return stop.value.code, " ".join("".join(capsys.readouterr()).split())

    return command


@pytest.fixture
def succeeds(command):
    """Return a function that runs a command line and gives what it printed."""

    def succeeds(line, typed=""):
        code, printed = command(line, typed)
        assert code == 0, f"{line}: {code} {printed}"
        return printed

    return succeeds


@pytest.fixture
def fails(command):
    """Return a function that runs a command line and gives its error. Python prints that, and exits with 1."""

    def fails(line):
        code, _ = command(line)
        assert str(code).startswith("Error: ")
        return code

    return fails


@pytest.fixture(scope="session")
def headquarters(tmp_path_factory, shared_cache):
    """The output of `learn` on the example data. Do not change it."""
    folder = tmp_path_factory.mktemp("headquarters")
    spacy_snowball.learn(ASSETS / "corpus.jsonl", ASSETS / "seeds.csv", folder, cache=shared_cache)
    return folder


@pytest.fixture
def run_folder(workspace, headquarters):
    """A copy of that output, as `run`."""
    return shutil.copytree(headquarters, workspace / "run")


@pytest.fixture(scope="module")
def browser():
    executable = next(filter(None, map(shutil.which, ["chromium", "chromium-browser", "google-chrome"])), None)
    if executable is None:
        pytest.skip("Chromium is not on PATH")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=executable)
