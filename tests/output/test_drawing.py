import spacy
from spacy.tokens import Span

from spacy_snowball.pipeline.drawing import render
from spacy_snowball.pipeline.records import Relation, register_extensions, set_relations


def test_only_sentences_with_relations_are_drawn_and_markup_stays_text(tmp_path, visit):
    register_extensions()
    nlp = spacy.blank("en")
    nlp.add_pipe("sentencizer")
    doc = nlp("Prices fell. Oslo hosts Norvane <i>now</i>.")
    assert render(doc) == "<p>No relations.</p>"
    args = (Span(doc, 5, len(doc) - 1, "<i>ORG"), Span(doc, 3, 4, "GPE"))
    set_relations(doc, [Relation(args=args, label="<i>HQ", confidence=0.9)])

    (tmp_path / "drawing.html").write_text(render(doc)._repr_html_())
    page = visit(tmp_path / "drawing.html")

    assert page.locator("i").count() == 0
    assert page.text_content(".displacy-label") == "<i>HQ 0.90"
    assert page.locator(".displacy-word").all_text_contents() == ["Oslo", args[0].text]
    assert page.locator("mark span").all_inner_texts() == ["GPE", "<i>ORG"]
    assert "Prices" not in page.inner_text("body")
