from dataclasses import replace

import pytest

from spacy_snowball.output import report
from spacy_snowball.output.report import Plot, write_report
from spacy_snowball.result import MissingSeed, PatternSummary, Result


@pytest.fixture
def show(tmp_path, visit):
    def write_and_visit(result):
        write_report(tmp_path / "report.html", result)
        return visit(tmp_path / "report.html")

    return write_and_visit


def locations(page):
    return page.locator("#rows .item td:nth-child(2)").all_inner_texts()


def test_search_ignores_case_and_accents_and_headers_sort(show, result):
    page = show(result)
    assert locations(page) == ["Oslo", "Zürich", "Redmond, Wash."]

    page.click("#rows th:has-text('location') button")
    assert locations(page) == ["Oslo", "Redmond, Wash.", "Zürich"]
    page.click("#rows th:has-text('location') button")
    assert locations(page) == ["Zürich", "Redmond, Wash.", "Oslo"]
    page.fill("#rows input", "ZURICH cal")
    assert locations(page) == ["Zürich"]


def test_a_row_opens_to_its_sentence_and_its_path_and_a_pattern_to_its_examples(show, result):
    page = show(result)

    page.click("#rows .item:has-text('Tessaro')")
    page.press("#patterns .item:has-text('based in')", "Enter")

    assert page.locator("#rows blockquote p:first-child mark").all_inner_texts() == ["Tessaro", "Redmond, Wash."]
    path = page.locator(".path b").all_inner_texts()
    assert path == ["Tessaro · Redmond, Wash.", "Calder · Zürich", "Norvane · Oslo"]
    assert page.inner_text("#patterns .item td") == "organization, based in location"
    assert page.locator("#patterns blockquote").count() == 2
    assert "Quillon is never mentioned" in page.inner_text("#missing")
    assert page.locator("figure").count() == 3


def test_markup_stays_text_everywhere(show, make_row):
    text = "</script><!--<script></title><i id=x>&amp;\"'"
    row = make_row(text, "😀", middle=text)
    page = show(
        Result(
            label=text,
            columns=(text, "b"),
            rows=[replace(row, evidence=[replace(row.evidence[0], doc_id=text)])],
            patterns=[PatternSummary(text=row.pattern, learner=text, confidence=1, support=1)],
            missing_seeds=[MissingSeed(cells=(text,), reason=text)],
            notes={text: text},
        )
    )

    page.click("#rows .item")
    page.click("#patterns .item")

    assert page.locator("i").count() == 0
    assert page.inner_text("h1") == page.inner_text("dd") == text
    assert page.locator("#rows blockquote p:first-child mark").all_inner_texts() == [text, "😀"]


def test_a_large_table_is_paged_and_says_that_it_keeps_fewer_sentences(show, make_row, make_result, monkeypatch):
    monkeypatch.setattr(report, "SENTENCES_IN_ALL", 60)
    rows = [make_row("A", str(number)) for number in range(30)]
    evidence = [make_row("A", "B", middle=f" {number} ").evidence[0] for number in range(4)]
    page = show(make_result([replace(row, evidence=evidence) for row in rows]))
    page.set_viewport_size({"width": 360, "height": 700})

    page.click("#rows .next")
    page.click("#rows .item")

    assert locations(page) == ["25", "26", "27", "28", "29"]
    assert page.text_content(".detail h3") == "Best 2 of 4 mentions"
    assert page.evaluate("document.documentElement.scrollWidth") == 360


def test_a_row_may_have_more_cells_than_its_evidence_has_spans(show, make_row):
    row = make_row("Norvane", "Oslo")
    fill = replace(row, evidence=[replace(row.evidence[0], spans=((100, 107),), pattern="[1] grew")])
    page = show(Result(label="roles", columns=("role", "text"), rows=[fill]))

    page.click("#rows .item")

    assert page.locator("#rows mark").all_inner_texts() == ["Norvane", "…"]


def test_an_empty_table_still_has_a_page(show, make_result):
    assert show(make_result([])).inner_text("#rows .status") == "None"


@pytest.mark.parametrize(("top", "ticks"), [(0, [0, 1]), (7, [0, 2, 4, 6, 8]), (1100, [0, 500, 1000, 1500])])
def test_ticks_are_round_and_cover_the_data(top, ticks):
    assert list(Plot(title="", x_title="", labels=["a"], series={"s": [top]}).ticks) == ticks
