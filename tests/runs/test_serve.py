"""`serve`, as a real process, in real browsers."""

import json
import re
import shutil
import signal
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from pathlib import Path

import pytest
from playwright.sync_api import expect
from selenium import webdriver
from selenium.webdriver.support.wait import WebDriverWait
from toy import table, write

from spacy_snowball import Question, Review
from spacy_snowball.output.answers import Answers
from spacy_snowball.review.server import make_app

SEATS = {(f"Firm{n}x", f"Town{n}x") for n in range(12)}
SHOPS = {(f"Firm{n}x", f"Town{n}x") for n in range(20, 28)}


@pytest.fixture
def too_broad(succeeds):
    """Two of the seeds also have a shop at their seat, so the table takes every shop for one."""
    shops = [*SHOPS, *sorted(SEATS)[:2]]
    lines = [f"<ORG>{firm}</ORG>, based in <GPE>{town}</GPE>, grew." for firm, town in SEATS]
    lines += [f"<ORG>{firm}</ORG> opened shops across <GPE>{town}</GPE> today." for firm, town in shops]
    lines += [f"<GPE>Port{n}x</GPE> had no more snow, a driver told <ORG>Paper{n}x</ORG>." for n in range(60)]
    write("news.txt", *sorted(lines))
    write("seeds.csv", "firm,town", *map(",".join, sorted(SEATS)[:3]))
    succeeds("learn news.txt --seeds seeds.csv --model blank:en -o run")
    assert set(table("run")) == SEATS | SHOPS


@contextmanager
def served(folder="run", stop=signal.SIGINT):
    command = [sys.executable, "-m", "spacy_snowball", "serve", folder, "--port", "0"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        try:
            yield re.search(r"http://\S+", server.stdout.readline())[0]
        finally:
            server.send_signal(stop)
            server.communicate()


@pytest.fixture
def page(browser):
    page, errors = browser.new_page(), []
    page.on("pageerror", lambda error: errors.append(error))
    yield page
    page.close()
    assert errors == []


def test_rejecting_a_pattern_narrows_the_table_and_outlasts_a_killed_server(too_broad, page):
    rows = page.locator("#rows .item")
    with served(stop=signal.SIGKILL) as address:
        page.goto(address)
        expect(rows).to_have_count(20)
        page.click("#patterns .item:has-text('opened') .mark.no")
        expect(page.locator("#changes")).to_contain_text("8 rows dropped")

    with served() as address:
        page.goto(address)
        expect(rows).to_have_count(12)
        expect(page.locator("#answers")).to_contain_text("opened")
        page.click("#rows .item:has-text('Firm5x') .mark.no")
        expect(rows).to_have_count(11)
        page.keyboard.press("u")
        expect(rows).to_have_count(12)
        page.fill("[name=one]", "Firm6x")
        page.fill("[name=other]", "Nobody")
        page.click("button:text-is('Join')")
        expect(page.locator("#changes")).to_have_text("The text has no name 'Nobody'.")
        asked = page.inner_text("#question .subject")
        page.click("h1")
        page.keyboard.press("n")
        expect(page.locator("#question .subject")).not_to_have_text(asked)

    assert set(table("run")) == SEATS
    assert [answer.verdict for answer in Answers(Path("run/answers.csv"))] == ["no", "no"]


@pytest.fixture
def firefox():
    """Playwright can drive only its own build of Firefox."""
    binary, driver = shutil.which("firefox-esr") or shutil.which("firefox"), shutil.which("geckodriver")
    if not (binary and driver):
        pytest.skip("Firefox and geckodriver are not both on PATH")
    options = webdriver.FirefoxOptions()
    options.binary_location = binary
    options.add_argument("--headless")
    with webdriver.Firefox(options, webdriver.FirefoxService(driver)) as firefox:
        yield firefox


def test_the_same_in_firefox(too_broad, firefox):
    def wait_for_rows(number):
        WebDriverWait(firefox, 20).until(lambda _: len(firefox.find_elements("css selector", "#rows .item")) == number)

    with served(stop=signal.SIGKILL) as address:
        firefox.get(address)
        wait_for_rows(20)
        firefox.find_element("xpath", "//*[@id='patterns']//tr[contains(., 'opened')]//*[@title='Wrong']").click()
        wait_for_rows(12)

    with served() as address:
        firefox.get(address)
        wait_for_rows(12)
        assert "opened" in firefox.find_element("id", "answers").text


def test_roles_are_reviewed_by_their_patterns(succeeds, page):
    succeeds("roles learn assets/roles/corpus.jsonl --classes assets/roles/classes.csv -o run")
    with served() as address:
        page.goto(address)
        pattern = page.inner_text("#question .subject")
        page.keyboard.press("n")
        expect(page.locator("#changes")).to_contain_text("dropped")

    assert pattern not in Path("run/fills.csv").read_text(encoding="utf-8-sig")


@pytest.fixture
def client(too_broad):
    with Review("run", wait=False) as review:
        yield make_app(review).test_client()


NO_SHOP = {"kind": "row", "subject": ["Firm20x", "Town20x"], "verdict": "no"}


def test_another_page_can_neither_read_nor_change_it(client):
    refused = [
        client.get("/table", headers={"Host": "elsewhere.example"}),
        client.get("/table", headers={"Origin": "http://elsewhere.example"}),
        client.post("/answers", json=NO_SHOP, headers={"Origin": "http://localhost:1"}),
        client.post("/answers", data=json.dumps(NO_SHOP), content_type="text/plain"),
        client.post("/save"),
    ]

    assert [response.status_code for response in refused] == [400, 403, 403, 415, 415]
    assert not Path("run/answers.csv").exists()
    assert client.get("/").headers["Content-Security-Policy"] == "frame-ancestors 'none'"


@pytest.mark.parametrize("change", [{"verdict": "maybe"}, {"subject": ["Firm20x"]}, {"subject": "ab"}, {"kind": 3}])
def test_a_bad_answer_is_refused_and_not_saved(client, change):
    assert client.post("/answers", json=NO_SHOP | change).status_code == 400
    assert not Path("run/answers.csv").exists()


def test_tabs_and_a_terminal_lose_nothing(client):
    def in_a_tab(row):
        assert client.application.test_client().post("/answers", json=NO_SHOP | {"subject": row}).status_code == 200

    with Review("run") as terminal, ThreadPoolExecutor(4) as pool:
        done = pool.map(in_a_tab, sorted(SHOPS)[2:])
        mine = [Question("row", row) for row in sorted(SHOPS)[:2]]
        for question in mine:
            terminal.answer(question, False)
        list(done)
        terminal.undo(mine[0])
        saved = {row.cells for row in terminal.save().rows}

    assert {tuple(answer["subject"]) for answer in client.get("/table").json["answers"]} == SHOPS - {mine[0].subject}
    assert SEATS <= saved <= SEATS | {mine[0].subject}


def test_answers_that_leave_nothing_to_learn_can_be_taken_back(client):
    denials = [NO_SHOP | {"subject": seed} for seed in sorted(SEATS)[:3]]
    for denial in denials:
        client.post("/answers", json=denial)

    assert "deny every seed" in client.get("/table").json["error"]
    assert client.get("/").status_code == 200
    client.post("/answers", json=denials[0] | {"verdict": "undo"})
    assert client.get("/table").json["rows"][0][0] == list(denials[0]["subject"])
