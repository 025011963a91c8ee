import pytest

from spacy_snowball.corpus.pages import main_text
from spacy_snowball.corpus.reading import read_corpus


def test_a_page_gives_its_main_text_in_paragraphs(write):
    path = write(
        "a.html",
        """<!DOCTYPE html><html><head><script>var x;</script></head><body>
        <nav><ul><li>Home</li><li>About</li></ul></nav>
        <article><h1>Firms</h1><p>M&uuml;ller &amp; Co is
        in <b>Köln</b>.</p><p>One<br>line<br> <br>Another</p></article><footer>Copyright</footer></body></html>""",
    )

    assert [document.text for document in read_corpus([path])] == [
        "Firms\n\nMüller & Co is in Köln.\n\nOne line\n\nAnother"
    ]


@pytest.mark.parametrize(
    ("html", "paragraphs"),
    [
        (
            "<table><tr><th>Name<th>City<tbody><tr><td><a href=a>Acme Corp</a><td><p>Oslo<p>Norway</table>",
            ["<tr> <th> Name <th> City", "<tr> <td> Acme Corp <td> Oslo Norway"],
        ),
        (
            "<UL><LI><a href=a>Acme</a>, <a href=b>Oslo</a><ol><li>Sales</ol><LI>Calder, Rome</UL>",
            ["<li> Acme, Oslo", "<li> Sales", "<li> Calder, Rome"],
        ),
        (
            "<dl><dt>Acme<dd>Oslo<dd>Bergen<dt>Calder<dd>Rome</dl>",
            ["<dt> Acme <dd> Oslo <dd> Bergen", "<dt> Calder <dd> Rome"],
        ),
    ],
)
def test_each_row_and_item_is_a_paragraph_with_its_tags(html, paragraphs):
    assert main_text(html).split("\n\n") == paragraphs


def test_a_list_of_bare_links_is_a_menu():
    story = "Acme grew last year. " * 20
    menu = "".join(f"<li><a href=/{n}>Section {n}</a> |</li>" for n in range(8))

    assert main_text(f"<article><ul>{menu}</ul><p>{story}</p></article>") == story.strip()


def test_a_table_that_lays_out_the_page_keeps_its_paragraphs_and_gives_no_tags():
    first, second = ("Acme grew last year. " * 30).strip(), ("Calder shrank again. " * 30).strip()

    assert (
        main_text(f"<table><tr><td></td><td><p>{first}</p><p>{second}</p></td></tr></table>") == f"{first}\n\n{second}"
    )


@pytest.mark.parametrize("html", ["", "<html><script>var x;</script></html>"])
def test_a_page_without_text_gives_none(html):
    assert main_text(html) == ""
