import errno
import subprocess
import sys
from pathlib import Path

import pytest

from spacy_snowball.corpus.files import MANIFEST
from spacy_snowball.errors import SnowballError
from spacy_snowball.output.folder import check_output, replacing


def put(folder, files):
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text)


def run(output, files):
    with replacing(output) as scratch:
        put(scratch, files)


def contents(folder):
    files = (path for path in folder.rglob("*") if path.is_file() and path.name != MANIFEST and path.suffix != ".lock")
    return {path.relative_to(folder).as_posix(): path.read_text() for path in files}


FIRST = {"table.csv": "1", "patterns.csv": "1", "model/old": "1"}
SECOND = {"table.csv": "2", "model/new": "2"}


def test_stale_outputs_go_and_the_users_files_stay(tmp_path):
    users = {"answers.csv": "mine", "sample.csv": "mine", "notes/a.txt": "mine", "fills.csv": "mine"}
    run(tmp_path, FIRST)
    put(tmp_path, users)

    check_output(tmp_path)
    run(tmp_path, SECOND)

    assert contents(tmp_path) == SECOND | users


def test_a_full_disk_leaves_the_earlier_output(tmp_path):
    run(tmp_path, FIRST)

    with pytest.raises(SnowballError, match="No space left"), replacing(tmp_path) as scratch:
        put(scratch, SECOND)
        raise OSError(errno.ENOSPC, "No space left on device")

    assert contents(tmp_path) == FIRST


def test_a_file_that_cannot_be_moved_puts_the_others_back(tmp_path, monkeypatch):
    run(tmp_path, FIRST)
    rename = Path.rename

    def rename_unless_open(source, target):
        if source == tmp_path / "table.csv":
            raise PermissionError("in use")
        return rename(source, target)

    monkeypatch.setattr(Path, "rename", rename_unless_open)
    with pytest.raises(SnowballError, match="in use"):
        run(tmp_path, SECOND)

    assert contents(tmp_path) == FIRST


def test_a_killed_run_leaves_the_earlier_output_and_the_next_tidies_up(tmp_path):
    run(tmp_path, FIRST)
    script = """
import os, pathlib, sys
from spacy_snowball.output.folder import replacing
with replacing(pathlib.Path(sys.argv[1])) as scratch:
    (scratch / "table.csv").write_text("half")
    os._exit(9)
"""
    assert subprocess.run([sys.executable, "-c", script, tmp_path]).returncode == 9
    assert contents(tmp_path).items() > FIRST.items()

    run(tmp_path, SECOND)

    assert contents(tmp_path) == SECOND


@pytest.mark.parametrize("name", ["thesis.docx", "table.csv", "model/weights"])
def test_a_folder_of_someones_other_files_is_refused(tmp_path, name):
    put(tmp_path, {"answers.csv": "", ".snowball_cache/x": "", "cache/entries/x": "", "cache/.gitignore": ""})
    check_output(tmp_path)
    put(tmp_path, {name: "mine"})

    with pytest.raises(SnowballError, match=name.split("/")[0]):
        check_output(tmp_path)


@pytest.mark.parametrize("output", ["file", "file/below"])
def test_a_file_is_no_output_folder(tmp_path, output):
    put(tmp_path, {"file": ""})

    with pytest.raises(SnowballError, match="is a file"):
        check_output(tmp_path / output)


def test_a_command_that_writes_no_model_cannot_replace_one(tmp_path):
    run(tmp_path, FIRST)

    with pytest.raises(SnowballError, match="learned model"):
        check_output(tmp_path, writes_model=False)
    with pytest.raises(SnowballError, match="learned model"):
        run(tmp_path, {"table.csv": "extracted"})

    assert contents(tmp_path) == FIRST
