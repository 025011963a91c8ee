import pytest

from spacy_snowball.errors import SnowballError
from spacy_snowball.output.answers import Answer, Answers

YES = Answer("row", ("Calder", "Zürich"), "yes")
NO = Answer("row", ("Calder", "Zürich"), "no")
AWKWARD = Answer("row", ('=A; "B"', "Malmö,\nSweden"), "no")


@pytest.fixture
def path(tmp_path):
    return tmp_path / "answers.csv"


def save(path, *answers):
    for answer in answers:
        Answers(path).add(answer)


def test_answers_of_every_kind_read_back(path):
    answers = [YES, AWKWARD, Answer("pattern", (" [1] was shot ",), "Victim"), Answer("same", ("A", "B"), "yes")]
    save(path, *answers)

    assert list(Answers(path)) == answers
    assert "\"'=A" in path.read_text("utf8")


def test_a_later_line_overrides_an_earlier_one_whichever_name_is_first(path):
    save(path, YES, NO, Answer("same", ("A", "B"), "yes"), Answer("same", ("B", "A"), "no"))

    assert Answers(path).verdicts("row") == {("Calder", "Zürich"): "no"}
    assert Answers(path).verdicts("same") == {("B", "A"): "no"}


def test_undo_brings_back_the_earlier_answer_and_lasts(path):
    save(path, YES, NO)

    assert Answers(path).undo() == NO
    assert list(Answers(path)) == [YES]
    assert Answers(path).undo() == YES
    assert Answers(path).undo() is None


def test_a_line_torn_at_any_byte_loses_nothing_else_and_invents_nothing(path):
    save(path, YES)
    before = path.read_bytes()
    last = Answer("row", ("Tessaro", "Malmö, Sweden"), "no")
    save(path, last)
    whole = path.read_bytes()

    for end in range(len(before), len(whole) - 1):
        path.write_bytes(whole[:end])
        answers = Answers(path, columns=2)
        assert list(answers) == [YES]
        answers.add(last)
        assert path.read_bytes() == whole


@pytest.mark.parametrize(
    "text",
    [
        "row, Yes, Calder, Zürich",
        "# checked\n\nrow,yes,Calder,Zürich\n",
        "\ufeffkind;verdict;subject;;\r\nformat;1;;;\r\nrow;yes;Calder;Zürich;\r\n;;;;\r\n",
        "sep=;\r\nMy answers;;\r\n;;\r\nKind;Verdict;Subject\r\nrow;yes;Calder;Zürich\r\n",
        "row,yes,Calder,Zürich\nkind,verdict,subject\n",
        "kind\tverdict\tsubject\nrow\tyes\tCalder\tZürich\n",
    ],
)
def test_a_file_from_an_editor_or_a_spreadsheet_can_be_read_and_added_to(path, text):
    path.write_bytes(text.encode())

    save(path, AWKWARD)

    assert list(Answers(path)) == [YES, AWKWARD]


@pytest.mark.parametrize(
    ("line", "message"),
    [
        (b"row,maybe,A,B", "yes or no, but is 'maybe'"),
        (b"rows,yes,A,B", "but is 'rows'"),
        (b"row,yes,A,Redmond, Wash.", "quotes around"),
        (b"row,yes,,B", "missing"),
        (b'row,yes,"A,B', "quotes do not pair"),
        (b"same,yes,A", "about 2 cell"),
        (b"row,yes,\xc3\xa9,Z\xfcrich", "CSV UTF-8"),
        (b"format,2", "Upgrade"),
    ],
)
def test_a_bad_line_is_named(path, line, message):
    path.write_bytes(b"kind,verdict,subject\n" + line)

    with pytest.raises(SnowballError, match=f"Line 2 of .*answers.csv: .*{message}"):
        Answers(path, columns=2)


def test_odd_spaces_do_not_change_what_an_answer_is_about():
    assert Answer("pattern", ("[1]\u00a0of  [2] ",), "no").subject == ("[1] of [2]",)
