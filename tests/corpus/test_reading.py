import bz2
import gzip
import io
import lzma
from pathlib import Path

import pytest

from spacy_snowball.corpus import files
from spacy_snowball.corpus.reading import read_corpus
from spacy_snowball.errors import SnowballError


def read(*sources):
    return [(document.id, document.text) for document in read_corpus(sources)]


def test_a_folder_is_read_in_order_with_paths_as_ids_and_line_ends_kept(write):
    write("news/b.txt", "\ufeffTwo\r\nlines.\r\n")
    write("news/a/ONE.TXT", "One.")
    write("news/c", "Three.")

    assert read("news") == [("news/a/ONE.TXT", "One."), ("news/b.txt", "Two\r\nlines.\r\n"), ("news/c", "Three.")]


def test_a_glob_takes_the_suffix_that_it_names(write):
    write("news/2020/a.dat", "One.")
    write("news/b.txt", "Two.")

    assert read("news/**/*.dat") == [("news/2020/a.dat", "One.")]


def test_a_name_with_brackets_is_no_glob(write):
    assert read(write("a[1].txt", "One.")) == [("a[1].txt", "One.")]


def test_a_file_reached_twice_or_through_a_loop_is_read_once(write):
    write("news/a.txt", "One.")
    Path("news/loop").symlink_to(Path("news").resolve())

    assert read("news", "news/*.txt") == [("news/a.txt", "One.")]


def test_whatever_is_left_out_is_summarised(write, caplog):
    for name in ["1.png", "2.png", "3.png", "4.png", ".hidden.txt", "a.txt"]:
        write(f"n/{name}", "Text.")
    write("n/blank.txt", " \n")
    write("n/empty.txt", "")

    assert read("n") == [("n/a.txt", "Text.")]
    assert caplog.messages == [
        "Hidden files and folders left out: 1 (n/.hidden.txt).",
        "Files left out, as their format is not one that can be read: 4 (n/1.png, n/2.png, n/3.png, …).",
        "Documents left out, as they have no text: 1 (n/blank.txt).",
        "Files that hold no document: 1 (n/empty.txt).",
    ]


def test_an_empty_corpus_is_an_error_that_says_what_was_left_out(write):
    write("news/a.png", "PNG")

    with pytest.raises(SnowballError, match=r"no text in news.*a\.png"):
        read("news")


@pytest.mark.parametrize("missing", ["nothing.txt", "*.csv", ""])
def test_a_missing_source_is_reported_before_anything_is_read(write, missing):
    with pytest.raises(SnowballError, match="No file or folder matches"):
        next(read_corpus([write("a.txt", "One."), missing]))


def test_missing_ids_name_the_line_and_repeated_ones_are_numbered(write, caplog):
    lines = ['{"id": 7, "text": "a"}', "", '{"text": "b"}', '{"id": "7#2", "text": "c"}', '{"id": 7.0, "text": "d"}']

    assert read(write("c.jsonl", "\n".join(lines))) == [("7", "a"), ("c.jsonl:3", "b"), ("7#2", "c"), ("7#3", "d")]
    assert "renamed" in caplog.text


@pytest.mark.parametrize(("suffix", "module"), [("gz", gzip), ("bz2", bz2), ("xz", lzma)])
def test_compressed_files_are_read_and_cut_ones_refused(write, suffix, module):
    data = module.compress("id,text\n1,Köln\n".encode())

    assert read(write(f"c.csv.{suffix}", data)) == [("1", "Köln")]
    with pytest.raises(SnowballError, match="is damaged"):
        read(write(f"c.csv.{suffix}", data[:-6]))


@pytest.mark.parametrize(
    "content",
    ['{"text": "Oslo"}\n', '[\n "Oslo"\n]', "id;text\n1;Oslo", "Oslo", "<html><p>Oslo</p></html>", "<LOC>Oslo</LOC>\n"],
)
def test_the_format_of_standard_input_is_seen_from_its_start(monkeypatch, content):
    monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(content.encode())))

    assert [text for _, text in read("-")] == ["Oslo"]


@pytest.mark.parametrize("encoding", ["cp1252", "utf-16", "utf-8", "utf-8-sig"])
@pytest.mark.parametrize("lines_before", [0, 5000])
def test_what_excel_and_notepad_write_is_read(write, encoding, lines_before):
    text = "Oslo\r\n" * lines_before + "Köln’s café"

    assert read(write("a.txt", text.encode(encoding))) == [("a.txt", text)]


@pytest.mark.parametrize(
    ("content", "line"),
    [("Köln\n".encode() + "Köln".encode("cp1252"), 2), ("Köln".encode("utf-16-le"), 1), ("москва".encode("cp1251"), 1)],
)
def test_other_encodings_name_the_file_and_the_line(write, content, line):
    with pytest.raises(SnowballError, match=rf"a\.txt, line {line}: not text in UTF-8"):
        read(write("a.txt", content))


def test_a_document_of_a_million_words_passes_and_one_past_the_limit_does_not(write):
    assert len(read(write("a.txt", "international " * 1_000_000))[0][1]) == 14_000_000
    with pytest.raises(SnowballError, match="limit of 20,000,000 characters"):
        read(write("a.txt", "international " * 1_500_000))


def test_a_line_past_the_limit_is_refused(write, monkeypatch):
    monkeypatch.setattr(files, "MAX_LINE_CHARACTERS", 20)

    with pytest.raises(SnowballError, match="line 2: longer than the limit of 20"):
        read(write("c.jsonl", '{"text": "a"}\n{"text": "a much longer one"}'))


@pytest.mark.parametrize("name", ["c.jsonl.xz", "c.spacy.xz"])
def test_a_decompression_bomb_is_refused_before_its_first_document(write, monkeypatch, name):
    monkeypatch.setattr(files, "EXPANSION_ALLOWANCE", 1000)

    with pytest.raises(SnowballError, match="decompresses to more than its limit"):
        next(read_corpus([write(name, lzma.compress(b'{"text": "a"}\n' * 100_000))]))


def test_a_first_line_that_could_be_prose_or_a_header_is_not_guessed_at(write):
    prose = "Images, text, and sound are sold by Acme.\nIt grew, and grew.\n"

    assert [text for _, text in read(write("story.txt", prose))] == [prose]
    with pytest.raises(SnowballError, match="story may be prose, or a table"):
        read(write("story", prose))
