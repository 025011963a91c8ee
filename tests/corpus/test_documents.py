"""PDF, Word, e-mail, Parquet, and workbooks as people type them."""

import mailbox
from datetime import datetime
from email.message import EmailMessage
from pathlib import Path

import docx
import openpyxl
import pandas as pd
import pytest

from spacy_snowball.corpus.examples import read_examples
from spacy_snowball.corpus.reading import read_corpus
from spacy_snowball.errors import SnowballError


def read(path):
    return [(document.id, document.text.strip()) for document in read_corpus(path)]


def test_each_page_of_a_pdf_is_a_document(write, browser):
    page = browser.new_page()
    page.set_content("<p style='break-after: page'>Norvane is in Oslo.</p><p>Calder is in Zürich.</p>")
    write("a.pdf", page.pdf())
    page.close()

    assert read("a.pdf") == [("a.pdf:1", "Norvane is in Oslo."), ("a.pdf:2", "Calder is in Zürich.")]


def test_a_word_file_gives_its_paragraphs_and_tables_in_order(write):
    document = docx.Document()
    document.add_paragraph("Our clients")
    for cell, text in zip(document.add_table(1, 2).rows[0].cells, ["Acme", "Oslo"], strict=True):
        cell.text = text
    document.add_paragraph("The end.")
    document.save("a.docx")

    assert read("a.docx") == [("a.docx", "Our clients\n\n<tr> <td> Acme <td> Oslo\n\nThe end.")]


def test_mail_gives_its_subject_and_body_without_attachments(write):
    plain, html = EmailMessage(), EmailMessage()
    plain["Subject"] = "Köln"
    plain.set_content("Müller is in Köln.", charset="latin-1", cte="quoted-printable")
    plain.add_attachment("A secret.", filename="secret.txt")
    html.set_content("<html><body><p>Acme is in <b>Oslo</b>.</p></body></html>", subtype="html")
    write("a.eml", plain.as_bytes())
    box = mailbox.mbox("a.mbox")
    for message in (plain, html):
        box.add(message)
    box.close()

    assert read("a.eml") == [("a.eml", "Köln\n\nMüller is in Köln.")]
    assert read("a.mbox") == [("a.mbox:1", "Köln\n\nMüller is in Köln."), ("a.mbox:2", "Acme is in Oslo.")]


def test_each_row_of_a_parquet_file_is_a_document(write):
    pd.DataFrame({"Text": ["One.", None, "Three."], "day": [datetime(2020, 1, 1)] * 3}).to_parquet("a.parquet")

    assert read("a.parquet") == [("a.parquet:1", "One."), ("a.parquet:3", "Three.")]
    assert next(read_corpus("a.parquet")).fields == {"day": "2020-01-01 00:00:00"}


@pytest.mark.parametrize("name", ["a.pdf", "a.docx", "a.parquet"])
def test_a_damaged_file_is_named(write, name):
    with pytest.raises(SnowballError, match=f"{name} cannot be read as"):
        read(write(name, "This is only text."))


@pytest.mark.parametrize(
    ("value", "form", "typed"),
    [
        (0.12, "0%", "12%"),
        (0.075, "0.00%", "7.5%"),
        (datetime(1998, 3, 1), "mmm-yy", "March 1998"),
        (datetime(1998, 3, 1), "[$-409]mmmm\\ yyyy;@", "March 1998"),
        (datetime(1998, 3, 5), "d-mmm-yy", "1998-03-05"),
        (1500, '"$"#,##0_);[Red]("$"#,##0)', "$1500"),
        (1500, "#,##0 [$€-407]", "€1500"),
        (1998, "General", "1998"),
    ],
)
def test_a_cell_of_the_visible_sheet_is_read_as_it_was_typed(write, value, form, typed):
    workbook = openpyxl.Workbook()
    workbook.active.append(["old", "older"])
    sheet = workbook.create_sheet()
    sheet["B2"], sheet["C2"], sheet["B3"], sheet["C3"] = "firm", "what", "Acme", value
    sheet["C3"].number_format = form
    workbook.active = 1
    workbook.worksheets[0].sheet_state = "hidden"
    workbook.save("a.xlsx")

    assert read_examples(Path("a.xlsx")).rows == (("Acme", typed),)


@pytest.mark.parametrize("stray", ["<TITLE>Markets</TITLE> <DATE>May 3</DATE>", "By <A>Me</A> in <B>May</B>\nMore."])
def test_one_line_of_tags_does_not_make_tagged_sentences(write, stray):
    (document,) = read_corpus(write("a.txt", f"{stray}\nAcme is in Oslo.\n"))

    assert document.spans is None


def test_a_tag_may_be_in_mixed_case(write):
    (document,) = read_corpus(write("a.txt", "<ORG>Acme</ORG> began in <Year>1911</Year>"))

    assert document.spans == ((0, 4, "ORG"), (14, 18, "Year"))
