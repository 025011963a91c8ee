"""Files are read again only if something that decides their documents has changed."""

import os
from pathlib import Path

import pytest
from toy import TEXTS, tagged, write

from spacy_snowball.corpus import reading

LEARN = "learn news --seeds seeds.csv --output out --cache own"


@pytest.fixture
def files_read(toy_files, monkeypatch):
    Path("news").mkdir()
    Path("toy.txt").rename("news/toy.txt")
    Path("news/empty.txt").touch()
    names, read = [], reading._read_file
    monkeypatch.setattr(reading, "_read_file", lambda path, *rest: names.append(path.name) or read(path, *rest))
    return names


def test_a_second_run_reads_nothing_and_says_and_writes_the_same(succeeds, files_read, caplog):
    def run():
        caplog.clear()
        succeeds(LEARN)
        return [Path("out", name).read_bytes() for name in ("table.csv", "run.json")], caplog.messages

    run()
    files_read.clear()
    written, warnings = run()

    assert files_read == []
    assert warnings == ["Files that hold no document: 1 (news/empty.txt)."]
    for entry in Path("own/entries").iterdir():
        entry.unlink()
    assert run() == (written, warnings)


def test_a_changed_file_is_read_again_though_its_size_and_date_are_the_same(succeeds, files_read):
    succeeds(LEARN)
    before = (path := Path("news/toy.txt")).stat()
    name = Path("out/table.csv").read_text(encoding="utf-8-sig").splitlines()[-1].split(",")[0]
    path.write_text(path.read_text().replace(name, other := "Q" + name[1:]))
    os.utime(path, ns=(before.st_atime_ns, before.st_mtime_ns))

    succeeds(LEARN)

    assert f"{other}," in Path("out/table.csv").read_text()


def test_a_new_file_is_read_or_reported(succeeds, files_read, caplog):
    succeeds(LEARN)
    Path("news/photo.png").touch()
    succeeds(LEARN)
    write("news/more.txt", tagged(TEXTS[0]))

    assert "photo.png" in caplog.text
    assert f"{len(TEXTS) + 1} documents" in succeeds(LEARN)


def test_texts_that_were_dropped_from_the_cache_are_read_again(succeeds, files_read, caplog):
    succeeds(LEARN)
    for entry in Path("own/entries").iterdir():
        if entry.name.isalnum():
            entry.unlink()
    files_read.clear()
    caplog.clear()

    succeeds(LEARN)

    assert (files_read, len(caplog.messages)) == (["empty.txt", "toy.txt"], 1)
