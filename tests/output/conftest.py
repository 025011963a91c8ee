import pytest

from spacy_snowball.result import Evidence, MissingSeed, PatternSummary, Result, Round, Row


@pytest.fixture
def make_row():
    """Return a function that makes a row whose evidence is one sentence, 100 characters into document d1."""

    def make(first, second, confidence=0.9, middle=", based in ", **lineage):
        start = 100 + len(first) + len(middle)
        mention = Evidence(
            doc_id="d1",
            sentence=f"{first}{middle}{second}, grew.",
            sentence_start=100,
            spans=((100, 100 + len(first)), (start, start + len(second))),
            confidence=confidence,
            pattern=f"[1]{middle}[2]",
            scores={"vs": confidence},
        )
        return Row(cells=(first, second), confidence=confidence, evidence=[mention], pattern=mention.pattern, **lineage)

    return make


@pytest.fixture
def make_result():
    return lambda rows, **rest: Result(label="headquarters", columns=("organization", "location"), rows=rows, **rest)


@pytest.fixture
def result(make_row, make_result):
    return make_result(
        [
            make_row("Norvane", "Oslo", 1.0, round=0),
            make_row("Calder", "Zürich", 0.9, round=1),
            make_row("Tessaro", "Redmond, Wash.", 0.6, middle=" of "),
        ],
        patterns=[
            PatternSummary(text="[1], based in [2]", learner="vs", confidence=0.95, support=2, rows=2),
            PatternSummary(text="[1] of [2]", learner="vs", confidence=0.6, support=1, rows=1),
        ],
        rounds=[Round(patterns=1, promoted=1, believed=2), Round(patterns=2, promoted=0, believed=2)],
        missing_seeds=[MissingSeed(cells=("Quillon", "Houston"), reason="Quillon is never mentioned.")],
        min_confidence=0.5,
        notes={"Corpus": "3 documents"},
    )


@pytest.fixture
def visit(browser):
    """Return a function that opens a file. The test fails if the page throws, or asks for anything but itself."""
    page = browser.new_page(offline=True)
    errors, requests = [], []
    page.on("pageerror", lambda error: errors.append(error))
    page.on("request", lambda request: requests.append(request.url))

    def go(path):
        page.goto(path.as_uri())
        return page

    yield go
    page.close()
    assert (errors, [url for url in requests if not url.startswith(("file:", "blob:"))]) == ([], [])
