from pathlib import Path

import pytest

from spacy_snowball.corpus.examples import Examples, parse_examples, read_examples
from spacy_snowball.corpus.tables import read_rows, read_terms
from spacy_snowball.errors import SnowballError

ROWS = (("O'Neill AS", "Oslo"), ("Müller", "Redmond, Wash."))
CLEAN = Examples(("firm", "city"), ROWS)
BODY = 'O\'Neill AS,Oslo\nMüller,"Redmond, Wash."\n'


@pytest.mark.parametrize(
    "content",
    [
        f"firm,city\n{BODY}",
        f"\ufefffirm,city\n\n,\n{BODY}".replace("\n", "\r\n"),
        f"My seeds\n# a comment, too\nfirm,city\n{BODY}",
        f"Seeds, March 2024, draft\n\nfirm,city\n{BODY}",
        f"```csv\nfirm,city\n{BODY}```",
        f"firm,city\n{BODY}firm,city\n{BODY}",
        "firm;city\nO'Neill AS;Oslo\nMüller;Redmond, Wash.",
        "\tfirm\t\tcity\t\n\tO'Neill AS\t\tOslo\t\n\tMüller\t\tRedmond, Wash.",
        "| firm | city |\n|---|---|\n| O'Neill AS | Oslo |\n| Müller | Redmond, Wash. |",
        "firm, city\nO’Neill\u00a0AS, Oslo\u200b\nMu\u0308ller, “Redmond, Wash.”",
        ',firm,city\n0,O\'Neill AS,Oslo\n1,Müller,"Redmond, Wash."',
        'firm,city,confidence,mentions\nO\'Neill AS,Oslo,0.9,3\nMüller,"Redmond, Wash.",0.8,',
        '{"firm": "O\'Neill AS", "city": "Oslo"}\n{"city": "Redmond, Wash.", "firm": "Müller"}',
        '[["firm", "city"], ["O\'Neill AS", "Oslo"], ["Müller", "Redmond, Wash."]]',
    ],
)
def test_a_file_as_people_save_it_reads_like_a_clean_one(write, content):
    assert read_examples(write("seeds.csv", content)) == CLEAN


def test_a_workbook_is_read_from_its_table_with_numbers_as_typed(write_workbook):
    path = write_workbook("s.xlsx", Notes=[["Read me"]], Seeds=[["Founded"], [], ["firm", "year"], ["Acme", 1998]])

    assert read_examples(path) == Examples(("firm", "year"), (("Acme", "1998"),))


def test_only_the_apostrophe_that_guards_a_formula_is_removed(write):
    assert read_examples(write("t.csv", "firm,city\n'@Home,'s-Gravenhage")).rows == (("@Home", "'s-Gravenhage"),)


def test_a_first_row_that_could_be_either_is_kept_at_hand(write):
    examples = read_examples(write("seeds.csv", BODY))

    assert examples == Examples(ROWS[0], ROWS[1:], header_may_be_a_row=True)
    assert examples.with_header_as_row() == Examples(("arg1", "arg2"), ROWS)


@pytest.mark.parametrize(
    ("content", "rows", "doubtful"),
    [
        ("Firm,City\nAcme,Oslo", 1, True),
        ("drug,effect\naspirin,ulcers", 1, True),
        ("aspirin,ulcers\nNSAIDs,bleeding", 1, True),
        ("arg1,arg2\naspirin,ulcers", 1, False),
        ("Acme,Oslo", 1, False),
        ("Acme,Oslo\nCalder,Oslo", 2, False),
        ("Acme,1998\nCalder,2001", 2, False),
        ("person,title,firm\nAda Berg,chair,Acme", 1, False),
    ],
)
def test_plain_cases_of_a_header_or_none_are_settled(write, content, rows, doubtful):
    examples = read_examples(write("seeds.csv", content))

    assert (len(examples.rows), examples.header_may_be_a_row) == (rows, doubtful)


def test_a_title_that_could_be_half_a_seed_is_reported(write, caplog):
    read_examples(write("seeds.csv", f"Acme\n{BODY}"))

    assert "above line 2 was taken for a title" in caplog.text


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "is empty"),
        ("arg1,arg2\n", "a header but no example"),
        ("firm\nAcme\nCalder", "only one name"),
        ("firm,city\n\n,Oslo", "line 3: .* has no value for 'firm'"),
        ("firm,city\nAcme,Redmond, Wash.\nCalder,Reno, Nev.", "line 2: .* 3 cells for 2 columns"),
        ("firm,,city\nAcme,Chair,Oslo", "column 2 is empty"),
        ('{"firm": "Acme", "city": "Oslo"}\n["Calder", "Rome"]', "line 2: .* is not a row"),
    ],
)
def test_a_bad_table_gets_a_message_that_names_the_cause(write, content, message):
    with pytest.raises(SnowballError, match=f"seeds.csv.*{message}"):
        read_examples(write("seeds.csv", content))


def test_a_missing_file_is_named():
    with pytest.raises(SnowballError, match=r"Cannot read nothing\.csv: no such file"):
        read_examples(Path("nothing.csv"))


@pytest.mark.parametrize("second", ["Müller;Redmond, Wash.", 'Müller, "Redmond, Wash."'])
def test_rows_can_be_typed_on_the_command_line(second):
    assert parse_examples(["O'Neill AS,Oslo", second]) == Examples(("arg1", "arg2"), ROWS)


@pytest.mark.parametrize(
    ("texts", "message"),
    [(["Acme,Oslo", "Müller,Redmond, Wash."], "Example 2: .* in quotes"), (["Acme"], "only one name"), ([], "No ex")],
)
def test_typed_rows_must_be_alike(texts, message):
    with pytest.raises(SnowballError, match=message):
        parse_examples(texts)


def test_other_tables_come_as_rows_of_one_width(write):
    path = write("classes.csv", "Classes\n\nclass;extract;words\nbuyer;yes\n")

    assert read_rows(path) == [["class", "extract", "words"], ["buyer", "yes", ""]]


def test_terms_are_whole_lines(write):
    assert read_terms(write("terms.txt", "# drugs\naspirin\n\n1,2-diol\naspirin\n")) == ["aspirin", "1,2-diol"]


def test_an_empty_list_of_terms_is_refused(write):
    with pytest.raises(SnowballError, match="one term a line"):
        read_terms(write("terms.txt", "# none yet\n"))


def test_a_workbook_may_have_a_sheet_of_notes_but_not_a_second_table(write_workbook):
    seeds, old = [["firm", "city"], ["Acme", "Oslo"]], [["firm", "city"], ["Bolt", "Ulm"]]

    assert read_examples(write_workbook("a.xlsx", Notes=[["To do"]], New=seeds)).rows == (("Acme", "Oslo"),)
    with pytest.raises(SnowballError, match="each of the sheets 'Old', 'New'"):
        read_examples(write_workbook("b.xlsx", Old=old, New=seeds))
