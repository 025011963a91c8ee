import io
from dataclasses import replace

import pytest

from spacy_snowball.cli.terminal import CONTROLS, ask, describe_row, numbered


@pytest.fixture
def converse(monkeypatch, capsys):
    def run(typed, *question):
        monkeypatch.setattr("sys.stdin", io.StringIO(typed))
        monkeypatch.setenv("COLUMNS", "200")
        return ask(*question), capsys.readouterr().out

    return run


@pytest.mark.parametrize(("typed", "choice"), [("y\n", "yes"), (" NO \n", "no"), ("what\n\nu\n", "undo"), ("", "quit")])
def test_a_choice_is_read_by_key_or_name_and_the_end_of_input_quits(converse, typed, choice):
    assert converse(typed, "True?")[0] == choice


def test_other_choices_go_by_number(converse):
    assert converse("2\n", "Which role?", (), numbered(["victim", "target"]) | CONTROLS)[0] == "target"


def test_markup_and_escape_codes_stay_text(converse, make_row):
    row = make_row("[/red]A:smile:", "B\x1b[2J")

    _, shown = converse("y\n", describe_row(["[b]", "c"], row.cells), row.evidence * 2)

    assert "[b]: [/red]A:smile:" in shown
    assert shown.count("[[/red]A:smile:], based in [B [2J], grew.") == 1
    assert "\x1b" not in shown


def test_a_long_sentence_is_cut_around_its_arguments(converse, make_row):
    (mention,) = make_row("A", "B", middle=" and" * 500 + " ").evidence

    _, shown = converse("y\n", "True?", [replace(mention, sentence=mention.sentence + " more" * 500)])

    assert "[A] and" in shown
    assert "and [B], grew." in shown
    assert shown.count("…") == 2
    assert shown.count("and") < 100
