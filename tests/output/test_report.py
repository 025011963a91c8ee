import csv
from dataclasses import replace

import pytest
from playwright.sync_api import expect

from spacy_snowball.output import report
from spacy_snowball.output.report import Plot, write_report
from spacy_snowball.result import MissingSeed, PatternSummary, Result, at_work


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
    page.fill("#rows [type=search]", "ZURICH cal")
    assert locations(page) == ["Zürich"]


def test_a_row_names_only_a_seed_that_has_its_pattern(show, result):
    page = show(result)

    page.click("#rows .item:has-text('Tessaro')")
    assert page.locator("#rows blockquote p:first-child mark").all_inner_texts() == ["Tessaro", "Redmond, Wash."]
    assert page.locator(".lesson").count() == 0

    page.click("#rows .item:has-text('Calder')")
    assert page.inner_text(".lesson blockquote p") == "Norvane, based in Oslo, grew."
    page.click(".lesson .link:has-text('Norvane')")
    assert locations(page) == ["Oslo"]
    assert "Quillon is never mentioned" in page.inner_text("#missing")


def test_a_pattern_leads_to_its_rows_and_a_row_to_its_pattern(show, result):
    page = show(result)

    page.press("#patterns .item:has-text('based in')", "Enter")
    page.click("text=Show its 2 rows")
    assert locations(page) == ["Oslo", "Zürich"]

    page.click("#rows >> text=Show all")
    page.click("#rows .item:has-text('Tessaro')")
    page.click("#rows blockquote .link")
    assert page.locator("#patterns .item .pattern").all_inner_texts() == ["organization of location"]


def test_a_pattern_with_two_roles_keeps_their_rows_apart(show, make_row):
    row = make_row("Norvane", "Oslo")
    roles = ["buyer", "buyer", "seller"]
    rows = [replace(row, cells=(str(n), role), role=role) for n, role in enumerate(roles)]
    patterns = [
        PatternSummary(text=row.pattern, learner=role, role=role, confidence=1, support=1) for role in roles[1:]
    ]
    page = show(Result(label="", columns=("doc_id", "role"), rows=rows, patterns=at_work(patterns, rows)))
    page.set_viewport_size({"width": 390, "height": 700})

    page.click("#patterns .item:has(td:text-is('seller'))")
    page.click("text=Show its 1 row")

    assert locations(page) == ["seller"]
    assert page.is_visible("#patterns td:text-is('buyer')")


def test_the_filter_goes_by_the_unrounded_confidence_and_the_download_has_those_rows(show, make_row, make_result):
    page = show(make_result([make_row('=A"1', "Zürich", 0.8), make_row("B", "Oslo", 0.79999)]))

    page.fill("#least", "0.8")
    with page.expect_download() as download:
        page.click("#download")

    assert locations(page) == ["Zürich"]
    lines = download.value.path().read_text(encoding="utf-8-sig").splitlines()
    assert list(csv.reader(lines))[1:] == [["'=A\"1", "Zürich", "0.8", "1"]]


@pytest.mark.parametrize("typed", ["OECD", "Amoco Corp.", "lodz"])
def test_search_finds_names_as_the_text_and_as_people_write_them(show, make_row, make_result, typed):
    found = replace(make_row("OECD", "Łódź"), cells=("Amoco Corp", "Łódź"))
    page = show(make_result([found, make_row("Calder", "Oslo")]))

    page.fill("#rows [type=search]", typed)

    assert locations(page) == ["Łódź"]


def test_search_finds_a_pattern_as_it_is_shown_and_holds_after_back(show, result, tmp_path):
    page = show(result)
    (tmp_path / "other.html").write_text("<p>Elsewhere")

    page.fill("#patterns [type=search]", "organization of location")
    page.goto((tmp_path / "other.html").as_uri())
    page.go_back()

    expect(page.locator("#patterns .item .pattern")).to_have_text(["organization of location"])


def test_a_confirmed_row_is_no_seed(show, make_row, make_result):
    page = show(make_result([make_row("A", "B", round=0), make_row("C", "D", round=0, is_confirmed=True)]))

    assert page.locator(".badge").all_inner_texts() == ["seed", "confirmed"]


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
    assert page.inner_text("h1") == page.inner_text("#run dd") == text
    assert page.locator("#rows blockquote p:first-child mark").all_inner_texts() == [text, "😀"]


def test_a_large_table_is_paged_and_says_that_it_keeps_fewer_sentences(show, make_row, make_result, monkeypatch):
    monkeypatch.setattr(report, "SENTENCES_IN_ALL", 60)
    rows = [make_row("A", str(number)) for number in range(30)]
    evidence = [make_row("A", "B", middle=f" {number} ").evidence[0] for number in range(4)]
    page = show(make_result([replace(row, evidence=evidence) for row in rows]))
    page.set_viewport_size({"width": 360, "height": 700})

    page.click("#rows .last")
    page.click("#rows .item")

    assert locations(page) == ["25", "26", "27", "28", "29"]
    assert page.text_content(".detail h3") == "Best 2 of 4 mentions"
    assert page.evaluate("document.documentElement.scrollWidth") == 360


def test_a_row_may_have_more_cells_than_its_evidence_has_spans(show, make_row):
    row = make_row("Norvane", "Oslo")
    fill = replace(row, role="firm", evidence=[replace(row.evidence[0], spans=((100, 107),))])
    page = show(Result(label="roles", columns=("role", "text"), rows=[fill]))

    page.click("#rows .item")

    assert page.locator("#rows mark").all_inner_texts() == ["Norvane"]


def test_an_empty_table_still_has_a_page(show, make_result):
    assert show(make_result([])).inner_text("#rows .status") == "None"


@pytest.mark.parametrize(("top", "ticks"), [(0, [0, 1]), (7, [0, 2, 4, 6, 8]), (1100, [0, 500, 1000, 1500])])
def test_ticks_are_round_and_cover_the_data(top, ticks):
    assert list(Plot(title="", x_title="", labels=["a"], series={"s": [top]}).ticks) == ticks
